// The extension, used as an author would. Each step starts where the one before it ended.

import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { WITH_TYPO, located, scratch } from "../../test/support.mjs";
import { Workbench } from "./workbench.mjs";

const SPEC = `it("doubles", function()
    local tenant = game.spawn_user { daily_rate = 7 }
    assert.are.equal(14, tenant.daily_rate)
end)
`;

test("the extension in VS Code", async (steps) => {
  const folder = scratch({ "entry.lua": WITH_TYPO, "spec/rate_spec.lua": SPEC });
  // This stands in for the program, and notes how it is started.
  const script = `#!/bin/sh\necho "$@" >> "$0.log"\nexec "${located("towerhost")}" "$@"\n`;
  const program = join(scratch({ towerhost: script }), "towerhost");
  chmodSync(program, 0o755);
  const starts = () => readFileSync(`${program}.log`, "utf8").trim().split("\n");

  const code = await Workbench.open(folder, { "towerhost.path": join(folder, "missing") });
  steps.after(() => code.close());
  const { keyboard } = code.page;
  let hasFailed = false;
  const step = (picture, name, body) =>
    steps.test(name, { skip: hasFailed }, async () => {
      hasFailed = true;
      await body().finally(() => code.screenshot(picture));
      hasFailed = false;
    });

  await step("missing", "it says how to get a missing program", async () => {
    await code.openFile("entry.lua");
    await code.see(".notification-toast", "Unzip towerhost from the release");
  });

  await step("typo", "an untrusted workspace is only read, and its typo is underlined", async () => {
    code.configure({ "towerhost.path": program });
    await code.command("Notifications: Clear All Notifications");
    await code.see(".squiggly-warning");
    await code.goTo(3, 25);
    await code.command("Show or Focus Hover");
    await code.see(".monaco-hover", "did you mean `daily_rate`?");
    assert.deepEqual(starts(), ["lsp --no-play"]);
  });

  await step("fixed", "the quick fix mends it, and a trusted save shows what the line did", async () => {
    await code.trust();
    await code.goTo(3, 25);
    await code.see(".codicon-lightbulb-autofix, .codicon-light-bulb, .codicon-gutter-lightbulb-auto-fix");
    await keyboard.press("Control+.");
    await code.see(".action-widget .monaco-list-row", "daily_rate");
    await keyboard.press("Enter");
    await code.gone(".squiggly-warning");
    await keyboard.press("Control+s");
    await code.see(".view-line", /400\s->\s800/);
    assert.equal(readFileSync(join(folder, "entry.lua"), "utf8"), WITH_TYPO.replace("dialy", "daily"));
  });

  await step("completion", "user.location. completes", async () => {
    await code.goTo(2, 99);
    await keyboard.type("\nuser.location.floor_n");
    await code.see(".suggest-widget .monaco-list-row", "floor_num");
  });

  await step("meaning", "hover tells what a member means", async () => {
    for (const [member, meaning] of [
      ["user.satiety_sla_ratio", "from 0 to 1"],
      ["user.logic_controller.installed_nbw", "traversals a tick"],
      ["ModApiV1.get_game_world().modify_player_cash", "PENALTY = 12"],
    ]) {
      await keyboard.press("Escape");
      await code.command("File: Revert File");
      await code.goTo(2, 99);
      await keyboard.insertText(` local _ = ${member}`);
      await keyboard.press("ArrowLeft");
      await code.command("Show or Focus Hover");
      await code.see(".monaco-hover", meaning);
    }
  });

  await step("breakpoint", "F5 stops at a breakpoint, and shows the user", async () => {
    await keyboard.press("Escape");
    await code.command("File: Revert File");
    await code.goTo(3);
    await keyboard.press("F9");
    await code.see(".codicon-debug-breakpoint");
    await keyboard.press("F5");
    await code.see(".debug-top-stack-frame-line");
    await code.see(".debug-variables .monaco-list-row", /rate\s=\s*400/);
    await (await code.see(".debug-variables .monaco-list-row", "LogicControllerUser")).click();
    await code.see('.debug-variables .monaco-list-row[aria-level="3"]');
  });

  await step("spec", "F5 in a spec runs that spec", async () => {
    await keyboard.press("Shift+F5");
    await code.gone(".debug-toolbar");
    await code.openFile("spec", "rate_spec.lua");
    await code.goTo(1);
    await keyboard.press("F5");
    await code.see(".debug-variables .monaco-list-row", /rate\s=\s*7$/);
  });
});
