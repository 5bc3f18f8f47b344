//! Seeded property tests.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use towerhost::{Game, Host, Limits, Value};

use crate::extensions::rewards::payouts::{Scene, Set};
use crate::support::{BLOCK_END, BLOCK_START, Scratch, V0_10_0, V0_10_11, V0_13_4, project};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn words(text: &'static str) -> impl Strategy<Value = &'static str> + Clone {
    select(text.split_whitespace().collect::<Vec<_>>())
}

fn bridge_operation() -> impl Strategy<Value = String> {
    let target = words(
        "user world Mod node array dict vec kept world.position world.users user.location Engine ModFileSystem Mod.get_tree()",
    );
    let value = words(
        "nil true 0 -1 2.5 0/0 1/0 -2^63 1e300 '' 'x' '/root' '..' 'position:x' 'free' 'call' '\\255' {} print function()end user world node array dict vec Mod kept",
    );
    let member = words(
        "daily_rate name position location visible users value x get set call callv connect emit_signal add_child reparent move_child get_child free queue_free \
         get_node find_children set_indexed get_indexed modify_player_cash add_location append insert slice resize sort erase keys open call_deferred create_timer \
         set_meta get_path start popup_centered add_item update_server_timescale instance_from_id_ callable_args_to_array",
    );
    let arguments = prop::collection::vec(value.clone(), 0..4).prop_map(|values| values.join(", "));
    (target, member, value, arguments, 0..6).prop_map(|(target, member, value, arguments, form)| match form {
        0 => format!("kept = {target}.{member}"),
        1 => format!("{target}.{member} = {value}"),
        2 => format!("kept = {target}.{member}({arguments})"),
        3 => format!("kept = {target}:{member}({arguments})"),
        4 => format!("{target}[{value}] = {target}[{value}]"),
        _ => format!("kept = tostring({target}) .. #{target}"),
    })
}

fn scaling_call() -> impl Strategy<Value = String> {
    let name = words(
        "logarithmic linear exponential power sigmoid piecewise steps soft_cap clamp apply randomised player_reward",
    );
    let odd = words("nil '2' true 0/0 1/0 -1/0 1e308 -1e308 -2 0 {} {{1,2}} {{0,1},{3,2.5},{9,-4}} {{2,1},{2,3}} {{1}} {1,2}").prop_map(String::from);
    let argument = prop_oneof![2 => odd, 4 => (0..30).prop_map(|n: i32| n.to_string()), 3 => (-5.0..60.0).prop_map(|n: f64| format!("{n:?}"))];
    (name, prop::collection::vec(argument, 5))
        .prop_map(|(name, arguments)| format!("scaling.{name}, {}", arguments.join(", ")))
}

/// A text with stretches cut out of it and pieces put in.
fn mangled(text: String, pieces: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        words(pieces).prop_map(|piece| piece.replace("NL", "\n").into_bytes()),
        prop::collection::vec(any::<u8>(), 0..3)
    ];
    prop::collection::vec((0..text.len(), 0..12_usize, piece), 0..5).prop_map(move |edits| {
        edits.into_iter().fold(text.clone().into_bytes(), |mut bytes, (at, length, piece)| {
            bytes.splice(at.min(bytes.len())..(at + length).min(bytes.len()), piece);
            bytes
        })
    })
}

fn bundled(name: &str) -> String {
    std::fs::read_to_string(project("mods/floor-reward-scaling").join(name)).unwrap()
}

fn host_failed(host: &Host) -> bool {
    host.findings().iter().any(|finding| finding.message.contains("towerhost itself"))
}

fn format_call() -> impl Strategy<Value = String> {
    let number = prop_oneof![
        (-2_000..200_000).prop_map(|thousandths| format!("{}", f64::from(thousandths) / 1000.0)),
        (0..4_000).prop_map(|steps| format!("{}", f64::from(steps) / 32.0)),
        (-1.0..1.0, -6..18).prop_map(|(digits, power): (f64, i32)| format!("{digits}e{power}")),
        select(&["0/0", "1/0", "-1/(1/0)", "nil", "'7'", "'a\\0b'", "('x'):rep(250)"][..])
            .prop_map(String::from),
    ];
    let field = select(&["%d", "%s", "%.1f", "%.2f", "%.3f", "%.4f", "%.0f", "%%", "%"][..]);
    (field.clone(), field, number.clone(), number)
        .prop_map(|(first, second, a, b)| format!("'a {first}: {second}', {a}, {b}"))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn string_format_agrees_with_a_bare_luajit(calls in prop::collection::vec(format_call(), 100)) {
        let lines: String = calls.iter().map(|call| format!("show(pcall(string.format, {call}))\n")).collect();
        let source = format!(
            "local all = {{}} local function show(ok, text) all[#all + 1] = ok and text or 'raises' end\n{lines} return table.concat(all, '|')"
        );
        let bare: String = towerhost::mlua::Lua::new().load(&source).eval().unwrap();
        let ours = Scratch::of_mod("").load(Host::builder()).run_scenario("formats", &source).unwrap();
        prop_assert_eq!(ours[0].as_str(), Some(bare.as_str()));
    }

    #[test]
    fn no_bridge_operation_panics(game in select(&[V0_10_0, V0_10_11, V0_13_4][..]), class in words("Node Timer OptionButton AcceptDialog HSlider Unheard"), operations in prop::collection::vec(bridge_operation(), 1..25)) {
        let steps: String = operations.iter().map(|operation| format!("function() {operation} end,\n")).collect();
        let entry = format!(
            "local user, world, node, array, dict, vec, kept local steps, at = {{{steps}}}, 0
            function on_user_spawned(new)
                user, world, node, array = new, ModApiV1.get_game_world(), create_node('{class}', 'n'), Array.create()
                dict, vec = Dictionary and Dictionary.create(), Vector2 and Vector2.create()
                while at < #steps do at = at + 1 pcall(steps[at]) end
            end"
        );
        let host = Scratch::of_mod(&entry).load(Host::builder().game(Game::named(game).unwrap()));
        prop_assert!(host.findings().iter().all(|finding| finding.code.name() != "syntax-error"));
        for floor in 0..operations.len() as i64 {
            _ = (host.spawn_user(floor % 2, &[]), host.spawn_device(0, &[]), host.tick(1, None), host.end_day());
        }
        _ = (host.find("Nothing"), host.reload());
        prop_assert!(!host_failed(&host), "{:#?}", host.findings());
    }

    #[test]
    fn no_manifest_or_block_panics(
        manifest in mangled(bundled("mod.jsonc"), "{ } [ ] \" , : // /* null 1e999 \\u00 NL ^ || -"),
        metadata in mangled(bundled("metadata.yaml"), "- : [ { &a *a ! | NL .nan ~ \" # ? <<:"),
        entry in mangled(bundled("entry.lua")[..420].to_owned(), "{ } = , ; \" ' [[ ]] -- NL \\ ( local"),
    ) {
        let scratch = Scratch::with(&[]);
        [("m/mod.jsonc", manifest), ("m/metadata.yaml", metadata), ("m/entry.lua", entry)].iter().for_each(|(name, bytes)| scratch.write(name, bytes));
        let host = scratch.load(Host::builder().limits(Limits::default()));
        prop_assert!(!host_failed(&host));
        let configured = Host::builder().set("factor", 3).load([scratch.path("m")]);
        prop_assert!(matches!(configured, Ok(_) | Err(towerhost::Error::Config(_))));
    }

    #[test]
    fn any_string_survives_the_block(text in any::<String>()) {
        let entry = format!("{BLOCK_START}\nlocal config = {{ text = 'old' }}\n{BLOCK_END}\nprint(config.text)");
        prop_assert_eq!(Scratch::of_mod(&entry).load(Host::builder().set("text", &text)).logs(), [text]);
    }

    #[test]
    fn the_lua_twin_gives_the_same_results_and_refusals(calls in prop::collection::vec(scaling_call(), 60)) {
        let show = "local function show(ok, result) print(ok and ('%.17g'):format(result + 0) or result:gsub('^.-:%d+: ', ''), nil) end";
        let lines: String = calls.iter().map(|call| format!("show(pcall({call}))\n")).collect();
        let scratch = Scratch::of_mod(&format!("local scaling = require('towerhost.scaling') {show}\n{lines}"));
        let native = scratch.load(Host::builder()).logs();
        scratch.write("m/towerhost/scaling.lua", std::fs::read(project("lua/towerhost/scaling.lua")).unwrap());
        let twin = scratch.load(Host::builder().as_game(true)).logs();
        prop_assert_eq!((native.len(), twin.len()), (60, 60));
        for ((call, native), twin) in calls.iter().zip(native).zip(twin) {
            prop_assert_eq!(native, twin, "{}", call);
        }
    }

    /// The model keeps every accepted call in one list, and works each answer out from that.
    #[test]
    fn payouts_follow_a_simple_model(steps in prop::collection::vec((0..10, words("a b c bad!"), words("pit den none"), -1..19, 1..9_i64), 1..80)) {
        let (mut scene, mut calls, mut warned, mut won) = (Scene::default(), Vec::<(&str, &str, i64)>::new(), Vec::new(), 0);
        for (action, owner, arena, quarters, stake) in steps {
            ["pit", "den"].iter().for_each(|id| _ = scene.add_arena(id, id));
            let quarters = i64::from(quarters);
            match action {
                0..5 if owner == "bad!" || arena == "none" || !(0..=16).contains(&quarters) => {
                    prop_assert_eq!(scene.set_factor(owner, arena, quarters as f64 / 4.0), Set::Refused);
                }
                0..5 => {
                    let before = warned.len();
                    for (other, ..) in calls.iter().filter(|(other, place, _)| *other != owner && *place == arena) {
                        let pair = (arena, owner.min(other), owner.max(other));
                        warned.extend((!warned.contains(&pair)).then_some(pair));
                    }
                    calls.push((owner, arena, quarters));
                    let answer = scene.set_factor(owner, arena, quarters as f64 / 4.0);
                    prop_assert!(matches!(answer, Set::Done(others) if others.len() == warned.len() - before));
                }
                5 => {
                    prop_assert_eq!(scene.clear(owner), calls.iter().any(|call| call.0 == owner));
                    calls.retain(|call| call.0 != owner);
                }
                6 if stake == 1 => (_, calls, warned) = (scene.load(), Vec::new(), Vec::new()),
                _ if arena != "none" => {
                    let (wins, scaled) = (action != 9, stake * 3 * calls.iter().rfind(|call| call.1 == arena).map_or(4, |call| call.2));
                    let rounded = scaled / 4 + i64::from(scaled % 4 == 3 || (scaled % 4 == 2 && scaled / 4 % 2 == 1));
                    prop_assert!(scene.start(arena, stake, 3) && scene.finish(arena, wins));
                    won += if wins { stake * 3 } else { 0 };
                    prop_assert_eq!((scene.collect(arena), scene.statistics.won), (if wins { rounded } else { 0 }, won));
                }
                _ => prop_assert!(!scene.start(arena, stake, 3)),
            }
        }
    }
}

#[test]
fn the_twin_is_ascii_and_both_refuse_by_name() {
    assert!(std::fs::read(project("lua/towerhost/scaling.lua")).unwrap().is_ascii());
    let host = Scratch::of_mod("").load(Host::builder());
    let refusal = host.run_scenario("s", "return select(2, pcall(function() local _ = require('towerhost.scaling').logarithmic(-2, 1) end))").unwrap();
    assert_eq!(
        refusal,
        [Value::from("s:1: bad argument #1 to 'logarithmic' (floor must be a finite number above -2)")]
    );
}
