//! Party rewards.

use crate::support::{Scratch, spec};
use crate::watch::Watch;

const FILE: &str = "m/expand_prefabs.yaml";

fn rule(value: &str) -> String {
    format!(
        "- prefab: Troll\n  type: destroy\n  spawn:\n    - prefab: Coins\n      data: int, stack, {value}\n"
    )
}

fn with_rules(rules: &str) -> Scratch {
    Scratch::with(&[
        ("m/entry.lua", "require('towerhost.drops').register('Twice', function(text) return text * 2 end)"),
        (FILE, rules),
    ])
}

#[test]
fn the_formula_and_the_counting() {
    spec(
        &with_rules(""),
        r#"local reward, drops = require("towerhost.scaling").player_reward, require("towerhost.drops")
        it("rounds a half up and counts no players as one", function()
            assert.are.same({58, 100, 13, 12}, {reward(50, 1, 2, 0.15, 0), reward(100, 1, 0, 0.2, 0.5), reward(12.5, 1, 1, 0, 0), reward(12.4999, 1, 1, 0, 0)})
        end)
        it("counts in three dimensions, edge included", function()
            for _, position in ipairs{{0, 0, 0}, {3, 0, 4}, {0, 5.01, 0}} do game.drops.player{position = position} end
            assert.are.equal(120, drops.PlayerReward(0, 0, 0, 5, 100, 1, 0.2, 0.5))
        end)
        it("counts living goblins whatever their level", function()
            for level = 1, 3 do game.drops.creature{prefab = "Goblin", level = level} end
            game.drops.creature{prefab = "GoblinBrute"} game.drops.player{}
            assert.are.same({}, game.drops.destroy(game.drops.creature{prefab = "Goblin"}))
            assert.are.equal(280, drops.GoblinReward(0, 0, 0, 5, 100, 3, 0.2, 0.5))
        end)
        it("names a bad argument", function()
            assert.error_matches(function() drops.PlayerReward(0, 0, 0, 5, 100, 1, 0.2) end, "add :1.0")
            assert.error_matches(function() drops.PlayerReward(0, 0, 0, -5, 100, 1, 0.2, 0) end, "radius must be")
            assert.error_matches(function() reward(1, 0 / 0, 1, 0, 0) end, "level must be")
            assert.error_matches(function() game.drops.creature{prefab = "Troll", position = {1}} end, "position must be")
            local troll = game.drops.creature{prefab = "Troll"}
            game.drops.destroy(troll)
            assert.error_matches(function() game.drops.destroy(troll) end, "still alive")
        end)"#,
    );
}

#[test]
fn the_table_of_levels_by_players() {
    let scratch = with_rules(&rule("<PlayerReward_<x>:<y>:<z>:40:100:<int_level=1>:0.2:0.5>"));
    let stacks = scratch.json(&["drops", FILE, "--prefab", "Troll"]).exits(0).column("drop", "stack");
    assert_eq!(stacks.join(" "), "100 150 200 250 300 120 180 240 300 360 140 210 280 350 420");
    scratch
        .run(&["drops", FILE, "--prefab", "Troll", "--levels", "3", "--format", "markdown"])
        .shows("| 3 | 200 | 240 | 280 |");
    scratch.run(&["drops", FILE, "--prefab", "Boar"]).refuses("`Boar`");
}

#[test]
fn parameters_nest_have_defaults_and_ignore_case() {
    let lists = "- prefab: Grey*, Troll\n  type: destroy\n  spawn:\n    - prefab: <prefab>Hide\n";
    let rules = rule("<playerREWARD_0:0:0:1:<TWICE_<int_other=4>>:<int_level=9>:0:1.0>") + lists;
    spec(
        &with_rules(&format!("\u{feff}{}", rules.replace('\n', "\r\n"))),
        r#"local function kill(prefab) return game.drops.destroy(game.drops.creature{prefab = prefab, level = 3}) end
        it("runs every matching rule", function()
            assert.are.same({{prefab = "Coins", stack = 24}, {prefab = "TrollHide", stack = 1}}, kill("Troll"))
            assert.are.same({{prefab = "GreydwarfHide", stack = 1}}, kill("Greydwarf"))
            assert.are.same({}, kill("Trolls"))
        end)"#,
    );
}

#[test]
fn a_bad_rule_gives_its_file_and_line() {
    for (rules, line, cause) in [
        (rule("<PlayerReward_<x>:<y>:<z>:40:8:<int_level=1>:0.25>"), 5, ":1.0"),
        (rule("<PlayerReward_0:0:0:40:8:1:0,2:1>"), 5, "decimal comma"),
        (rule("<PlayerReward_<x:0"), 5, "never closed"),
        (rule("<PlayerRewrd_1>"), 5, "unknown function"),
        (rule(&"<".repeat(100_000)), 5, "nest more than"),
        ("- prefab: A\n  type: [".to_owned(), 2, "valid YAML"),
        ("- prefab: *oll".to_owned(), 1, "in quotes"),
        ("- prefab: A\n  type: destory".to_owned(), 2, "did you mean `destroy`"),
    ] {
        let scratch = with_rules(&rules);
        for command in [&["drops", FILE, "--prefab", "Troll"][..], &["run", "m"]] {
            assert_eq!(
                scratch.json(command).exits(1).shows(cause).shows("expand_prefabs.yaml").problems(),
                [format!("bad-rule@{line}")]
            );
        }
    }
}

#[test]
fn what_isnt_simulated_is_a_note_and_drops_nothing() {
    for rules in [rule("1").replace("destroy", "create"), rule("1") + "  chance: 0.5\n", rule("<randi_1_5>")]
    {
        let ran = with_rules(&rules)
            .json(&["run", "-e", "print(#game.drops.destroy(game.drops.creature{prefab = 'Troll'}))"])
            .exits(0)
            .shows("unmodelled");
        assert_eq!(ran.column("print", "text"), ["0"]);
    }
}

#[test]
fn rules_reload_and_the_last_good_ones_stay() {
    let scratch = with_rules(&rule("1"));
    let (mut watch, stacks) = (
        Watch::start(&scratch, &[]),
        "(function() local all = '' for _, d in ipairs(game.drops.destroy(game.drops.creature{prefab = 'Troll'})) do all = all .. d.stack end return all end)()",
    );
    for (file, value, ok, expected) in [
        (FILE, "<Twice_1>", true, "2"),
        (FILE, "<Twice_", false, "2"),
        (FILE, "3", true, "3"),
        ("m/expand_prefabs_more.yaml", "4", true, "34"),
    ] {
        scratch.write(file, rule(value));
        assert_eq!(watch.next("reload")["ok"], ok);
        assert_eq!(watch.ask(stacks), expected);
    }
}
