//! The areas beyond the core. Each has a mod, written as an author would, whose spec ends by asserting that there is no
//! finding. Those of power and the terminal are in `mods/`.

use crate::support::{Scratch, V0_10_11, V0_13_4, in_hook, play, project, spec};

#[test]
fn a_mod_for_each_area_does_its_job_with_no_stub_and_no_note() {
    let folders = ["racks", "orders", "text", "camera", "reflection", "worlds"];
    let folders = folders.map(|name| format!("tests/fixtures/areas/{name}"));
    for folder in folders.iter().map(String::as_str).chain(["mods/power-over-ethernet", "mods/shell-keys"]) {
        let (scratch, path) = (Scratch::with(&[]), project(folder));
        scratch.run(&["test", path.to_str().unwrap()]).exits(0).shows("0 failed, 0 skipped");
        let read = scratch.json(&["check", "--no-play", path.to_str().unwrap()]).exits(0);
        assert!(read.problems().is_empty() && !read.out.contains("unmodelled"), "{folder}: {}", read.out);
    }
}

#[test]
fn a_moved_load_has_power_but_boots_only_when_told() {
    let entry =
        "function on_game_tick() local ups, switch = ModApiV1.get_devices()[0], ModApiV1.get_devices()[1]
        local logic, supply = switch.logic_controller, ups.power_controller local load = logic.power
        print(supply.charge_rate, supply.charges, #supply.locals, load.is_powered, load.current_load)
        supply.add_local(load) print(load.is_powered)
        load.controller = supply print(load.is_powered, logic.os_running, supply.current_load)
        load.broadcast_restored() print(logic.os_running)
        supply.add_local(load) print(supply.displayed_load) supply.remove_local(load) print(#supply.locals)
        supply.break_circuit() print(logic.os_running, supply.current_load) end";
    let scenario = "game.spawn_device{product = 'Mountable Tenabolt UPS2E'}
        game.spawn_device{product = 'Blade5', power_controller = {disabled = true}} game.tick()";
    play(V0_13_4, entry, scenario)
        .prints(&["800 400000 0 false 0", "false", "true false 3", "true", "6", "1", "false 0"])
        .notes(&["unmodelled"])
        .says("PowerController.charges");
}

#[test]
fn an_overload_is_unmodelled() {
    let entry = "function on_device_spawned(device) device.power_controller.start_charge_timer() end";
    play(V0_13_4, entry, "game.spawn_device{}").notes(&[]);
    play(V0_13_4, entry, "game.spawn_device{logic_controller = {power_load = 7}}").notes(&["unmodelled"]);
}

#[test]
fn ports_are_the_products_and_cables_need_two_free_ones() {
    spec(
        &Scratch::of_mod(""),
        r#"it("works", function()
            local server, ups = game.spawn_device{product = "Avex Skua"}, game.spawn_device{product = "Tenabolt UPS2"}
            local function types(controller)
                local list = {}
                for index, port in ipairs(controller.ports) do list[index] = port.type end
                return list
            end
            assert.are.same({4, 4, 10}, types(server.logic_controller))
            assert.are.equal(2, #server.find_children("Slot*"))
            assert.are.same({3, 3, 2}, types(ups.power_controller))
            local switch = game.spawn_device{}
            local near, far = server.logic_controller.ports[1], switch.logic_controller.ports[3]
            local cable = game.plug(near, far)
            assert.are.same({far, cable}, {near.opposite_socket, near.connection.get_parent()})
            game.plug(server, switch)
            assert.error_matches(function() game.plug(server, switch) end, "no two free ports of one type")
            assert.error_matches(function() game.plug(near, switch) end, "no free network port")
            assert.error_matches(function() game.plug(ups, switch) end, "no free network port")
            assert.error_matches(function() game.mount(switch, ups) end, "isn't a rack")
            game.free(switch)
            assert.are.same({false, cable}, {near.is_up, near.connection.get_parent()})
        end)"#,
    );
}

#[test]
fn an_order_is_taken_whole_or_refused() {
    spec(
        &Scratch::of_mod(""),
        r#"it("works", function()
            game.restart{world = "sample"}
            local shop, other = unpack(game.world.device_merchants)
            local line = game.add_to_cart(shop.listings[1])
            assert.is_false(shop.submit_order({line, line, line}, 0))
            assert.is_false(shop.submit_order({line}, 1))
            assert.is_false(other.submit_order({line}, 0))
            assert.is_false(shop.submit_order({}, 0))
            game.world.player_cash_balance = 399
            assert.is_false(shop.submit_order({line, line}))
            assert.are.same({2, 399}, {shop.listings[1].stock, game.world.player_cash_balance})
            assert.is_nil(game.find("DeviceUnit"))
            assert.is_true(shop.submit_order({line}))
            assert.are.same({"8-port switch", 199}, {game.find("DeviceUnit").product_name, game.world.player_cash_balance})
        end)"#,
    );
}

#[test]
fn the_terminal_keeps_its_own_keys_and_offers_hints() {
    spec(
        &Scratch::of_mod(
            "function on_player_input(event) if event.is_pressed() then print(event.as_text()) end end",
        ),
        r#"it("works", function()
            assert.error_matches(function() game.type("a") end, "no text field has the focus")
            local field = game.find("TextInput")
            field.grab_focus()
            game.type("Hi!\n")
            game.press("up")
            game.press("home")
            game.clipboard("x ")
            game.press("ctrl+v")
            assert.are.same({"x Hi!", 5}, {field.text, field.get_caret_column()})
            assert.are.same({"Shift", "Shift+H", "I", "Shift", "Shift+1", "Home", "Ctrl"}, game.logs())
            assert.are.equal("> Hi!\nunknown command: Hi!\n", game.find("TextDisplay").get_parsed_text())

            field.text = "d"
            assert.are.same({{}, -1}, {field.get_code_completion_options(), field.get_code_completion_selected_index()})
            field.clear()
            field.insert_text_at_caret("d")
            assert.are.equal("dns", field.get_code_completion_options()[2].insert_text)
            field.set_code_completion_selected_index(1)
            game.press("tab")
            assert.are.same({"dns", -1}, {field.text, field.get_code_completion_selected_index()})
            game.type(("\necho"):rep(12))
            assert.are.equal(10, #field.command_history)
        end)"#,
    );
}

#[test]
fn a_command_that_gives_no_answer_here_says_so() {
    let run = |line| {
        let body = format!(
            "local shell = world.find_child('NetShell') print(shell.exec_command('{line}', shell.get_node('TextDisplay')))"
        );
        in_hook(V0_13_4, &body)
    };
    run("nonsense").prints(&["false"]).notes(&[]);
    run("ping 10").prints(&["true"]).notes(&["unmodelled"]).says("`ping`");
}

#[test]
fn find_passes_over_the_games_controls_for_an_engine_class() {
    play(
        V0_10_11,
        "",
        "assert(game.find('TextEdit') == nil and game.find('TerminalInput') == game.find('TextInput'))",
    );
}

#[test]
fn a_member_that_the_table_may_lack_is_never_the_mods_mistake() {
    in_hook(V0_13_4, "print(user.get_tree().create_timer(2).time_left * 2)").prints(&["4"]).notes(&[]);
    in_hook(
        V0_13_4,
        "local node = create_node('GPUParticles2D', 'p')\nlocal amount = node.amount\nprint(amount + 1)",
    )
    .warns(&[]);
    play(V0_13_4, "function f(it) print(it.page_count + 1) end function on_player_input(event) f(event.get_meta('it')) end",
"local event = game.create('InputEventKey') event.set_meta('it', game.create('TowerLink')) game.input(event)").warns(&[]);
    in_hook(V0_13_4, "print(user.page_count + 1)").warns(&["unknown-member", "lua-error"]);
}

#[test]
fn a_run_of_the_first_example_ends_with_no_note() {
    Scratch::of_bundled("floor-reward-scaling").run(&["run", "m"]).exits(0).hides("note");
}

/// Uses every member that `src/world` names, on all kinds of objects, with arguments that mostly fit and often make no
/// sense. `RANDOM_FRAMES=25000` makes a million uses.
#[test]
fn random_use_of_the_simulated_members_never_panics() {
    let mut names = std::collections::BTreeSet::new();
    for folder in ["src/world/tower", "src/world/godot"] {
        for file in project(folder).read_dir().unwrap() {
            let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
            let is_name =
                |word: &&str| word.len() > 1 && word.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
            names.extend(source.split('"').filter(is_name).map(|name| format!("'{name}',")));
        }
    }
    let scratch = Scratch::with(&[]);
    scratch.copy(&project("tests/fixtures/areas/random-use"), "m");
    scratch.write("m/names.lua", format!("return {{{}}}", String::from_iter(names)));
    let frames: usize = std::env::var("RANDOM_FRAMES").map_or(200, |frames| frames.parse().unwrap());
    let mut uses = 0;
    for seed in 0..frames / 200 {
        let host = scratch.load(towerhost::Host::builder().seed(seed as u64).quiet(seed % 2 == 1));
        let used = host.run_scenario("random use", &scratch.read("m/scenario.lua")).unwrap();
        uses += used[0].as_i64().unwrap() as usize;
    }
    println!("{uses} uses");
    assert!(uses > frames * 30, "only {uses} uses");
}

#[test]
fn a_freed_device_leaves_its_end_of_a_cable_loose() {
    let scenario = "local a, b = game.spawn_device{}, game.spawn_device{} local cable = game.plug(a, b) game.free(a)
        assert(cable.end_a.connection == nil and not cable.end_a.is_plugged_in and cable.end_b.is_plugged_in)";
    play(V0_13_4, "", scenario).warns(&[]);
}
