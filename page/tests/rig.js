// Starts towerhost on scratch mods, and opens its page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
const TOWERHOST = process.env.TOWERHOST ?? path.join(PROJECT, "target/debug/towerhost");
/** No test measures time, so this only has to outlast a busy machine. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

function findChromium() {
  const folders = process.env.PATH.split(path.delimiter);
  const found = folders.map((folder) => path.join(folder, "chromium")).find(fs.existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("put chromium on PATH, or its path in CHROMIUM");
}

export const browser = process.env.FIREFOX
  ? await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic"],
    });

export class Rig {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "tower hôte"));
  complaints = [];

  path(name) {
    return path.join(this.folder, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  edit(name, from, to) {
    assert.ok(this.read(name).includes(from), `${name} has no ${from}`);
    this.write(name, this.read(name).replace(from, to));
  }

  copyBundled(to = "m") {
    fs.cpSync(path.join(PROJECT, "mods/floor-reward-scaling"), this.path(to), { recursive: true });
  }

  /** The records of one type that a command prints. */
  records(type, ...words) {
    const printed = execFileSync(TOWERHOST, [...words, "--format", "json"], { cwd: this.folder, encoding: "utf8" });
    return printed
      .trim()
      .split("\n")
      .map(JSON.parse)
      .filter((record) => record.type === type);
  }

  async serve(...words) {
    const usual = ["ui", "--no-open", "--format", "json", "--mods-folder", "game"];
    this.server = spawn(TOWERHOST, [...usual, ...words], { cwd: this.folder, stdio: ["ignore", "pipe", "inherit"] });
    this.ended = once(this.server, "exit");
    const listening = once(readline.createInterface(this.server.stdout), "line");
    this.url = JSON.parse((await Promise.race([listening, this.ended]))[0]).url;
    this.context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    this.context.setDefaultTimeout(PATIENCE_MS);
    return this.openTab();
  }

  async openTab() {
    const page = await this.context.newPage();
    page.on("pageerror", (error) => this.complaints.push(error.stack));
    page.on("console", (line) => /Content.Security/.test(line.text()) && this.complaints.push(line.text()));
    page.on("request", (it) => it.url().startsWith(this.url) || this.complaints.push(`fetched ${it.url()}`));
    await page.goto(this.url);
    return page;
  }

  async close() {
    await this.context?.close();
    this.server?.kill();
    await this.ended;
    fs.rmSync(this.folder, { recursive: true, maxRetries: 5 });
  }
}
