//! The command line: a file for each subcommand, which parses, calls, and picks a reporter.

mod api;
mod calibrate;
mod check;
mod config;
mod curve;
mod dap;
mod diff;
mod drops;
mod init;
mod install;
mod lsp;
mod new;
mod options;
mod overview;
mod pack;
mod ranges;
mod rerun;
mod run;
mod simulate;
mod solve;
mod test;
mod ui;
mod watch;
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::Result;
use crate::frontends::report::out;

/// Deep enough for the default limit on nested calls many times over; the main thread has 1 MiB on Windows.
const STACK: usize = 64 << 20;

/// Run, test and hot-reload Lua mods of Tower Networking Inc without the game
#[derive(Parser)]
#[command(name = "towerhost", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Load mods and play a scenario, or a sample tower
    #[command(
        after_help = "Example:\n  towerhost run my-mod -e \"print(game.spawn_user{floor = 5, daily_rate = 400}.daily_rate)\""
    )]
    Run(run::Run),
    /// Keep a world alive with a Lua console, and reload mods as they are saved
    #[command(after_help = "Example:\n  towerhost watch my-mod --scenario tower.lua")]
    Watch(watch::Watch),
    /// List what would go wrong in the game
    #[command(after_help = "Example:\n  towerhost check my-mod --game 0.13.4")]
    Check(check::Check),
    /// Tell what a change to a mod does to the game
    #[command(
        after_help = "Examples:\n  towerhost diff my-mod --against HEAD\n  towerhost diff old.zip my-mod --html diff.html"
    )]
    Diff(diff::Diff),
    /// Run each mod's spec/**/*_spec.lua
    #[command(after_help = "Example:\n  towerhost test my-mod --coverage")]
    Test(test::Test),
    /// Tabulate and plot a reward curve
    #[command(
        after_help = "Examples:\n  towerhost curve my-mod --compare factor=1,2,3 --html curve.html\n  towerhost curve --expr \"1 + floor ^ 0.5\""
    )]
    Curve(curve::Curve),
    /// Show or edit a mod's configuration block
    #[command(after_help = "Example:\n  towerhost config my-mod factor=1.5")]
    Config(config::Config),
    /// Start a mod, with manifests, a configuration block, a spec and editor types
    #[command(after_help = "Example:\n  towerhost new my-mod")]
    New(new::New),
    /// Make a mod's release zip
    #[command(after_help = "Example:\n  towerhost pack my-mod --out my-mod.zip")]
    Pack(pack::Pack),
    /// Tabulate the party rewards of an EWP rule file
    #[command(
        after_help = "Example:\n  towerhost drops expand_prefabs.yaml --prefab Troll --levels 1..5 --players 1..3"
    )]
    Drops(drops::Drops),
    /// Play many towers for many days, with the mods and without
    #[command(after_help = "Example:\n  towerhost simulate my-mod --days 60 --html balance.html")]
    Simulate(simulate::Simulate),
    /// Look up a class, a member or a hook of the game
    #[command(after_help = "Example:\n  towerhost api User.daily_rate")]
    Api(api::Api),
    /// Add editor types, settings and a first spec to a mod
    #[command(after_help = "Example:\n  towerhost init my-mod")]
    Init(init::Init),
    /// Tune mods by eye, on a page in the browser
    #[command(after_help = "Example:\n  towerhost ui my-mod")]
    Ui(ui::Ui),
    /// Put a mod into the game's mods folder
    #[command(after_help = "Example:\n  towerhost install my-mod")]
    Install(install::Install),
    /// Compare this host with the real game
    #[command(after_help = "Example:\n  towerhost calibrate --probe probe")]
    Calibrate(calibrate::Calibrate),
    /// Serve an editor, as a language server
    Lsp(lsp::Lsp),
    /// Serve an editor, as a debug adapter
    Dap(dap::Dap),
    /// Print a shell's completion script
    #[command(
        after_help = "Example, as a line of your PowerShell profile:\n  towerhost completions powershell | Out-String | Invoke-Expression"
    )]
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Worker { name: String },
}

impl Command {
    /// Returns whether it found something that fails the run.
    fn execute(self) -> Result<bool> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Watch(command) => command.execute(),
            Self::Check(command) => command.execute(),
            Self::Diff(command) => command.execute(),
            Self::Test(command) => command.execute(),
            Self::Curve(command) => command.execute(),
            Self::Config(command) => command.execute(),
            Self::New(command) => command.execute(),
            Self::Pack(command) => command.execute(),
            Self::Drops(command) => command.execute(),
            Self::Simulate(command) => command.execute(),
            Self::Api(command) => command.execute(),
            Self::Init(command) => command.execute(),
            Self::Ui(command) => command.execute(),
            Self::Install(command) => command.execute(),
            Self::Calibrate(command) => command.execute(),
            Self::Lsp(command) => command.execute(),
            Self::Dap(command) => command.execute(),
            Self::Worker { name } => worker::execute(&name),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "towerhost", &mut script);
                out::line(String::from_utf8_lossy(&script).trim_end());
                Ok(false)
            }
        }
    }
}

/// Runs the command that the process's arguments name.
#[must_use]
pub fn main() -> ExitCode {
    let from_explorer = ui::arguments_from_explorer();
    let has_own_window = from_explorer.is_some();
    if options::is_on_github() {
        out::guard_against_workflow_commands();
    }
    crate::commands::worker::note_program();
    let arguments = overview::grouped(Cli::command())
        .try_get_matches_from(from_explorer.unwrap_or_else(|| std::env::args_os().collect()));
    let command = match arguments.and_then(|arguments| Cli::from_arg_matches(&arguments)) {
        Ok(cli) => cli.command,
        // A usage error quotes what was typed.
        Err(error) if error.use_stderr() => return out::usage_error(&error.render().ansi().to_string()),
        Err(help) => help.exit(),
    };
    if std::env::var_os("RUST_LOG").is_some() {
        let filter = tracing_subscriber::EnvFilter::from_default_env();
        tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_ansi(false)
            .with_writer(std::io::stderr)
            .init();
    }

    let work = move || {
        let result = command.execute();
        out::flush();
        let status = result.map_or_else(|error| report_error(&error), u8::from);
        if has_own_window {
            ui::wait_until_read();
        }
        out::exit(status)
    };
    _ = std::thread::Builder::new().stack_size(STACK).spawn(work).map(std::thread::JoinHandle::join);
    // Only a panic gets here, and it has said what happened.
    ExitCode::from(101)
}

fn report_error(error: &crate::Error) -> u8 {
    out::problem(&error.to_string());
    2
}
