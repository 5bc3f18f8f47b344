//! Each finding code has a wrong mod that gets it and a right one that gets nothing, and the manual shows both.

use crate::support::{Ran, Scratch, project};

#[test]
fn each_code_has_a_wrong_and_a_right_fixture_and_an_entry() {
    let manual = std::fs::read_to_string(project("docs/findings.md")).unwrap();
    let codes: Vec<&str> = manual.lines().filter_map(|line| line.strip_prefix("### ")).collect();
    let declared = std::fs::read_to_string(project("src/base/finding/mod.rs")).unwrap();
    let declared = declared
        .lines()
        .filter(|line| line.ends_with(';'))
        .filter_map(|line| line.split_once(" = \"")?.1.split_once("\", "))
        .map(|(code, _)| code);
    let missing: Vec<_> = declared.filter(|code| !codes.contains(code)).collect();
    assert!(
        missing.is_empty(),
        "{missing:?} need a `###` entry in docs/findings.md, and tests/fixtures/findings/CODE"
    );

    for code in codes {
        let folder = project("tests/fixtures/findings").join(code);
        let check = |side: &str| {
            Scratch::with(&[]).json(&[
                "check",
                folder.join(side).to_str().unwrap(),
                "--game",
                "0.10.11",
                "--max-instructions",
                "1000000",
            ])
        };
        let play = |side: &str| {
            let scenario = folder.join("scenario.lua");
            match scenario.exists() {
                true => Scratch::with(&[]).json(&[
                    "run",
                    folder.join(side).to_str().unwrap(),
                    "--scenario",
                    scenario.to_str().unwrap(),
                ]),
                false => check(side),
            }
        };
        let (wrong, right) = (play("wrong"), play("right"));
        assert!(
            wrong
                .records("finding")
                .iter()
                .any(|finding| finding["code"] == code && finding["help"].is_string()),
            "{code}: {}",
            wrong.out
        );
        assert!(
            right.problems().is_empty() && !right.column("finding", "code").contains(&code.to_owned()),
            "{code}: {}",
            right.out
        );

        let entry = manual.split("### ").find(|entry| entry.starts_with(&format!("{code}\n"))).unwrap();
        let (shown_wrong, shown_right) =
            entry.split_once(" wrong\n").and_then(|(_, rest)| rest.split_once(" right\n")).expect(code);
        for (side, shown) in [("wrong", shown_wrong), ("right", shown_right)] {
            let example = shown.lines().take_while(|line| !line.is_empty() && !line.starts_with("```"));
            example.for_each(|line| {
                assert!(
                    all_text(&folder.join(side)).contains(line.trim()),
                    "{code}: the {side} fixture lacks `{line}`"
                )
            });
        }
    }
}

fn all_text(path: &std::path::Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| all_text(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

/// `SNAPSHOTS=overwrite cargo test golden` writes the files anew. Without that, a missing file fails.
#[test]
fn each_wrong_fixture_gives_the_text_of_its_golden_file() {
    for folder in project("tests/fixtures/findings").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let scratch = Scratch::with(&[]);
        scratch.copy(&folder, ".");
        let arguments: &[&str] = match folder.join("scenario.lua").exists() {
            true => &["run", "wrong", "--scenario", "scenario.lua"],
            false => &["check", "wrong", "--game", "0.10.11", "--max-instructions", "1000000"],
        };
        let golden = snapbox::Data::read_from(&folder.join("golden.txt"), None).raw();
        snapbox::assert_data_eq!(findings_in(&scratch.run(arguments)), golden);
    }
}

fn findings_in(ran: &Ran) -> String {
    let is_finding =
        |text: &&str| ["error[", "warning[", "note["].iter().any(|start| text.starts_with(start));
    let text = ran.out.replace("wrong\\", "wrong/");
    text.split("\n\n").filter(is_finding).collect::<Vec<_>>().join("\n\n") + "\n"
}
