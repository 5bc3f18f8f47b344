//! Every copy out of a mod, all that it leaves in the world, and all the work that it queues counts against a limit.

use proptest::prelude::*;
use towerhost::{Host, Limits, Value};

use crate::properties::seeded;
use crate::support::{Scratch, V0_13_4, in_hook, play};

const MEGABYTE: &str = "local S = ('x'):rep(1e6)";

fn host_with(entry: &str, change: impl FnOnce(&mut Limits)) -> Host {
    load(&Scratch::of_mod(entry), change)
}

fn reloaded(entry: &str, times: usize, memory: usize) -> Host {
    let scratch = Scratch::of_mod(entry);
    let host = load(&scratch, |limits| limits.memory = memory);
    (0..times).for_each(|_| _ = host.reload().unwrap());
    host
}

fn load(scratch: &Scratch, change: impl FnOnce(&mut Limits)) -> Host {
    let mut limits = Limits { time: std::time::Duration::from_secs(600), ..Limits::default() };
    change(&mut limits);
    scratch.load(Host::builder().limits(limits))
}

fn passed_limits(host: &Host) -> Vec<String> {
    let findings = host.findings().into_iter();
    findings.filter(|it| it.code.name() == "limit-exceeded").map(|it| it.message).collect()
}

#[test]
fn no_way_out_of_a_mod_copies_more_than_the_limit() {
    let entry = format!(
        "{MEGABYTE} local function big() local a = Array.create() a:resize(5000) a:fill(S) return a end
        function many() local t = {{}} for i = 1, 5000 do t[i] = S end return unpack(t) end
        function array() return big() end
        function on_save_export(data) data.big = big() end
        function on_user_spawned() ModApiV1.get_game_world().acquired_techs = big() Mod.set_meta('m', big()) end"
    );
    let host = host_with(&entry, |_| ());
    host.spawn_user(0, &[]).unwrap();
    let ways = [
        "game.mod().call('many')",
        "game.mod().call('array')",
        "game.save()",
        "game.world.acquired_techs",
        "game.find('ModLua').get_meta('m')",
        "game.calls(game.find('ModLua'), 'set_meta')",
    ];
    for way in ways {
        let error = host.run_scenario("s", &format!("local _ = {way}")).unwrap_err().to_string();
        assert!(error.contains("too large to copy"), "{way}: {error}");
    }
}

#[test]
fn many_small_containers_are_copied_whole() {
    let entry = "function f() local all = Array.create() for _ = 1, 10050 do all:append(Array.create()) end return all end";
    play(V0_13_4, entry, "assert(type(game.mod().call('f')[10050]) == 'table')");
}

proptest! {
    #![proptest_config(seeded(16))]

    /// Each level holds the one below it several times, so the copy is far larger than what the mod keeps.
    #[test]
    fn a_copy_is_whole_or_refused_by_its_size(
        widths in prop::collection::vec(1..12_usize, 1..5),
        length in prop::sample::select(&[0_usize, 100, 30_000, 9_000_000][..]),
        is_array in any::<bool>(),
    ) {
        let level = match is_array {
            true => "local a = Array.create() a:resize(width) a:fill(value) value = a",
            false => "local t = {} for i = 1, width do t[i] = value end value = t",
        };
        let list = widths.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let entry = format!("function f() local value = ('x'):rep({length}) for _, width in ipairs{{{list}}} do {level} end return value end");
        let leaves: usize = widths.iter().product();
        let count = "local function bytes(v) if type(v) == 'string' then return #v end local n = 0 for _, it in ipairs(v) do n = n + bytes(it) end return n end";
        let copied = host_with(&entry, |_| ()).run_scenario("s", &format!("{count} return bytes(game.mod().call('f'))"));
        match copied {
            Ok(bytes) => prop_assert!(bytes == [Value::Int((leaves * length) as i64)] && leaves * length <= 160_000_000),
            Err(error) => prop_assert!(error.to_string().contains("too large to copy") && leaves * length > 158_000_000, "{error}"),
        }
    }

    /// Containers that hold each other in any way are freed by a reload, unless the world still reaches them.
    #[test]
    fn a_reload_frees_cycles_and_keeps_what_the_world_holds(links in prop::collection::vec((0..4, 0..4), 1..8)) {
        let links: String = links.iter().map(|(from, to)| format!("link(all[{from}], all[{to}]) ")).collect();
        let entry = format!(
            "local all = {{[0] = Array.create(), Array.create(), Dictionary.create(), Dictionary.create()}}
            local function link(from, to) if from == all[0] or from == all[1] then from:append(to) else from[#from] = to end end
            for i = 0, 3 do link(all[i], ('x'):rep(50000)) end {links}
            local world = ModApiV1.get_game_world()
            if world and not world.has_meta('kept') then world.set_meta('kept', all[0]) end
            if world then print(#world.get_meta('kept') == #all[0]) end"
        );
        let host = reloaded(&entry, 25, 1 << 20);
        prop_assert_eq!((passed_limits(&host), host.logs()), (Vec::new(), vec!["true".to_owned(); 25]));
    }
}

#[test]
fn what_a_mod_leaves_in_the_world_still_counts_after_a_reload() {
    let left_on = |holder: &str| {
        passed_limits(&reloaded(&format!("{MEGABYTE} {holder}.set_meta('m', S)"), 12, 8 << 20))
    };
    assert!(left_on("create_node('Node', 'n')")[0].contains("values handed to the game"));
    assert_eq!([left_on("Mod"), left_on("Engine")], [[""; 0]; 2]);
}

#[test]
fn the_record_of_calls_is_not_the_mods_memory() {
    let entry =
        "local label = create_node('Label', 'l') function on_game_tick() label.set_text(('x'):rep(1e5)) end";
    let host = host_with(entry, |limits| limits.memory = 8 << 20);
    host.tick(300, None).unwrap();
    assert_eq!(passed_limits(&host), [""; 0]);
}

#[test]
fn functions_that_cross_between_states_are_let_go() {
    let entry = "function f(callback) local ballast = ('x'):rep(200) .. callback() return function() return ballast end end
        function heap() collectgarbage() return collectgarbage('count') end";
    let scenario = "local mod, kept = game.mod()
        for i = 1, 12000 do local ballast = {} local made = mod.call('f', function() return #ballast + i end) kept = kept or made end
        collectgarbage() collectgarbage()
        assert(#kept() == 201 and collectgarbage('count') < 1200, collectgarbage('count'))
        for _ = 1, 1000 do mod.call('f', function() return 1 end) collectgarbage() end
        assert(mod.call('heap') < 800, mod.call('heap'))";
    play(V0_13_4, entry, scenario).warns(&[]);
}

fn deferring(calls: usize, listeners: usize, listener: &str) -> Host {
    let entry = format!(
        "local heard = 0
        function on_user_spawned()
            local n = create_node('Node', 'n') n.add_user_signal('s')
            for _ = 1, {listeners} do n.connect('s', function() heard = heard + 1 {listener} end) end
            for _ = 1, {calls} do n.call_deferred('emit_signal', 's') end
        end
        function on_game_host_eod() print(heard) end"
    );
    let host = host_with(&entry, |limits| limits.instructions = 3_000_000);
    host.spawn_user(0, &[]).and_then(|_| host.end_day()).unwrap();
    host
}

#[test]
fn deferred_work_counts_against_the_call_that_queued_it() {
    let within = deferring(20, 2, "for _ = 1, 1000 do end");
    assert_eq!((passed_limits(&within).len(), within.logs()), (0, vec!["40".to_owned()]));
    for host in [deferring(1000, 1, "for _ = 1, 1e6 do end"), deferring(3000, 2000, "")] {
        assert!(
            matches!(&passed_limits(&host)[..], [limit] if limit.contains("3000000 instructions")),
            "{:?}",
            host.findings()
        );
        assert!(host.logs()[0].parse::<u32>().unwrap() < 30_000);
    }
}

#[test]
fn each_frame_gives_a_mods_callbacks_a_fresh_budget() {
    let entry = "Mod.get_tree().connect('process_frame', function() for _ = 1, 60000 do end end)";
    let host = host_with(entry, |limits| limits.instructions = 100_000);
    host.tick(10, None).unwrap();
    assert_eq!(passed_limits(&host), [""; 0]);
}

#[test]
fn a_full_lua_stack_is_a_lua_error() {
    let body = "local t = {} for i = 1, 7990 do t[i] = i end
        print(pcall(os.date, '*t', 0, unpack(t)))
        local function deep() os.date('*t', 0) return 1 + deep() end
        print(select(2, pcall(deep)):match('stack overflow'))";
    in_hook(V0_13_4, body).prints(&["false stack overflow", "stack overflow"]);
}

#[test]
fn unfinished_lines_count_as_output() {
    in_hook(V0_13_4, "for _ = 1, 40000 do io.write('x') end print() io.write(('x'):rep(3e6))")
        .warns(&["limit-exceeded"])
        .says("output")
        .prints(&[&"x".repeat(40_000)]);
}

#[test]
fn thousands_of_modules_load_within_one_budget() {
    let scratch = Scratch::of_mod("local n = 0 for i = 1, 3000 do n = n + require('m' .. i) end print(n)");
    (1..=3000).for_each(|number| scratch.write(&format!("m/m{number}.lua"), "return 1"));
    crate::support::play_in(&scratch, V0_13_4, "").prints(&["3000"]).warns(&[]);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_bombs_end_in_findings_under_a_cap_of_two_gigabytes() {
    let bombs = [
        "local s = 'x' while true do s = s .. s end".to_owned(),
        format!("{MEGABYTE} local a = Array.create() while true do a:append(S) end"),
        "local all = Array.create() while true do local a = Array.create() a:resize(1e6) all:append(a) end"
            .to_owned(),
    ];
    for bomb in bombs {
        let scratch = Scratch::with(&[("a/entry.lua", &bomb), ("b/entry.lua", "")]);
        let mut capped = std::process::Command::new("sh");
        let script = "ulimit -v 2000000 && exec \"$0\" check \"$1\" --format json --max-seconds 600";
        capped.args(["-c", script, env!("CARGO_BIN_EXE_towerhost")]).arg(scratch.path(""));
        assert!(
            crate::support::Ran::of(&mut capped).problems().contains(&"limit-exceeded@1".to_owned()),
            "{bomb}"
        );
    }
}
