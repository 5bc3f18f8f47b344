//! Files as people have them.

use std::io::Write;

use crate::support::Scratch;

const ONE_USER: [&str; 6] = [
    "--quiet",
    "--set",
    "factor=1",
    "-e",
    "print(game.spawn_user{floor = 5, daily_rate = 400}.daily_rate)",
    "--deny-warnings",
];

fn bundled() -> Scratch {
    Scratch::of_bundled("floor-reward-scaling")
}

#[track_caller]
fn gives_the_clean_result(scratch: &Scratch, path: &str) {
    let ran = scratch.json(&[&["run", path], &ONE_USER[..]].concat()).exits(0);
    assert_eq!(
        [ran.column("start", "mods"), ran.column("print", "text")].concat(),
        ["[\"floor-reward-scaling\"]", "1523"]
    );
    scratch.run(&["run", path, "--set", "factor=6"]).refuses("1 to 5");
}

fn utf16(text: &str) -> Vec<u8> {
    std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_bom_crlf_and_utf16_manifests_change_nothing() {
    let scratch = bundled();
    for name in ["m/entry.lua", "m/mod.jsonc", "m/metadata.yaml"] {
        scratch.write(name, format!("\u{feff}\r\n{}", scratch.read(name).replace('\n', "\r\n")));
    }
    gives_the_clean_result(&scratch, "m");
    for name in ["m/mod.jsonc", "m/metadata.yaml"] {
        scratch.write(name, utf16(scratch.read(name).trim_start_matches('\u{feff}')));
    }
    gives_the_clean_result(&scratch, "m");
    scratch.write("m/entry.lua", utf16("print(1)"));
    scratch.run(&["run", "m"]).exits(1).shows("saved as UTF-16");
}

#[test]
fn loose_manifests_and_other_letter_case_change_nothing() {
    let scratch = bundled();
    scratch.edit(
        "m/mod.jsonc",
        "\"links\": {},",
        "/* block */ \"links\": {\"a\": \"https://example.com\",}, // line",
    );
    scratch.edit("m/metadata.yaml", "Max: 5.0", "max: \"5\"");
    scratch.edit("m/metadata.yaml", "Type: number", "Type: Number");
    std::fs::rename(scratch.path("m/entry.lua"), scratch.path("m/Entry.LUA")).unwrap();
    std::fs::rename(scratch.path("m/mod.jsonc"), scratch.path("m/Mod.jsonc")).unwrap();
    gives_the_clean_result(&scratch, "m");
}

#[test]
fn native_mods_are_passed_over_and_a_nested_folder_is_named() {
    let scratch = bundled();
    scratch.write("luajit-support/entry.elf", "");
    scratch.write("compiled/entry.elf", "");
    gives_the_clean_result(&scratch, ".");
    scratch.run(&["run", "compiled"]).refuses("only native mods");
    scratch.write("extra-1.0/extra/entry.lua", "print('deep')");
    scratch.run(&["run"]).exits(0).shows("extra | deep").shows("one folder too deep");
}

#[test]
fn a_bad_manifest_has_a_line_and_column_and_only_jsonc_skips_the_mod() {
    for (name, text, place, loads) in [
        ("m/mod.jsonc", "{\"id\": \"m\"}\n  \"tail\": 1}", "line 2, column 3", false),
        ("m/mod.jsonc", "{\n'id': 1}", "line 2, column 1", false),
        ("m/mod.jsonc", "{\n\"dependencies\": []}", "line 2", false),
        (
            "m/metadata.yaml",
            "Parameters:\n  - Name: a\n    Type: number\n    Type: boolean\n",
            "line 4, column 5",
            true,
        ),
    ] {
        let ran = Scratch::with(&[("m/entry.lua", "print('ran')"), (name, text)])
            .json(&["run"])
            .exits(1)
            .shows("bad-manifest")
            .shows(place);
        assert_eq!(ran.records("print").len(), usize::from(loads));
    }
    let typos = "{\"Dependencies\": {},\n\"incompatibilities\": {\"x\": \">=1.0.0 garbage\"}}";
    assert_eq!(
        Scratch::with(&[("m/entry.lua", ""), ("m/mod.jsonc", typos)]).json(&["run"]).problems(),
        ["bad-manifest@1", "bad-manifest@2"]
    );
}

fn zip(scratch: &Scratch, entries: impl IntoIterator<Item = (String, Vec<u8>)>) {
    let mut zip = zip::ZipWriter::new(std::fs::File::create(scratch.path("release.zip")).unwrap());
    for (name, bytes) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_zip_runs_directly_however_it_was_made() {
    let scratch = bundled();
    for prefix in ["", "m/", "outer\\m\\"] {
        zip(
            &scratch,
            ["entry.lua", "mod.jsonc", "metadata.yaml"]
                .map(|name| (format!("{prefix}{name}"), scratch.read(&format!("m/{name}")).into())),
        );
        gives_the_clean_result(&scratch, "release.zip");
    }
}

#[test]
fn a_zip_past_a_limit_is_refused() {
    let scratch = Scratch::with(&[("release.zip", "not a zip")]);
    let refuses = |cause| scratch.run(&["run", "release.zip"]).refuses(cause);
    refuses("readable zip");
    for name in ["../entry.lua", "/entry.lua", "C:\\entry.lua"] {
        zip(&scratch, [(name.to_owned(), Vec::new())]);
        refuses("leads outside");
    }
    zip(&scratch, [("m/entry.lua".to_owned(), vec![b' '; 17 << 20])]);
    refuses("limit of 16 MiB");
    zip(&scratch, (0..5_001).map(|index| (index.to_string(), Vec::new())));
    refuses("5001 entries");
}

#[test]
fn a_file_with_a_near_name_or_pasted_spaces_is_named() {
    for (name, text, help) in [
        ("m/mod.json", "{}", "rename it to mod.jsonc"),
        ("m/Metadata.yaml.txt", "ID: m", "rename it to metadata.yaml"),
        ("m/expand_prefabs.yml", "", "the ending .yaml"),
        ("m/entry.lua", "local\u{a0}x = 5 print(x)", "no-break"),
        ("m/entry.lua", "print(\u{201c}hi\u{201d})", "curly quotes"),
        ("m/entry.lua", "print(\u{2018}hi\u{2019})", "curly quotes"),
        ("m/entry.lua", "local a, b = 2, 1 print(a\u{2013}b)", "U+2013"),
    ] {
        let ran = Scratch::with(&[("m/entry.lua", ""), (name, text)]).run(&["check", "--deny-warnings"]);
        ran.exits(1).shows(help);
    }
}

#[test]
fn a_name_outside_ascii_runs_and_says_why_it_isnt_read() {
    let ran = Scratch::of_mod("local gr\u{f6}\u{df}e = 5 print(gr\u{f6}\u{df}e)")
        .run(&["check", "--deny-warnings"]);
    ran.exits(0).shows("a name has the letter \u{f6}");
}
