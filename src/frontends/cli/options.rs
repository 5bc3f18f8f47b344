//! The flags that several subcommands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::base::error::refuse;
use crate::commands::live;
use crate::frontends::report::{Format, Report, Tally, out};
use crate::game::content::Content;
use crate::host::{Monitor, Setup};
use crate::package::Sources;
use crate::package::settings::Override;
use crate::world::Assumption;
use crate::{Finding, Game, Limits, Result};

#[derive(Args)]
pub struct Mods {
    /// A mod folder, a folder of them, or a release zip [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Load the mods in the game's own folder, as with --as-game
    #[arg(long)]
    pub installed: bool,
}

/// Where programs keep a user's data on this system.
pub fn data_folder() -> Option<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    match std::env::consts::OS {
        "windows" => variable("APPDATA"),
        "macos" => Some(std::env::home_dir()?.join("Library/Application Support")),
        _ => variable("XDG_DATA_HOME").or_else(|| Some(std::env::home_dir()?.join(".local/share"))),
    }
}

/// Where the game looks for mods.
pub fn mods_folder() -> Result<PathBuf> {
    let Some(data) = data_folder() else {
        refuse!("this user has no data folder; give the mods folder's path")
    };
    let godot = if cfg!(any(windows, target_os = "macos")) { "Godot" } else { "godot" };
    let game_in = |data: PathBuf| {
        [godot, "app_userdata", "Tower Networking Inc"].iter().fold(data, |path, part| path.join(part))
    };
    let in_flatpak =
        std::env::home_dir().map(|home| game_in(home.join(".var/app/com.valvesoftware.Steam/.local/share")));
    let usual = game_in(data);
    Ok(in_flatpak.filter(|it| it.is_dir() && !usual.is_dir()).unwrap_or(usual).join("mods"))
}

impl Mods {
    /// False where the default, the current folder, would be used.
    pub fn is_given(&self) -> bool {
        self.installed || !self.paths.is_empty()
    }

    pub fn sources(&self) -> Result<Sources> {
        self.paths().map(Sources::on_disk)
    }

    pub fn paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = self.paths.clone();
        if self.installed {
            let folder = mods_folder()?;
            if !folder.is_dir() {
                refuse!(
                    "--installed: the game's mods folder isn't at {}; start the game once, or give the mods' path",
                    folder.display()
                );
            }
            paths.push(folder);
        }
        if paths.is_empty() {
            paths.push(".".into());
        }
        paths
            .iter()
            .flat_map(|path| crate::package::overlooked(path))
            .for_each(|skipped| out::warn(&skipped));
        Ok(paths)
    }
}

/// Refuses a source's name, so that `--svg entry.lua`, with the output's name forgotten, overwrites nothing.
pub fn output_file(text: &str) -> Result<PathBuf, &'static str> {
    let is_source = ["lua", "jsonc", "yaml"].iter().any(|ending| crate::package::has_ending(text, ending));
    if is_source {
        Err("that is the name of a mod's source; give the output another ending")
    } else {
        Ok(text.into())
    }
}

#[derive(Args)]
#[command(next_help_heading = "The simulated game")]
pub struct Simulation {
    /// 0.10.0, 0.10.11, 0.12.7 or 0.13.4 [default: the newest that the most mods accept]
    #[arg(long, value_name = "VERSION")]
    game: Option<String>,
    /// Read the game's API from the modding kit's lua-typing folder
    #[arg(long, value_name = "DIR")]
    typings: Option<PathBuf>,
    /// The seed of every random stream
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// `real` has the game's own merchants, proposals and floors, and `sample` a few made-up ones
    #[arg(long, value_name = "real|sample", default_value = "real")]
    world: Content,
    /// Override a value of the configuration block for this run
    #[arg(long, value_name = "[MOD.]KEY=VALUE")]
    set: Vec<Override>,
    /// Pin one of the model's guesses, such as power_price, which each tower otherwise draws from a range
    #[arg(long, value_name = "NAME=VALUE")]
    assume: Vec<Assumption>,
    /// Leave out the towerhost.* modules, as the real game does
    #[arg(long)]
    as_game: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

const DEFAULT: Limits = Limits::DEFAULT;

fn at_least_one() -> clap::builder::RangedU64ValueParser<u64> {
    clap::value_parser!(u64).range(1..=1 << 40)
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
struct LimitFlags {
    /// Lua instructions for one hook call
    #[arg(long, value_name = "N", value_parser = at_least_one(), default_value_t = DEFAULT.instructions)]
    max_instructions: u64,
    /// Memory for one mod
    #[arg(long, value_name = "MIB", value_parser = at_least_one(), default_value_t = (DEFAULT.memory >> 20) as u64)]
    max_memory: u64,
    /// Native stack for calls nested through gsub, sort or coroutines
    #[arg(long, value_name = "KIB", value_parser = at_least_one(), default_value_t = (DEFAULT.nesting >> 10) as u64)]
    max_nesting: u64,
    /// What one hook call may print
    #[arg(long, value_name = "KIB", value_parser = at_least_one(), default_value_t = (DEFAULT.output >> 10) as u64)]
    max_output: u64,
    /// Live objects that one mod may have created
    #[arg(long, value_name = "N", default_value_t = DEFAULT.objects)]
    max_objects: usize,
    /// Wall-clock time for one hook call
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "10")]
    max_seconds: Duration,
    /// Lua instructions for a scenario, a test or a console line
    #[arg(long, value_name = "N", value_parser = at_least_one(), default_value_t = DEFAULT.script_instructions)]
    max_script_instructions: u64,
    /// Memory for a scenario, a spec file or the console
    #[arg(long, value_name = "MIB", value_parser = at_least_one(), default_value_t = (DEFAULT.script_memory >> 20) as u64)]
    max_script_memory: u64,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.1..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds, 0.1 or more")
}

/// What `--game` and `--typings` ask for, if either is given.
pub fn chosen_game(version: Option<&str>, typings: Option<&std::path::Path>) -> Result<Option<Game>> {
    match typings {
        Some(folder) => Game::from_typings(folder, version).map(Some),
        None => version.map(Game::named).transpose(),
    }
}

impl Simulation {
    /// Whether `--game all` was given. It is taken away, since it names no version for [`setup`](Self::setup).
    pub fn take_all_games(&mut self) -> Result<bool> {
        let is_all = self.game.take_if(|game| game.trim().eq_ignore_ascii_case("all")).is_some();
        if is_all && self.typings.is_some() {
            refuse!("--typings describes one version, so it can't go with --game all");
        }
        Ok(is_all)
    }

    /// Installed mods are judged as the game would judge them.
    pub fn setup_for(&self, mods: &Mods) -> Result<Setup> {
        Ok(Setup { as_game: self.as_game || mods.installed, ..self.setup()? })
    }

    pub fn setup(&self) -> Result<Setup> {
        let game = chosen_game(self.game.as_deref(), self.typings.as_deref())?;
        let (flags, bytes) =
            (&self.limits, |size: u64| usize::try_from(size).unwrap_or(usize::MAX).min(isize::MAX as usize));
        let limits = Limits {
            instructions: flags.max_instructions,
            memory: bytes(flags.max_memory << 20),
            nesting: bytes(flags.max_nesting << 10),
            output: bytes(flags.max_output << 10),
            objects: flags.max_objects,
            time: flags.max_seconds,
            script_instructions: flags.max_script_instructions,
            script_memory: bytes(flags.max_script_memory << 20),
        };
        Ok(Setup {
            game,
            seed: self.seed,
            world: self.world,
            limits,
            overrides: self.set.clone(),
            as_game: self.as_game,
            assumptions: self.assume.clone(),
        })
    }
}

/// A monitor that reports stuck Lua and exits, for a command that has no partial result to print.
pub fn exiting_when_stuck(report: Report) -> Monitor {
    Monitor::on_stuck(move |stuck| {
        print_stuck(&stuck.finding, report);
        out::exit(1)
    })
}

/// Ends the report of a run that got stuck.
pub fn print_stuck(finding: &Finding, report: Report) {
    let tally = Tally::of(vec![finding.clone()]);
    report.finding(finding);
    if report.is_json() {
        tally.print_summary(serde_json::Value::Null)
    } else {
        tally.print_counts(report, "")
    }
}

#[derive(Args)]
pub struct Output {
    /// [default: human]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
    /// Drop the mods' prints and changes
    #[arg(long, short)]
    pub quiet: bool,
}

impl Output {
    pub fn report(&self) -> Report {
        let format = self.format.unwrap_or(if is_on_github() { Format::Github } else { Format::Human });
        if format == Format::Github {
            out::guard_against_workflow_commands();
        }
        Report { format, deny_warnings: self.deny_warnings }
    }
}

pub fn is_on_github() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Script {
    /// A Lua file that drives the game
    #[arg(long, value_name = "FILE")]
    pub scenario: Option<PathBuf>,
    /// The same, given on the command line
    #[arg(short = 'e', long = "eval", value_name = "LUA", allow_hyphen_values = true)]
    inline: Option<String>,
}

impl Script {
    pub fn source(&self) -> Option<live::Script> {
        self.scenario.clone().map(live::Script::File).or(self.inline.clone().map(live::Script::Inline))
    }
}
