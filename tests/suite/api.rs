//! `towerhost api`.

use serde_json::json;

use crate::support::{Ran, Scratch};

fn api(arguments: &[&str]) -> Ran {
    Scratch::with(&[]).run(&[&["api"], arguments].concat())
}

fn records(arguments: &[&str]) -> Vec<serde_json::Value> {
    api(&[arguments, &["--format", "json"]].concat()).exits(0).records("member")
}

#[test]
fn a_member_has_its_type_versions_and_whether_it_is_simulated() {
    let daily_rate = json!({
        "type": "member", "class": "User", "name": "daily_rate", "kind": "property", "signature": "daily_rate: int",
        "games": ["0.10.0", "0.10.11", "0.12.7", "0.13.4"], "fidelity": "simulated", "simulated": true,
        "meaning": "The dollars that the user pays for a day of full service. In the game's content it is 0 to 1000, and typically 150.",
        "grade": "reported",
    });
    for spelling in ["User.daily_rate", "LogicControllerUser.daily_rate", " user.Daily_Rate "] {
        assert_eq!(records(&[spelling]), std::slice::from_ref(&daily_rate), "{spelling}");
    }
    api(&["ModApiV1:get_merchants()"]).exits(0).shows("In game 0.10.11, 0.12.7, 0.13.4.").shows("Simulated");
    api(&["Node.print_orphan_nodes"]).exits(0).shows("Not simulated");
    api(&["Control.modulate"])
        .exits(0)
        .shows("CanvasItem.modulate: Color")
        .shows("can't hand a Color to Lua");
    api(&["Array.slice"]).exits(0).shows("Array:slice(a, b?, c?, d?)");
}

#[test]
fn a_class_lists_its_members_and_those_of_its_bases_in_the_game() {
    api(&["LogicControllerUser"])
        .exits(0)
        .shows("LogicControllerUser < User < Node < Object")
        .shows("From User")
        .shows("daily_rate: int")
        .hides("add_child");
    let immunities = |flags: &[&str]| {
        let members = records(&[&["Location"], flags].concat());
        let names = members.iter().filter_map(|member| member["name"].as_str());
        names
            .filter(|name| matches!(*name, "power_immunity" | "surge_immunity"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(immunities(&[]), "power_immunity surge_immunity");
    assert_eq!(immunities(&["--game", "0.10.11"]), "surge_immunity");
}

#[test]
fn every_hook_global_and_driver_call_is_described() {
    api(&["on_user_spawned"]).exits(0).shows("on_user_spawned(user: LogicControllerUser)").shows("moves in");
    api(&[]).exits(0).shows("on_engine_load()").shows("only 0.10.0").shows("create_node(class: String");
    for entry in records(&[]) {
        assert!(entry["meaning"].is_string(), "{entry}");
    }
    api(&["game.spawn_user"]).exits(0).shows("): LogicControllerUser").shows("Only in scenarios");
    let calls = Scratch::of_mod("").run(&[
        "run",
        "m",
        "-q",
        "-e",
        "for name in pairs(game) do print('has ' .. name) end",
    ]);
    let described = records(&["game"]);
    let names: Vec<&str> = calls.out.lines().filter_map(|line| line.strip_prefix("has ")).collect();
    assert!(names.len() > 15, "{calls:?}");
    for name in names {
        assert!(described.iter().any(|entry| entry["name"] == name), "lua/types/game.lua lacks {name}");
    }
}

#[test]
fn a_search_puts_whole_names_first_and_a_miss_names_the_nearest() {
    assert_eq!(records(&["daily", "RATE"])[0]["name"], "daily_rate");
    api(&["cash"]).exits(0).shows("GameWorld.modify_player_cash(");
    api(&["installed_nbw"]).exits(0).shows("    Its bandwidth, in traversals a tick.");
    api(&["set_"]).exits(0).shows("more; add a word");
    api(&["User.dialy_rate"]).refuses("did you mean `daily_rate`?");
    api(&["Usre.daily_rate"]).refuses("did you mean `User`?");
    api(&["on_day_end"]).refuses("`on_game_host_eod`");
    api(&["Location.power_immunity", "--game", "0.10.0"])
        .refuses("no member `power_immunity` in game 0.10.0");
}

#[test]
fn changes_list_what_an_update_added_took_away_and_retyped() {
    api(&["--changes", "0.10.11..0.13.4"])
        .exits(0)
        .shows("+ on_merchant_spawned(merchant: Merchant)")
        .shows("+ Location.power_immunity")
        .shows("- Location.surge_immunity")
        .shows("~ GameWorld.add_location(")
        .shows("was add_location(sfp: String)")
        .shows("only as an earlier version had them")
        .hides("User.daily_rate:");
    let back = records(&["--changes", "0.10.11..0.10.0"]);
    assert!(back.iter().any(|it| it["name"] == "get_merchants" && it["change"] == "removed"), "{back:?}");
    api(&["--changes", "0.10.0..0.10.0"]).exits(0).shows("0 added, 0 removed, 0 changed");
    api(&["--changes", "0.10.0"]).refuses("FROM..TO");
    api(&["--changes", "0.9.0..0.10.0"]).refuses("unknown game version");
}

#[test]
fn changes_compare_with_the_typings_of_a_new_version() {
    let typings = "-- game version 0.14.0\n---@class ModApiV1 : Node\n---@field weather string\n";
    let scratch = Scratch::with(&[("kit/tni/ModApiV1.lua", typings)]);
    scratch
        .run(&["api", "--changes", "0.10.11..", "--typings", "kit"])
        .exits(0)
        .shows("+ ModApiV1.weather: String")
        .shows("- ModApiV1.sanity()")
        .shows("From game 0.10.11 to 0.14.0");
}

#[test]
fn the_games_content_is_listed_and_found_by_name() {
    api(&["blade5"]).exits(0).shows("logic_controller.installed_nbw = 25");
    api(&["Blogger", "Hub"]).exits(0).shows("daily_rate = 400");
    api(&["core_banking"]).exits(0).shows("$$ Bank");
    api(&["Blade55"]).refuses("did you mean");
    for (kinds, count) in [("devices", 114), ("users", 152), ("floors", 176)] {
        assert_eq!(api(&[kinds, "--format", "json"]).records("content").len(), count);
    }
    let blade = &api(&["Blade5", "--format", "json"]).records("content")[0];
    assert_eq!((&blade["kind"], &blade["logic_controller.installed_nbw"]), (&json!("device"), &json!(25)));
}

#[test]
fn changes_for_a_mod_are_only_those_that_touch_it() {
    let entry = "function on_location_spawned(floor) floor.surge_immunity = true end
        local mine = { outage_immunity = 1 } print(mine.outage_immunity)
        function on_save_export() end";
    let changes = Scratch::of_mod(entry).json(&["api", "--changes", "0.10.11..0.13.4", "m"]).exits(0);
    assert_eq!(changes.column("member", "name"), ["on_save_export", "surge_immunity"]);
}
