//! The first page of help: the commands, grouped by the author's question.

use std::fmt::Write;

const GROUPS: [(&str, &[&str]); 7] = [
    ("How do I start a mod?", &["new", "init"]),
    ("What can I call?", &["api", "lsp"]),
    ("Will it work in the game?", &["check", "diff", "test", "run", "calibrate"]),
    ("What does it do to a playthrough?", &["ui", "curve", "simulate", "config", "drops"]),
    ("Why is this number what it is?", &["watch", "dap"]),
    ("How do I get it into the game?", &["install", "pack"]),
    ("Other", &["completions"]),
];

const BEGIN: &str = "New here? Start a mod, and open it in the browser:
  towerhost new my-mod
  towerhost ui my-mod";

const END: &str = "`towerhost COMMAND --help` lists a command's flags, with an example. `towerhost --version` gives the version.
Exit status: 0 fine; 1 an error finding or a failed scenario or test; 2 wrong usage or nothing to load.";

pub fn grouped(command: clap::Command) -> clap::Command {
    let (heading, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut page = format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{BEGIN}\n");
    for (question, names) in GROUPS {
        _ = writeln!(page, "\n{heading}{question}{heading:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(clap::Command::get_about);
            _ = writeln!(
                page,
                "  {literal}{name:12}{literal:#} {}",
                about.expect("each command has a summary")
            );
        }
    }
    command.help_template(format!("{page}\n{END}"))
}

#[test]
fn each_command_is_in_a_group() {
    let command = <super::Cli as clap::CommandFactory>::command();
    let mut shown: Vec<_> =
        command.get_subcommands().filter(|it| !it.is_hide_set()).map(|it| it.get_name()).collect();
    shown.retain(|name| !GROUPS.iter().any(|(_, names)| names.contains(name)));
    assert_eq!(shown, [""; 0]);
}
