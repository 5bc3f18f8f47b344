//! Where exactly a finding says that it is, in each form of output.

use serde_json::Value as Json;
use towerhost::Finding;

use crate::reading::findings;
use crate::support::{Ran, Scratch};

fn span(finding: &Json) -> [u64; 4] {
    ["line", "column", "end_line", "end_column"].map(|field| finding[field].as_u64().expect(field))
}

#[test]
fn a_span_counts_characters_and_ends_past_its_code() {
    for (start, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let entry = format!(
            "{start}print(Mod.nope){line_end}\tprint('\u{e9}\u{1f600}', require({line_end}'absent'))"
        );
        let spans: Vec<_> = findings(&entry, &["--no-play"]).iter().map(span).collect();
        assert_eq!(spans, [[1, 11, 1, 15], [2, 14, 3, 10]]);
    }
}

#[test]
fn the_same_typo_twice_on_a_line_is_two_findings_however_it_is_found() {
    let entry = "function on_user_spawned(u) local nope = u.nope print(nope, u.nope) end";
    for flags in [&["--no-play"][..], &[]] {
        let spans: Vec<_> = findings(entry, flags).iter().map(span).collect();
        assert_eq!(spans, [[1, 44, 1, 48], [1, 63, 1, 67]]);
    }
}

#[test]
fn the_terminal_underlines_the_span() {
    let ran = Scratch::of_mod("local nope = '\x1b' .. Mod.nope").run(&["check", "--no-play"]);
    ran.shows("1 | local nope = '\\x1b' .. Mod.nope\n  |                            ^^^^\n");
}

#[test]
fn a_finding_comes_back_whole_from_json() {
    let scratch = Scratch::of_mod("function on_tick() Mod.name = 'x' end print(Mod.nope) error('boom')");
    let found = scratch.load(towerhost::Host::builder()).findings();
    assert_eq!(found.len(), 3);
    for finding in found {
        assert_eq!(serde_json::from_value::<Finding>(serde_json::json!(finding)).unwrap(), finding);
    }
}

#[test]
fn an_annotation_names_the_file_from_the_root_of_the_repository() {
    let scratch = Scratch::with(&[("mods/m/entry.lua", "print(Mod.nope)")]);
    let absolute = scratch.path("mods/m");
    for (folder, path) in [("mods/m", "."), ("mods", "../mods/m"), ("", absolute.to_str().unwrap())] {
        let mut command = scratch.command(&["check", path, "--no-play", "--format", "github"]);
        Ran::of(command.current_dir(scratch.path(folder)).env("GITHUB_WORKSPACE", scratch.path("")))
            .shows("::warning file=mods/m/entry.lua,line=1,");
    }
}
