// The extension's entry points. The work is done by `towerhost lsp` and `towerhost dap`.

import { type ExtensionContext, type TextDocument, commands, workspace } from "vscode";

import { registerDebugger } from "./debugging";
import { modFolder } from "./mods";
import { Server } from "./server";

const server = new Server();

export function activate(context: ExtensionContext): void {
  // Other Lua projects get no server, and no word of a missing program.
  const startForMod = (document: TextDocument): void => {
    if (modFolder(document.uri) !== undefined) server.startOnce();
  };
  context.subscriptions.push(
    ...registerDebugger(),
    workspace.onDidOpenTextDocument(startForMod),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("towerhost")) await server.restart();
    }),
    commands.registerCommand("towerhost.restart", () => server.restart()),
  );
  workspace.textDocuments.forEach(startForMod);
}

export function deactivate(): Promise<void> {
  return server.stop();
}
