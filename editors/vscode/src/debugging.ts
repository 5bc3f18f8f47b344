// Running `towerhost dap`, and working out what F5 means where there is no launch.json.

import { basename } from "node:path";
import {
  DebugAdapterExecutable,
  type DebugConfiguration,
  type Disposable,
  type WorkspaceFolder,
  debug,
  window,
  workspace,
} from "vscode";

import { modFolder } from "./mods";
import { findProgram } from "./program";

const TYPE = "towerhost";

export function registerDebugger(): Disposable[] {
  return [
    debug.registerDebugConfigurationProvider(TYPE, { resolveDebugConfiguration: resolve }),
    debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor() {
        const program = findProgram();
        return program === undefined ? undefined : new DebugAdapterExecutable(program, ["dap"]);
      },
    }),
  ];
}

/** The configuration to launch. `undefined` ends the launch, after the user has been told why. */
function resolve(folder: WorkspaceFolder | undefined, given: DebugConfiguration): DebugConfiguration | undefined {
  if (!workspace.isTrusted) {
    void window.showErrorMessage("Debugging runs the mod's code, so trust this workspace first.");
    return undefined;
  }
  const launch = given.request ? given : forOpenFile(folder);
  if (launch === undefined || findProgram() === undefined) return undefined;
  const game = workspace.getConfiguration("towerhost").get<string>("game");
  return { ...(game ? { game } : {}), ...given, ...launch };
}

/** Runs the open spec, or else plays the mod that the open file belongs to. */
function forOpenFile(folder: WorkspaceFolder | undefined): DebugConfiguration | undefined {
  const file = window.activeTextEditor?.document.uri;
  const program = (file && modFolder(file)) ?? (folder && modFolder(folder.uri));
  if (program === undefined) {
    void window.showErrorMessage("Open a file of a mod, which is a folder with an entry.lua, and press F5 again.");
    return undefined;
  }
  const spec = file && /_spec\.lua$/i.test(file.path) ? file.fsPath : undefined;
  return { type: TYPE, request: "launch", name: basename(spec ?? program), program, spec };
}
