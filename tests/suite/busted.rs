//! What we offer under busted's names gives busted's verdict, and what we leave out says so.

use crate::support::{Scratch, project, spec};

fn statuses(source: &str) -> Vec<String> {
    let scratch = Scratch::with(&[("m/entry.lua", ""), ("m/spec/a_spec.lua", source)]);
    scratch.json(&["test"]).column("test", "status")
}

#[test]
fn specs_that_pass_under_busted_pass_here() {
    let folder = project("tests/fixtures/busted");
    Scratch::with(&[])
        .run(&["test", folder.to_str().unwrap()])
        .exits(0)
        .shows("25 passed, 0 failed, 0 skipped");
}

#[test]
fn blocks_that_fail_under_busted_fail_here() {
    let fine = "it('fine', function() end)";
    for (source, expected) in [
        ("describe('a', function() setup(error) end)", &["failed", "passed"][..]),
        ("describe('a', function() teardown(error) end)", &["failed", "passed"]),
        ("describe('a', function() it('never', print) error('x') end)", &["failed", "passed"]),
        ("describe('a', function() before_each(pending) it('b', print) end)", &["failed", "passed"]),
        (
            "describe('a', function() before_each(function() finally(print) end) it('b', print) end)",
            &["failed", "passed"],
        ),
        ("it('a', function() finally(error) finally(error) end)", &["failed", "passed"]),
        ("it('a', function() pcall(pending) end)", &["passed", "passed"]),
        ("it('a', function() it('b', print) end)", &["failed", "passed"]),
        ("local function deeper() describe('a', deeper) end deeper()", &["failed", "passed"]),
    ] {
        assert_eq!(statuses(&format!("{source} {fine}")), expected, "{source}");
    }
}

#[test]
fn what_is_left_out_is_named() {
    spec(
        &Scratch::of_mod(""),
        r#"require("busted.runner")()
        for name, use in pairs{
            ["assert:register"] = function() assert:register("assertion", "odd", print) end,
            ["assert:set_parameter"] = function() assert:set_parameter("TableFormatLevel", 1) end,
            ["assert:snapshot"] = function() assert:snapshot() end,
            randomize = randomize,
            say = function() require("say") end,
            ["luassert.util"] = function() require("luassert.util") end,
        } do it(name, function() assert.error_matches(use, "towerhost leaves out [^\n]*" .. name) end) end
        it("a chain without an assertion", function() assert.error_matches(function() assert.is_not(1, 2) end, "no assertion called") end)"#,
    );
}

#[test]
fn a_spy_that_cannot_see_the_mod_raises_and_a_mods_error_keeps_its_text() {
    let scratch = Scratch::with(&[
        ("m/entry.lua", "function late() error('at 12:30: late') end"),
        ("m/lib.lua", "return {f = function() error('boom') end, inner = {g = function() end}}"),
    ]);
    spec(
        &scratch,
        r#"it("raises", function()
            local lib = game.mod().require("lib")
            for _, use in ipairs{
                function() spy.on(lib, "f") end, function() stub(lib.inner, "g") end, function() mock(lib) end,
                function() lib.inner.g = spy.new() assert.spy(lib.inner.g).was_not.called() end,
            } do assert.error_matches(use, "copy from game.mod") end
            assert.has_error(function() lib.f() end, "boom")
            assert.has_error(function() game.mod().call("late") end, "at 12:30: late")
            spy.on(require("lib"), "f")
        end)"#,
    );
}
