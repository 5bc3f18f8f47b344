//! Each rule of the game's bridge: what the mod sees, and what its author is told.

use crate::support::{Scratch, V0_10_0, V0_10_11, V0_13_4, in_hook, play, play_in};

#[test]
fn hooks_fire_in_the_games_order_for_each_generation() {
    let entry = "print('entry') for _, name in ipairs{'mod_load', 'engine_load', 'mods_loaded', 'game_state_ready', 'game_host_eod', 'game_tick',
        'location_spawned', 'user_spawned', 'device_spawned', 'merchant_spawned', 'save_export', 'save_import'} do
        _G['on_' .. name] = function(...) print(name, select('#', ...)) end end";
    let scenario = "game.spawn_user{floor = 1} game.spawn_device{} game.tick() game.end_day() game.spawn_merchant{} game.load(game.save())";
    let common = [
        "game_state_ready 0",
        "location_spawned 1",
        "user_spawned 1",
        "device_spawned 1",
        "game_tick 1",
        "game_host_eod 0",
    ];
    play(V0_10_0, entry, scenario).prints(&[&["entry", "mod_load 0", "engine_load 0"][..], &common].concat());
    play(V0_10_11, entry, scenario)
        .prints(&[&["entry", "mod_load 0", "mods_loaded 0"][..], &common].concat());
    play(V0_13_4, entry, scenario).prints(
        &[
            &["entry", "mod_load 0", "mods_loaded 0"][..],
            &["merchant_spawned 1"; 19],
            &common,
            &["merchant_spawned 1", "save_export 1", "save_import 1"],
        ]
        .concat(),
    );
}

#[test]
fn a_hook_is_looked_up_each_time_and_survives_an_error_in_the_entry_file() {
    let entry = "function on_game_tick() print('first') on_game_tick = function() print('second') on_game_tick = 5 end end error('late')";
    play(V0_10_11, entry, "game.tick(3)").prints(&["first", "second"]).warns(&["lua-error"]);
}

#[test]
fn globals_follow_the_generation() {
    let entry = "for _, name in ipairs{'loadv', 'Dictionary', 'Vector2', 'DeviceUnit'} do print(type(rawget(_G, name))) end print(type(Callable.create))";
    play(V0_10_0, entry, "").prints(&["nil"; 5]);
    play(V0_10_11, entry, "").prints(&["function", "nil", "nil", "nil", "nil"]);
    play(V0_13_4, entry, "").prints(&["function", "table", "table", "nil", "function"]);
    play(
        V0_10_11,
        "print(table.unpack, table.pack, jit.os, jit.arch, ModApiV1.get_game_world()) goto done ::done::",
        "",
    )
    .prints(&["nil nil Linux riscv64 nil"]);
}

#[test]
fn reloading_runs_the_load_hooks_again_but_not_the_ready_hook() {
    let entry =
        "count = (count or 0) + 1 function on_mod_load() print(count, ModApiV1.has_mods_reloaded()) end
        function on_mods_loaded() print('all') end function on_game_state_ready() print('ready') end";
    play(V0_10_11, entry, "game.reload()").prints(&["1 false", "all", "ready", "1 true", "all"]).warns(&[]);
}

#[test]
fn a_fourth_nested_call_is_dropped() {
    let entry = "function on_location_spawned(floor) print(floor.floor_num) ModApiV1.get_game_world().add_location('res://x') end";
    play(V0_10_11, entry, "game.spawn_location{floor_num = 1}")
        .prints(&["1", "2", "3"])
        .warns(&["limit-exceeded"])
        .says("Too many VM calls");
}

#[test]
fn writes_convert_by_the_declared_type() {
    let write = |property: &str, values: &str| {
        in_hook(
            V0_10_11,
            &format!("for _, v in ipairs{{{values}}} do user.{property} = v print(user.{property}) end"),
        )
    };
    write("daily_rate", "7.9, -7.9, true, '12'").prints(&["7", "-7", "1", "12"]).warns(&[]);
    write("daily_rate", "'junk', 0/0, 1e300")
        .prints(&["0", "-9.2233720368548e+18", "-9.2233720368548e+18"])
        .warns(&["bad-number"]);
    write("satiety_sla_ratio", "1/0, false, '2.5'").prints(&["inf", "0", "2.5"]).warns(&[]);
    write("is_active", "0, 0/0, false, 'yes'")
        .prints(&["false", "true", "false", "false"])
        .warns(&["ignored-write"]);
    write("username", "'x', 5, true").prints(&["x", "x", "x"]).warns(&["ignored-write"]);
    in_hook(V0_10_11, "user.daily_rate = nil print(user.daily_rate)")
        .prints(&["400"])
        .warns(&["ignored-write"]);
    in_hook(
        V0_10_11,
        "user.location = 5 print(user.location ~= nil) user.location = {} print(user.location)",
    )
    .prints(&["true", "nil"])
    .warns(&["ignored-write", "unconvertible-value"]);
    in_hook(V0_10_11, "world.menuconf = false print(world.menuconf)").prints(&["0"]);
    in_hook(V0_10_11, "world.users = Array.create() print(#world.users)")
        .prints(&["1"])
        .warns(&["ignored-write"]);
}

#[test]
fn unknown_members_are_silent_to_the_mod() {
    in_hook(V0_10_11, "print(user.dialy_rate, user[true]) user.nope = 1")
        .prints(&["nil nil"])
        .warns(&["unknown-member"; 2])
        .says("`daily_rate`");
    in_hook(V0_10_11, "print(select(2, pcall(function() user[true] = 1 end)))")
        .prints(&["entry.lua:1: GDObject.__newindex only supports string keys but got boolean"]);
    in_hook(V0_13_4, "print(user.location.surge_immunity)")
        .warns(&["unknown-member"])
        .says("game 0.10.0, 0.10.11 and 0.12.7");
}

#[test]
fn testing_for_a_member_of_another_version_or_class_is_no_mistake() {
    in_hook(V0_10_11, "if user.is_producer then print('new') end").warns(&[]).notes(&["unknown-member"]);
    in_hook(
        V0_10_11,
        "for _, node in world.get_children():iter() do if node.floor_num then print(node.floor_num) end end",
    )
    .prints(&["0", "5"])
    .warns(&[]);
    play(
        V0_10_11,
        "function on_player_input(event) print(event.keycode) end",
        "game.input{class = 'InputEventMouseMotion'}",
    )
    .prints(&["nil"])
    .warns(&[]);
}

#[test]
fn wrappers_are_never_equal_and_know_engine_classes_only() {
    in_hook(V0_10_11, "print(user.location == user.location, user.location.get_instance_id() == user.location.get_instance_id())").prints(&["false true"]);
    in_hook(V0_10_11, "print(user.get_class(), user.is_class('User'), user.is_class('Object'), #world.find_children('*', 'User'))").prints(&["Node false true 1"]);
    in_hook(V0_10_11, "print(tostring(create_node('Label', 'L')):match('^GDObject: .L:<Label#%d+>.$') ~= nil, type(user.get_class))").prints(&["true userdata"]);
}

#[test]
fn unconvertible_values_vanish() {
    let body = "print(world.dns_lookup ~= nil, world.position ~= nil, world.modulate, select('#', world.get_position()))";
    in_hook(V0_10_11, body).prints(&["false false nil 0"]).warns(&["unconvertible-value"; 3]);
    in_hook(V0_13_4, body).prints(&["true true nil 1"]).warns(&["unconvertible-value"]);
    in_hook(V0_10_11, "world.set_indexed('position:x', 2.5) world.set_indexed('modulate:a', 0.5) print(world.get_indexed('position:x'), world.get_indexed('modulate:a'))")
        .prints(&["2.5 0.5"])
        .warns(&[]);
    in_hook(V0_10_11, "print(create_node('Button', 'b').pressed)")
        .prints(&["nil"])
        .warns(&["unconvertible-value"])
        .says(".connect(");
}

#[test]
fn a_script_method_drops_a_bad_call() {
    let cash = |call: &str| {
        in_hook(V0_10_11, &format!("print(pcall(function() {call} end), world.player_cash_balance)"))
    };
    cash("world.modify_player_cash(5, 'x', true)").prints(&["true 10005"]).warns(&[]);
    for call in [
        "world:modify_player_cash(5, 'x', 1)",
        "world.modify_player_cash(5)",
        "world.modify_player_cash(5, 'x', '1')",
        "world.modify_player_cash(5, 'x', nil)",
    ] {
        cash(call).prints(&["true 10000"]).warns(&["bad-call"]);
    }
    in_hook(V0_10_11, "local p = world.propmod_controller.mods[1] print(p:get_proposal_name() == '', p.get_proposal_name())").prints(&["true Lean administration"]);
    in_hook(V0_10_11, "world:send_player_message('title') print(world.player_messages[0].content)")
        .prints(&["title"])
        .warns(&["bad-call"])
        .says("moves one place");
    in_hook(V0_10_11, "print(select(2, pcall(world.get_name, 1, 2, 3, 4, 5, 6, 7, 8, 9)))")
        .prints(&["GDCallable.__call Too many arguments"]);
    in_hook(V0_10_11, "print(select('#', ModApiV1.sanity()))").prints(&["1"]).notes(&[]);
}

#[test]
fn a_native_method_forces_a_bad_call() {
    in_hook(V0_10_11, "print(user:get_class(), user.is_ancestor_of(user))")
        .prints(&["Node false"])
        .warns(&[]);
    in_hook(V0_10_11, "print(world:get_node('/root'))").prints(&["nil"]).warns(&["bad-call"]);
    in_hook(V0_10_11, "user.set_editor_description(5) print(user.editor_description)")
        .prints(&["5.0"])
        .warns(&["bad-call"]);
    in_hook(V0_10_11, "pcall(user.set_name) print('after')")
        .prints(&[])
        .warns(&["bad-call"])
        .says("crashes the game");
}

#[test]
fn a_tail_call_is_reported_at_its_own_line() {
    let played = in_hook(
        V0_10_11,
        "local function restock(merchant)\n return merchant:restock()\nend\nrestock(world.device_merchants[0])",
    );
    assert_eq!(played.findings[0].line, Some(2));
}

#[test]
fn arrays_count_from_zero_and_need_a_colon() {
    let with_array = |game, body: &str| {
        let helper = "local function try(f) print((select(2, pcall(f)):gsub('^entry.lua:1: ', ''))) end";
        in_hook(game, &format!("{helper} local a = Array.create() a:append('x') a[1] = 'y' {body}"))
    };
    with_array(V0_10_11, "print(#a, a[0], a[-1], a['1'], a:size(), a:has('y'), a:find('z')) for i, v in a:iter() do print(i, v) end")
        .prints(&["2 x y y 2 true -1", "0 x", "1 y"])
        .warns(&[]);
    with_array(V0_10_11, "try(function() return a[2] end) try(function() a[3] = 1 end) try(function() return a[0.5] end) try(function() ipairs(a) end)").prints(&[
        "GDArray index (2) out of bounds (1 elements)",
        "GDArray new index (3) out of bounds (0-1+1)",
        "bad argument #2 to '__index' (expected integer but got number)",
        "bad argument #1 to 'ipairs' (table expected, got userdata)",
    ]);
    with_array(V0_10_11, "try(function() a.size() end)")
        .prints(&["bad argument #1 to 'size' (no indexable godot value was provided (did you use `.` instead of `:`?))"])
        .warns(&["bad-call"]);
    with_array(V0_10_11, "print(type(a.lenght), a:lenght())")
        .prints(&["function nil"])
        .warns(&["unknown-member"]);
    with_array(V0_13_4, "print(a.lenght)").prints(&["nil"]).warns(&["unknown-member"]);
    with_array(
        V0_10_11,
        "a:append(true) a:reverse() print(a:pop_front(), a:slice(1)[0], a:duplicate():size())",
    )
    .prints(&["1 x 2"]);
}

#[test]
fn handles_die_with_their_hook_and_objects_dont() {
    for (fetch, usage) in
        [("Array.create()", "#kept"), ("user.get_name", "kept()"), ("Dictionary.create()", "kept.x")]
    {
        let entry = format!(
            "local kept function on_user_spawned(user) kept = {fetch} end function on_game_tick() pcall(function() return {usage} end) print('after') end"
        );
        play(V0_13_4, &entry, "game.spawn_user{} game.tick()").prints(&[]).warns(&["stale-handle"]);
    }
    let entry = "local kept function on_user_spawned(user) kept = user end function on_game_tick() print(kept.daily_rate) end";
    play(V0_10_11, entry, "game.spawn_user{daily_rate = 7} game.tick()").prints(&["7"]).warns(&[]);
}

#[test]
fn a_freed_object_raises_or_faults() {
    let touch = |game, usage: &str| {
        let entry = format!(
            "local kept function on_user_spawned(u) kept = u end function on_game_tick() print(pcall(function() local _ = {usage} end)) end"
        );
        play(game, &entry, "game.free(game.spawn_user{}) game.tick()").warns(&["freed-object"])
    };
    let error = "false entry.lua:1: Attempt to index object that is no longer valid.";
    touch(V0_10_11, "kept.daily_rate").prints(&[error]);
    touch(V0_10_11, "tostring(kept)").prints(&[]);
    touch(V0_13_4, "tostring(kept)").prints(&["false Attempt to index object that is no longer valid."]);
    touch(V0_13_4, "Mod.is_ancestor_of(kept)").prints(&[]);
}

#[test]
fn bans_raise_or_fault() {
    in_hook(V0_10_11, "print(pcall(function() return Engine.get_singleton end))")
        .prints(&["false entry.lua:1: Banned property accessed: get_singleton"])
        .warns(&["banned-access"]);
    in_hook(V0_10_11, "print((pcall(function() return user.get_script end)))")
        .prints(&["false"])
        .warns(&["banned-access"]);
    for class in ["OS", "DeviceUnit"] {
        in_hook(V0_10_11, &format!("pcall(create_node, '{class}', 'x') print('after')"))
            .prints(&[])
            .warns(&["banned-access"]);
    }
    in_hook(V0_10_11, "create_node('Label')")
        .warns(&["lua-error"])
        .says("bad argument #2 to 'create_node' (string expected, got no value)");
}

#[test]
fn the_newest_bridge_has_dictionaries_and_vectors() {
    in_hook(V0_13_4, "local d = Dictionary.create() d.a = 1 d.size = 9 d.gone = nil print(#d, d.a, d:size(), d:get('size'), d:keys()[2], d.missing)")
        .prints(&["3 1 3 9 gone nil"])
        .warns(&[]);
    in_hook(V0_13_4, "local v = Vector2.create() v.x = 3.9 v.y = 4 print(v, v:length())")
        .prints(&["GDVector2(3, 4) 5"])
        .warns(&["ignored-write"]);
    in_hook(V0_13_4, "world.position.x = 5 user.location.position = world.position:clone() print(user.location.position.x)").prints(&["5"]).warns(&[]);
    in_hook(V0_13_4, "user.location.position = world.position")
        .warns(&["lua-error"])
        .says("Can not convert userdata");
    play(
        V0_13_4,
        "function on_save_export(data) data.mine = data.given + 1 end",
        "assert(game.save{given = 1}.mine == 2)",
    )
    .warns(&[]);
}

#[test]
fn pcall_returns_what_it_always_does() {
    in_hook(V0_10_11, "print(pcall(function(...) return ... end, 1, nil, 3)) print(select('#', pcall(error))) print(type(select(2, pcall(error, {}))))")
        .prints(&["true 1 nil 3", "2", "table"]);
    in_hook(V0_10_11, "print(coroutine.wrap(function() return pcall(coroutine.yield, 'yielded') end)())")
        .prints(&["yielded"])
        .warns(&[]);
    in_hook(V0_10_11, "pcall(error, 'hidden')").warns(&["swallowed-error"]);
    in_hook(V0_10_11, "print(select(2, pcall(error, 'shown')))").warns(&[]).notes(&["swallowed-error"]);
    in_hook(V0_10_11, "pcall(error, 'same')\npcall(error, 'same')").warns(&["swallowed-error"; 2]);
    in_hook(V0_10_11, "local _, problem = pcall(error, 'again') error(problem)").warns(&["lua-error"]);
}

#[test]
fn require_reads_the_mods_folder_as_the_game_does() {
    let scratch = Scratch::with(&[
        ("m/a/b.lua", "print('loaded', ...) return {}"),
        ("m/c/init.lua", "\nerror('in module')"),
        ("m/broken.lua", "return +"),
        ("m/cut.lua", "-- \u{2014}\r\nreturn 1234\r\n"),
    ]);
    let run = |entry: &str| {
        scratch.write("m/entry.lua", entry);
        play_in(&scratch, V0_10_11, "")
    };
    run("print(require('a.b') == require('a.b'), require('bit') == bit, package.searchpath('c', package.path))").prints(&["loaded a.b", "true true mod://c/init.lua"]).warns(&[]);
    run("print(select(2, pcall(require, 'x.y')))")
        .prints(&["module 'x.y' not found:\n no file 'mod://x/y.lua'\n no file 'mod://x/y/init.lua'"])
        .warns(&["missing-module"]);
    run("print(select(2, pcall(require, 'c')))").prints(&["c:2: in module"]);
    run("print((select(2, pcall(require, 'broken')):match('^[^\\n]*')))")
        .prints(&["error loading module 'broken' from file 'mod://broken.lua':"])
        .warns(&["syntax-error"]);
    run("print(require('cut'))").prints(&["123"]).warns(&["truncated-module"]);
    run("package.preload.p = function() end print((pcall(require, 'p')), (pcall(require, 'table.new')))")
        .prints(&["false false"]);
    run("require('A.B')").prints(&["loaded A.B"]).says("only on Windows");
}

#[test]
fn the_file_system_only_reads() {
    let entry = "local file = ModFileSystem.open('mod://data.txt', 1) print(file.get_length(), file.get_line(), file.eof_reached(), file.get_line(), file.eof_reached())
        print(ModFileSystem.open('mod://none', 1), ModFileSystem.open('mod://data.txt', 2))";
    let scratch = Scratch::with(&[("m/entry.lua", entry), ("m/data.txt", "one\r\ntwo")]);
    play_in(&scratch, V0_10_11, "")
        .prints(&["8 one false two true", "nil nil"])
        .warns(&["banned-access"])
        .says("writing of files is not allowed!");
}

#[test]
fn the_hosts_gaps_are_never_the_mods_errors() {
    in_hook(V0_10_11, "print(user.get_manifest_roll('x'), world.loan_controller ~= nil)")
        .prints(&["0 true"])
        .warns(&[])
        .notes(&["unmodelled"; 2]);
    in_hook(V0_10_11, "local found = world.get_player_msg(1)\nprint(found.name)")
        .warns(&[])
        .notes(&["unmodelled"; 2]);
    in_hook(V0_10_11, "world.get_player_msg(1)\nlocal mine\nprint(mine.name)").warns(&["lua-error"]);
    in_hook(V0_10_11, "local node = create_node('GraphEdit', 'g') node.zoom = 2 node.arrange_nodes() print(node.get_class(), node.zoom)").prints(&["GraphEdit 2"]).warns(&[]);
}

#[test]
fn time_and_addresses_are_virtual() {
    let entry = "function on_game_tick() print(os.time(), os.clock(), os.date('%Y-%m-%d %H:%M:%S'), os.date('*t').yday) end";
    play(V0_10_11, entry, "game.tick(1, 90)").prints(&["1767225690 190 2026-01-01 00:01:30 1"]);
    in_hook(V0_10_11, "print(os.time{year = 2000, month = 14, day = 1, hour = 0})").prints(&["980985600"]);
    in_hook(V0_10_11, "local t = {} print(t, print, ('%s %p %d%%'):format(t, t, 3))")
        .prints(&["table: 0x00000001 function: 0x00000002 table: 0x00000001 0x00000001 3%"]);
}

#[test]
fn a_global_that_the_mod_sets_or_tests_is_no_mistake() {
    in_hook(V0_10_11, "total = (total or 0) + 1 if Vector2 then print('new') end").warns(&[]);
    in_hook(V0_10_11, "print(Vector2)").warns(&["undefined-global"]).says("game 0.12.7 and 0.13.4");
    in_hook(V0_10_11, "print(KEY_M)").warns(&["undefined-global"]).says("the key's number, 77");
    in_hook(V0_10_11, "print(game)").warns(&["undefined-global"]).says("for scenarios");
    in_hook(V0_10_11, "print(Vector2) -- towerhost: allow(undefined-global)\n-- towerhost: allow(bad-call, unknown-member)\nprint(user.nope)").warns(&[]);
}

#[test]
fn a_dead_hook_is_a_warning_only_if_it_does_work() {
    play(V0_10_11, "function on_tick() total = 1 end", "").warns(&["dead-hook"]).says("use on_game_tick");
    play(V0_10_11, "local function log(text) print('[m] ' .. text) end function on_engine_load() log('hi') ModApiV1.sanity() end", "").warns(&[]).notes(&["dead-hook"]);
    play(V0_10_11, "function on_click() total = 1 end function on_game_tick() on_click() end", "")
        .warns(&[])
        .notes(&[]);
    play(V0_10_11, "local function start() total = 1 end function on_engine_load() start() end function on_mods_loaded() start() end", "").warns(&[]);
}

#[test]
fn a_change_names_the_line_that_wrote_it() {
    let scratch = Scratch::with(&[
        (
            "m/entry.lua",
            "local rename = require('lib.names')
            function on_user_spawned(user)
                user.daily_rate =
                    math.max(1,
                        2)
                rename(user)
                return user.set('daily_rate', 3)
            end",
        ),
        ("m/lib/names.lua", "return function(user)\n    user.username = 'x'\nend"),
    ]);
    let ran = scratch.json(&["run", "-e", "game.spawn_user{}"]).exits(0);
    assert_eq!(ran.column("change", "file"), ["entry.lua", "lib/names.lua", "entry.lua"]);
    assert_eq!(ran.column("change", "line"), ["3", "2", "7"]);
}

#[test]
fn the_newest_bridge_tells_classes_apart() {
    let body = "print(user:is('LogicControllerUser'), user:is('User'), user:is('Node'), user:is('DeviceUnit'), user:is('Nope'))
        print(Mod.is_(world, 'GameWorld'), create_node('Unheard', 'n'):is('Unheard'), create_node('Node', 'n').get_script())";
    in_hook(V0_13_4, body).prints(&["true true true false false", "true true nil"]).warns(&[]);
    let body = "local script = user.get_script()
        print(user:is(script), user:is(script.resource_path), world:is(script), script.resource_path:match('^res://'))";
    in_hook(V0_13_4, body)
        .prints(&["true true false res://"])
        .warns(&[])
        .says("the paths of the game's scripts");
    in_hook(V0_13_4, "print((pcall(function() return user.is('User') end)))")
        .prints(&["false"])
        .warns(&["bad-call"]);
    in_hook(V0_13_4, "print(pcall(function() user.script = nil end))")
        .prints(&["false entry.lua:1: Banned property assignment: script"])
        .warns(&["banned-access"]);
    in_hook(V0_10_11, "print(user.is)").prints(&["nil"]).warns(&["unknown-member"]);
}
