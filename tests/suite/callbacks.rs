//! What happens to a Lua function that a mod hands to the game.

use crate::support::{V0_10_0, V0_10_11, V0_13_4, in_hook, play};

fn with_command(body: &str) -> String {
    format!("local console = Mod.get_node('/root/DebugLayer') {body}")
}

#[test]
fn a_callback_works_once_before_the_newest_bridge() {
    let (entry, twice) = (
        with_command("console.register_cmd('go', function(...) print('ran', ...) end)"),
        "game.command('go', 'a') game.command('go')",
    );
    play(V0_10_0, &entry, twice).prints(&["ran a"]).warns(&["one-shot-callback"]);
    play(V0_10_11, &entry, twice).prints(&["ran a"]).warns(&["one-shot-callback"]);
    play(V0_13_4, &entry, twice).prints(&["ran a", "ran"]).warns(&[]);
    let renewing = with_command(
        "local function arm() console.register_cmd('go', function() print('ran') arm() end) end arm()",
    );
    play(V0_10_11, &renewing, twice).prints(&["ran", "ran"]).warns(&[]);
    let chaining =
        with_command("console.register_cmd('go', function() return function() print('its result') end end)");
    play(V0_10_11, &chaining, twice).prints(&["its result"]).warns(&[]);
}

#[test]
fn a_function_cant_be_handed_over_twice() {
    let entry = with_command(
        "local function f() end console.register_cmd('a', f) pcall(console.register_cmd, 'b', f) print('after')",
    );
    play(V0_13_4, &entry, "").prints(&[]).warns(&["one-shot-callback"]);
}

#[test]
fn a_callables_result_depends_on_the_generation() {
    in_hook(V0_13_4, "print(Callable.create(function(n) return n + 1 end)(1))").prints(&["2"]);
    let through_meta = "user.set_meta('a', function() return 1 end) user.set_meta('b', function() return 1, 2 end) print(user.get_meta('a')(), user.get_meta('b')())";
    in_hook(V0_10_11, through_meta).prints(&["nil 1"]);
}
