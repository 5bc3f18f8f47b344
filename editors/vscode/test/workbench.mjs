// VS Code as code-server on loopback, with the .vsix installed, in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";

import { chromium } from "playwright-core";

import { located, project, scratch } from "../../test/support.mjs";

/** In a browser, a program's path is a setting of the server's machine. */
const MACHINE = "data/Machine/settings.json";

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "chat.disableAIFeatures": true,
  "editor.wordBasedSuggestions": "off",
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
};

export class Workbench {
  static async open(folder, settings = {}) {
    const workbench = new Workbench();
    // conda-forge's launcher splits its arguments at spaces, and needs the Node.js that stands beside it.
    const files = { "config.yaml": "auth: none\n", "data/User/settings.json": JSON.stringify(QUIET), [MACHINE]: "" };
    workbench.home = scratch(files, "code-server-");
    workbench.configure(settings);
    const launcher = located("code-server");
    const env = { ...process.env, PATH: dirname(launcher) + delimiter + process.env.PATH, EXTENSIONS_GALLERY: "{}" };
    const places = { config: "config.yaml", "user-data-dir": "data", "extensions-dir": "extensions" };
    const flags = Object.entries(places).map(([flag, name]) => `--${flag}=${join(workbench.home, name)}`);
    execFileSync(launcher, [...flags, "--install-extension", "towerhost.vsix"], { env, cwd: project("editors/vscode") });

    flags.push("--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-proxy");
    const server = spawn(launcher, flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    workbench.stopServer = () => process.kill(-server.pid, "SIGKILL");
    try {
      await workbench.#browse(`${await addressOf(server)}?folder=${encodeURIComponent(folder)}`);
    } catch (error) {
      await workbench.close();
      throw error;
    }
    return workbench;
  }

  async #browse(address) {
    this.browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
    this.page = await this.browser.newPage({ viewport: { width: 1280, height: 800 } });
    this.page.setDefaultTimeout(Number(process.env.PATIENCE ?? 120_000));
    await this.page.route((url) => url.protocol.startsWith("http") && url.hostname !== "127.0.0.1", (it) => it.abort());
    await this.page.goto(address);
  }

  configure(settings) {
    writeFileSync(join(this.home, MACHINE), JSON.stringify(settings));
  }

  /** Waits until something shows, and returns it. */
  async see(selector, hasText) {
    const found = this.page.locator(selector, { hasText }).first();
    await found.waitFor();
    return found;
  }

  async gone(selector) {
    await this.page.locator(selector).first().waitFor({ state: "hidden" });
  }

  /** Opens a file by the explorer, with each folder on the way. */
  async openFile(...names) {
    await this.page.locator(".activitybar .action-item:has(.codicon-explorer-view-icon)").waitFor();
    if (!(await this.page.locator(".explorer-folders-view").isVisible())) await this.command("View: Show Explorer");
    for (const name of names) await (await this.see(".explorer-item", name)).click();
    await this.see(".tab.active", names.at(-1));
    await this.see(".view-line");
  }

  async command(title) {
    await this.page.keyboard.press("F1");
    await (await this.see(".quick-input-box input")).fill(`>${title}`);
    await (await this.see(".quick-input-list .monaco-list-row", title)).click();
  }

  async goTo(line, column = 1) {
    await (await this.see(".editor-instance .view-lines")).click();
    await this.page.keyboard.press("Control+g");
    await (await this.see(".quick-input-box input")).fill(`:${line}:${column}`);
    await this.see(".quick-input-list .monaco-list-row", `line ${line}`);
    await this.page.keyboard.press("Enter");
    await this.see(".statusbar-item", `Ln ${line},`);
  }

  async trust() {
    await (await this.see(".statusbar-item a", "Restricted Mode")).click();
    await (await this.see(".workspace-trust-editor .monaco-button", /^Trust$/)).click();
    await this.see(".workspace-trust-editor.trusted");
    await (await this.see(".monaco-modal-editor-block .modal-editor-header .codicon-close")).click();
    await this.gone(".workspace-trust-editor");
  }

  async screenshot(name) {
    await this.page.screenshot({ path: project(`target/editors/${name}.png`) });
  }

  async close() {
    await this.browser?.close();
    this.stopServer();
  }
}

async function addressOf(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address === undefined) continue;
    // The server would block if no one read its log.
    process.nextTick(() => server.stdout.on("data", () => {}).resume());
    return address;
  }
  throw new Error("code-server ended before it listened");
}
