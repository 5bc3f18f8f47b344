//! The world's behaviours, as mods use them.

use towerhost::{Game, Host};

use crate::support::{Scratch, V0_10_0, V0_10_11, V0_13_4, in_hook, play, play_in};

#[test]
fn cash_moves_by_transactions_and_each_day_pays_the_rates() {
    let entry = "function on_game_host_eod() local w = ModApiV1.get_game_world() w.modify_player_cash(-50.9, 'fee', 3)
        local last = w.player_transactions[-1] print(w.player_cash_balance, w.n_days, w.player_transaction_count, last.amount, last.details, last.category) end";
    play(
        V0_10_11,
        entry,
        "game.spawn_user{daily_rate = 400} game.free(game.spawn_user{daily_rate = 9}) game.end_day()",
    )
    .prints(&["10350 1 2 -50 fee 3"]);
}

#[test]
fn the_day_follows_the_time_scale_unless_paused() {
    let scenario = "local w, day = game.world, game.world.daycycle_controller
        w.update_server_timescale(100) assert(w.time_mult == 8)
        game.tick(1, 37.5) assert(day.day_clock == 0.5)
        day.pause_timer() game.tick(1, 600) assert(w.n_days == 0)
        day.resume_timer() day.force_day_clock(0.999) game.tick(1, 1) assert(w.n_days == 1 and day.day_clock == 0)";
    play(V0_10_11, "function on_game_host_eod() print('eod') end", scenario).prints(&["eod"]);
}

#[test]
fn builders_add_floors_on_top() {
    let entry = "function on_location_spawned(floor) print(floor.display_name) end";
    play(V0_10_11, entry, "game.spawn_user{floor = 4} game.world.floor_builders[1].execute_random_build_option(true) assert(#game.world.locations == 3)").prints(&["Floor 4", "Residential Floor"]);
}

#[test]
fn controllers_merchants_and_proposals_have_state() {
    in_hook(V0_10_11, "local logic = user.logic_controller logic.networkctl.set_network_address('@a') logic.networkctl.set_dhcp_mode('boot_dhcp')
        print(logic.network_address, logic.networkctl.is_dhcp_enabled, logic.networkctl.host_controller.installed_nbw)").prints(&["@a true 25"]).notes(&[]);
    play(
        V0_10_11,
        "",
        "local d = game.spawn_device{} assert(d.logic_controller.power.is_powered) d.power_controller.break_circuit() assert(not d.logic_controller.power.is_powered)",
    );
    in_hook(V0_10_11, "local shop = ModApiV1.get_merchants()[0] shop.listings[0].stock = 0 shop.restock() print(shop.listings[0].stock)").prints(&["2"]);
    play(V0_10_11, "", "game.restart{world = 'sample'} local p = game.world.propmod_controller p.proposals_per_batch = 50 p.reroll_proposals()
        assert(p.current_proposal_count == 3 and not p.mods[5].can_be_proposed) p.mods[4].submit_and_apply() assert(p.mods[5].can_be_proposed)");
}

#[test]
fn native_accessors_follow_their_properties() {
    in_hook(V0_10_11, "local b = create_node('CheckBox', 'b') b.set_text('t') b.set_pressed(true) b.set_h_size_flags(3) b.disabled = true
        print(b.text, b.button_pressed, b.size_flags_horizontal, b.is_disabled(), b.is_visible())
        local r = create_node('HSlider', 'r') r.set_max(10) r.value = 50 print(r.get_value())").prints(&["t true 3 true true", "10"]).notes(&[]);
}

#[test]
fn mods_share_one_tree_and_no_globals() {
    let builder = "secret = 1 function on_mod_load() local panel = create_node('Panel', 'Shared') Mod.get_node('/root').add_child(panel) end";
    let user = "function on_mods_loaded() local panel = Mod.get_node('/root/Shared') print(panel.get_path(), rawget(_G, 'secret'))
        panel.add_child(create_node('Label', 'A')) panel.add_child(create_node('Label', 'A'))
        print(#panel.find_children('*'), #panel.find_children('*', 'Label', true, false), panel.get_child(1).name:sub(1, 7))
        panel.queue_free() print(panel.is_queued_for_deletion()) end";
    let scratch = Scratch::with(&[("a/entry.lua", builder), ("b/entry.lua", user)]);
    play_in(&scratch, V0_10_11, "assert(game.find('Shared') == nil)")
        .prints(&["/root/Shared nil", "0 2 @Label@", "true"])
        .warns(&[]);
}

#[test]
fn buttons_dialogs_and_timers_fire_their_signals() {
    let entry = "local function add(class, signal, text) local node = create_node(class, class) Mod.add_child(node)
            node.connect(signal, function(...) print(signal, ...) end) if text then node.text = text end return node end
        add('Button', 'pressed', 'Go') add('CheckBox', 'toggled', 'On') add('Button', 'pressed', 'Off').disabled = true
        add('ConfirmationDialog', 'confirmed').popup_centered() add('Timer', 'timeout').start(0.5) add('LineEdit', 'text_submitted')";
    let scenario = "game.click('Go') game.click('On') game.click('Off') game.click('OK') assert(not game.find('ConfirmationDialog').visible)
        game.emit(game.find('LineEdit'), 'text_submitted', 'hi') game.tick(60)";
    play(V0_13_4, entry, scenario)
        .prints(&["pressed", "toggled true", "confirmed", "text_submitted hi", "timeout", "timeout"])
        .warns(&[])
        .notes(&[]);
}

#[test]
fn keys_go_down_then_up_with_their_modifiers() {
    let entry = "function on_player_input(e) print(e:get_class(), e:is_pressed(), e:get_keycode(), e:is_shift_pressed(), e:is_echo(), e:as_text()) end";
    play(V0_10_11, entry, "game.press('shift+m')")
        .prints(&[
            "InputEventKey true 4194325 false false Shift",
            "InputEventKey true 77 true false Shift+M",
            "InputEventKey false 77 true false Shift+M",
            "InputEventKey false 4194325 false false Shift",
        ])
        .notes(&[]);
}

#[test]
fn deferred_calls_and_notifications_are_kept() {
    let entry = "function on_game_tick() ModApiV1.get_base_ui().call_deferred('display_notification', 'later', 1) print('first') end";
    play(V0_10_11, entry, "game.tick() assert(game.notifications()[1] == 'later')")
        .prints(&["first"])
        .warns(&[]);
}

fn manifest(id: &str, rest: &str) -> String {
    format!("{{\"id\": \"{id}\", \"version\": \"1.0.0\",\n{rest}}}")
}

#[test]
fn load_order_follows_manifests_after_the_first_generation() {
    let scratch = Scratch::with(&[]);
    for (id, rest) in [
        ("a", "\"dependencies\": {\"c\": \"^1.0.0\"}"),
        ("b", "\"load_after\": [\"a\"]"),
        ("c", ""),
        ("d", "\"load_before\": [\"c\"]"),
    ] {
        scratch.write(&format!("{id}/entry.lua"), "");
        scratch.write(&format!("{id}/mod.jsonc"), manifest(id, rest));
    }
    let order = |game| scratch.load(Host::builder().game(Game::named(game).unwrap())).mods();
    assert_eq!(order(V0_10_11), ["d", "c", "a", "b"]);
    assert_eq!(order(V0_10_0), ["a", "b", "c", "d"]);

    scratch.write("c/mod.jsonc", manifest("c", "\"load_after\": [\"b\"]"));
    play_in(&scratch, V0_10_11, "").warns(&["dependency"]).says("cycle: a -> c -> b -> a");
    scratch.write("c/mod.jsonc", manifest("b", ""));
    play_in(&scratch, V0_10_11, "")
        .warns(&["dependency"; 2])
        .says("duplicate id `b`")
        .says("`c` is a mod's folder");
}

/// Calls every method of the API table that needs no object, so that no behaviour can panic on plain arguments.
#[test]
fn every_declared_member_can_be_used() {
    let table = std::fs::read_to_string(crate::support::project("src/game/api/data/0.10.11.tsv")).unwrap();
    let host = Scratch::of_mod("").load(Host::builder().game(Game::named(V0_10_11).unwrap()));
    let mut used = 0;
    for row in table.lines().map(|row| row.split('\t').collect::<Vec<_>>()) {
        let plain = |parameter: &str| match parameter.rsplit(':').next().unwrap().trim_end_matches('?') {
            "String" => Some("x".into()),
            "int" | "float" | "Object" => Some(1.into()),
            "bool" => Some(true.into()),
            _ => None,
        };
        match row[..] {
            ["field", class, name, _] => _ = host.get(host.create(class, &[]).unwrap(), name).unwrap(),
            ["method", class, name, parameters, _]
                if let Some(arguments) =
                    parameters.split_terminator(',').map(plain).collect::<Option<Vec<_>>>() =>
            {
                host.call(host.create(class, &[]).unwrap(), name, &arguments).unwrap();
            }
            _ => continue,
        }
        used += 1;
    }
    assert!(used > 8_000, "only {used} members were used");
}
