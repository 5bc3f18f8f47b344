//! `towerhost config`.

use crate::support::{BLOCK_END, BLOCK_START, Scratch};

const PARAMETERS: &str = "Parameters:
  - {Name: rate, Type: number, Default: 2.0, Min: 1, Max: 5, Description: How fast}
  - {Name: count, Type: integer, Default: 3}
  - {Name: loud, Type: boolean, Default: false}
  - {Name: text, Type: string, Default: hi}
  - {Name: extra, Type: select, Default: a, Options: [a, b]}";

fn entry(rate: &str, loud: &str) -> Vec<u8> {
    let block = format!(
        "{BLOCK_START}\r\nlocal config = {{\r\n  rate   = {rate}, -- was = 9.0\r\n  count = 3;\r\n  loud = {loud},\r\n  text = \"hi\"\r\n}}\r\n{BLOCK_END}\r\n"
    );
    [&b"\xef\xbb\xbf-- caf\xe9\r\n"[..], block.as_bytes(), b"print(config.text, config.extra)"].concat()
}

fn configurable() -> Scratch {
    let scratch = Scratch::with(&[("m/metadata.yaml", PARAMETERS)]);
    scratch.write("m/entry.lua", entry("2.0", "false"));
    scratch
}

fn bytes(scratch: &Scratch) -> Vec<u8> {
    std::fs::read(scratch.path("m/entry.lua")).unwrap()
}

#[test]
fn line_ends_of_a_lone_cr_are_read_and_kept() {
    let [scratch, usual] = [configurable(), configurable()];
    let without_lf = |scratch| Vec::from_iter(bytes(scratch).into_iter().filter(|byte| *byte != b'\n'));
    scratch.write("m/entry.lua", without_lf(&scratch));
    for scratch in [&scratch, &usual] {
        scratch.run(&["config", "m", "rate=3", "extra=b"]).exits(0);
    }
    assert_eq!(bytes(&scratch), without_lf(&usual));
}

#[test]
fn it_shows_each_parameter() {
    configurable()
        .run(&["config", "m"])
        .exits(0)
        .shows("rate = 2  (default 2; 1 to 5)\n      How fast")
        .shows("extra = (not in the block)");
}

#[test]
fn an_edit_changes_only_the_values_bytes_and_reset_undoes_it() {
    let scratch = configurable();
    scratch.run(&["config", "m", "rate=3", "loud=TRUE"]).exits(0).shows("rate: 2 to 3");
    assert_eq!(bytes(&scratch), entry("3.0", "true"));
    scratch.run(&["config", "m", "--reset"]).exits(0);
    assert_eq!(bytes(&scratch), entry("2.0", "false"));
}

#[test]
fn a_bad_value_changes_nothing() {
    let scratch = configurable();
    for (value, cause) in [
        ("rate=6", "1 to 5"),
        ("rate=nan", "a number"),
        ("count=1.5", "whole"),
        ("loud=1", "true or false"),
        ("rat=2", "`rate`"),
        ("extra=c", "one of a, b"),
    ] {
        scratch.run(&["config", "m", "text=changed", value]).refuses(cause);
    }
    assert_eq!(bytes(&scratch), entry("2.0", "false"));
    Scratch::of_mod("local config = {a = 1}").run(&["config", "m", "a=2"]).refuses("no configuration block");
}

#[test]
fn a_string_stays_a_string_and_the_manager_can_still_read_the_block() {
    let (scratch, nasty) = (configurable(), "\"}, os.exit() --]] \\ '\n\u{e9}");
    scratch.run(&["config", "m", &format!("text={nasty}"), "extra=B"]).exits(0);
    assert_eq!(scratch.json(&["run", "-e", ""]).column("print", "text"), [format!("{nasty}\tb")]);
    scratch.run(&["check"]).hides("of `text`").hides("at this `}`");
}

#[test]
fn a_decimal_comma_is_named_and_replaced_whole_and_a_huge_number_suits_the_manager() {
    let entry =
        |value| format!("{BLOCK_START}\nlocal config = {{\nn = {value},\n}}\n{BLOCK_END}\nprint(config.n)");
    let scratch = Scratch::of_mod(&entry("2,5"));
    assert_eq!(scratch.json(&["check"]).shows("Lua reads as 2").problems(), ["config-mismatch@3"]);
    scratch.run(&["config", "m", "n=3000000000"]).exits(0);
    assert_eq!(scratch.read("m/entry.lua"), entry("3000000000.0"));
}

#[test]
fn sync_adds_the_missing_parameters_and_keeps_every_other_byte() {
    let keys = "  rate = 1.5, -- How fast: #1\n  most_users = 500,\n  loud = false,\n  text = \"a: b\",\n";
    let entry = format!(
        "{BLOCK_START}\nlocal config = {{\n{keys}}}\n{BLOCK_END}\nfor _, it in pairs(config) do print(it) end"
    );
    let known = "  - Name: loud\n    Label: Loud\n    Type: boolean\n    Description: |\n      # Noise\n";
    for (before, after) in [
        ("\u{feff}# mine\r\nID: m\r\nParameters:".to_owned(), "\r\n\r\n# last\r\nAuthor: me\r\n"),
        (format!("ID: m\nparameters:\n{}", known.trim_end()), "\n# last\nAuthor: me"),
        ("ID: m".to_owned(), ""),
        (String::new(), ""),
    ] {
        let scratch = Scratch::of_mod(&entry);
        if !before.is_empty() {
            scratch.write("m/metadata.yaml", format!("{before}{after}"));
        }
        scratch.run(&["config", "m", "--sync"]).exits(0).shows("added a parameter for rate, most_users");
        let written = scratch.read("m/metadata.yaml");
        assert!(written.starts_with(&before) && written.ends_with(after), "{written}");
        assert_eq!(
            written.matches('\r').count(),
            if before.contains('\r') { written.lines().count() } else { 0 }
        );
        scratch
            .run(&["config", "m"])
            .shows("rate = 1.5  (default 1.5)")
            .shows("How fast: #1")
            .shows("(default \"a: b\")");
        scratch.run(&["check", "m", "--no-play"]).hides("config-mismatch").hides("bad-manifest");
        scratch.run(&["config", "m", "--sync"]).exits(0).shows("already");
        assert_eq!(scratch.read("m/metadata.yaml"), written);
    }
    for (unfit, cause) in [("Parameters: [{Name: loud}]", "a line of its own"), ("ID: [", "can't be read")] {
        let scratch = Scratch::with(&[("m/entry.lua", &entry), ("m/metadata.yaml", unfit)]);
        scratch.run(&["config", "m", "--sync"]).refuses(cause);
        assert_eq!(scratch.read("m/metadata.yaml"), unfit);
    }
}

#[test]
fn a_changed_value_becomes_the_default_with_the_command_that_is_shown() {
    let scratch = Scratch::with(&[]);
    scratch.run(&["new", "m"]).exits(0);
    let before = scratch.read("m/metadata.yaml");
    scratch.run(&["config", "m", "factor=0.5"]).shows("`towerhost config m --as-default`");
    scratch.run(&["config", "m", "--as-default"]).exits(0);
    assert_eq!(scratch.read("m/metadata.yaml"), before.replace("Default: 0.25", "Default: 0.5"));
    scratch.run(&["config", "m", "factor=2", "--as-default"]).exits(0).hides("To keep it");
    scratch.run(&["check", "m", "--no-play"]).hides("config-mismatch");
}
