//! Runs what the README and the manual show.
//!
//! A page's blocks run in order in one scratch folder that has the bundled mods. In a `console` block, a line that
//! starts with `$ towerhost` is run, and the lines after it must be in its output. A `lua` or `yaml` block whose
//! first line is a comment with a file's name is saved as that file.

use std::io::Write;
use std::process::Stdio;

use crate::support::{Scratch, project};
use crate::watch::Watch;

fn run_console(scratch: &Scratch, block: &str) -> usize {
    let commands: Vec<&str> = block.split("$ towerhost ").skip(1).collect();
    for shown in &commands {
        let (command, expected) = shown.split_once('\n').unwrap();
        let words = shlex::split(command).unwrap();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if words.contains(&"--watch") {
            Watch::spawn(scratch, &words).next("summary");
            continue;
        }
        let mut child = scratch.command(&words).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let typed: String =
            expected.lines().filter_map(|line| Some(line.strip_prefix("> ")?.to_owned() + "\n")).collect();
        // Only `watch` reads this, and another command may have ended by now.
        _ = writeln!(child.stdin.take().unwrap(), "{typed}game.quit()");
        let output = child.wait_with_output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap().replace('\\', "/");
        assert_eq!(output.status.success(), !expected.contains("error["), "towerhost {command}\n{printed}");
        for line in expected.lines().filter(|line| line.trim() != "..." && !line.starts_with("> ")) {
            assert!(
                printed.contains(line.trim_end()),
                "towerhost {command}\ndoesn't print `{line}` in:\n{printed}"
            );
        }
    }
    commands.len()
}

#[test]
fn the_commands_and_examples_work() {
    let mut commands = 0;
    for page in
        project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")])
    {
        let (text, scratch) = (std::fs::read_to_string(&page).unwrap(), Scratch::with(&[]));
        scratch.copy(&project("mods"), "mods");
        for (language, block) in
            text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
        {
            let file = block
                .split_whitespace()
                .nth(1)
                .filter(|name| block.starts_with(['-', '#']) && name.ends_with(&format!(".{language}")));
            match (language, file) {
                ("console", _) => commands += run_console(&scratch, block),
                ("lua" | "yaml", Some(name)) => scratch.write(name, block),
                // The examples of findings.md are fixtures, which their own test runs.
                ("lua", None) => assert!(
                    page.ends_with("findings.md"),
                    "{} has a Lua example that nothing runs:\n{block}",
                    page.display()
                ),
                _ => {}
            }
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}
