// Running `towerhost lsp`.

import { extensions, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findProgram } from "./program";

/** The extension that runs lua-language-server. */
const LUA_EXTENSION = "sumneko.lua";

export class Server {
  private client: LanguageClient | undefined;
  /** The latest start or stop. Each waits for the one before, so that two servers never run. */
  private latest: Promise<void> | undefined;

  startOnce(): void {
    this.latest ??= this.start();
  }

  /** Takes up new settings, if the server was ever wanted. */
  async restart(): Promise<void> {
    this.latest = this.latest?.then(() => this.stop()).then(() => this.start());
    await this.latest;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  private async start(): Promise<void> {
    const command = findProgram();
    if (command === undefined) return;
    const settings = workspace.getConfiguration("towerhost");
    const game = settings.get<string>("game");
    const args = [
      "lsp",
      ...(game ? [`--game=${game}`] : []),
      ...(workspace.isTrusted && settings.get<boolean>("play") ? [] : ["--no-play"]),
      ...(extensions.getExtension(LUA_EXTENSION) ? ["--beside-luals"] : []),
    ];
    const patterns = ["**/*.[lL][uU][aA]", "**/[mM]od.jsonc", "**/[mM]etadata.yaml"];
    const documentSelector = patterns.map((pattern) => ({ scheme: "file", pattern }));
    this.client = new LanguageClient("towerhost", "towerhost", { command, args }, { documentSelector });
    // The client shows its own message when it can't start.
    await this.client.start().catch(() => undefined);
  }
}
