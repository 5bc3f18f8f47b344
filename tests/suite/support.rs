//! Scratch mods, and two ways to run them: in this process, and through the command.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use towerhost::{Builder, Finding, Game, Host, Limits, Severity};

pub const V0_10_0: &str = "0.10.0";
pub const V0_10_11: &str = "0.10.11";
pub const V0_13_4: &str = "0.13.4";

pub const BLOCK_START: &str = "-- ===== MOD CONFIGURATION START =====";
pub const BLOCK_END: &str = "-- ===== MOD CONFIGURATION END =====";

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        // The space and the accent are on purpose.
        let scratch = Self(tempfile::Builder::new().prefix("tower h\u{f4}te").tempdir().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    /// A mod in the folder `m`.
    pub fn of_mod(entry: &str) -> Self {
        Self::with(&[("m/entry.lua", entry)])
    }

    /// A copy of one of the project's mods, in the folder `m`.
    pub fn of_bundled(name: &str) -> Self {
        let scratch = Self::with(&[]);
        scratch.copy(&project("mods").join(name), "m");
        scratch
    }

    pub fn copy(&self, from: &Path, to: &str) {
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            let to = format!("{to}/{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                self.copy(&entry.path(), &to)
            } else {
                self.write(&to, std::fs::read(entry.path()).unwrap())
            }
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} has no `{from}`");
        self.write(name, self.read(name).replace(from, to));
    }

    pub fn load(&self, builder: Builder) -> Host {
        builder.load([self.0.path()]).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_towerhost"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("XDG_DATA_HOME", self.path(".data"))
            .env("APPDATA", self.path(".data"));
        ["CI", "GITHUB_ACTIONS", "RUST_LOG", "CLICOLOR_FORCE", "NO_COLOR"]
            .iter()
            .fold(&mut command, Command::env_remove);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    pub fn json(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(arguments).args(["--format", "json"]))
    }
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
        Self {
            status: output.status.code().expect("no signal ended it"),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn shows(self, text: &str) -> Self {
        assert!(
            self.out.replace('\\', "/").contains(&text.replace('\\', "/")),
            "no `{text}` in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn hides(self, text: &str) -> Self {
        assert!(!self.out.contains(text), "`{text}` is in:\n{}", self.out);
        self
    }

    /// Exit status 2, with one line that holds `cause`.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        assert!(
            self.status == 2 && self.err.lines().count() == 1 && self.err.contains(cause),
            "expected `{cause}`: {self:#?}"
        );
    }

    pub fn records(&self, kind: &str) -> Vec<Json> {
        self.out
            .lines()
            .map(|line| serde_json::from_str::<Json>(line).expect(line))
            .filter(|record| record["type"] == kind)
            .collect()
    }

    pub fn column(&self, kind: &str, field: &str) -> Vec<String> {
        self.records(kind)
            .iter()
            .map(|record| record[field].as_str().map_or_else(|| record[field].to_string(), Into::into))
            .collect()
    }

    /// Each error and warning as `code@line`, of a command that ran to its end.
    #[track_caller]
    pub fn problems(&self) -> Vec<String> {
        assert!(matches!(self.status, 0 | 1) && self.records("summary").len() == 1, "{self:#?}");
        let serious = self.records("finding").into_iter().filter(|finding| finding["severity"] != "note");
        serious.map(|finding| format!("{}@{}", finding["code"].as_str().unwrap(), finding["line"])).collect()
    }
}

/// What a mod printed and was told.
pub struct Played {
    pub logs: Vec<String>,
    pub findings: Vec<Finding>,
}

/// Loads one mod under a game version, and runs a scenario that must succeed.
#[track_caller]
pub fn play(game: &str, entry: &str, scenario: &str) -> Played {
    play_in(&Scratch::of_mod(entry), game, scenario)
}

#[track_caller]
pub fn play_in(scratch: &Scratch, game: &str, scenario: &str) -> Played {
    // A busy machine mustn't decide which limit ends a hook.
    let limits = Limits { time: std::time::Duration::from_secs(600), ..Limits::default() };
    let host = scratch.load(Host::builder().game(Game::named(game).unwrap()).limits(limits));
    if let Err(error) = host.run_scenario("scenario", scenario) {
        panic!("{error:#?}\n{:#?}\n{:#?}", host.logs(), host.findings());
    }
    Played { logs: host.logs(), findings: host.findings() }
}

/// Runs `body` in `on_user_spawned`, with `user` and `world` in scope. Its first line is line 1.
#[track_caller]
pub fn in_hook(game: &str, body: &str) -> Played {
    let entry = format!("function on_user_spawned(user) local world = ModApiV1.get_game_world() {body}\nend");
    play(game, &entry, "game.spawn_user{floor = 5, daily_rate = 400}")
}

impl Played {
    /// Tabs in the log are compared as spaces.
    #[track_caller]
    pub fn prints(self, expected: &[&str]) -> Self {
        assert_eq!(
            self.logs.iter().map(|line| line.replace('\t', " ")).collect::<Vec<_>>(),
            expected,
            "{:#?}",
            self.findings
        );
        self
    }

    /// The codes of all errors and warnings, in order.
    #[track_caller]
    pub fn warns(self, expected: &[&str]) -> Self {
        let serious = self.findings.iter().filter(|finding| finding.severity > Severity::Note);
        assert_eq!(
            serious.map(|finding| finding.code.name()).collect::<Vec<_>>(),
            expected,
            "{:#?}",
            self.findings
        );
        self
    }

    #[track_caller]
    pub fn notes(self, expected: &[&str]) -> Self {
        let notes = self.findings.iter().filter(|finding| finding.severity == Severity::Note);
        assert_eq!(
            notes.map(|finding| finding.code.name()).collect::<Vec<_>>(),
            expected,
            "{:#?}",
            self.findings
        );
        self
    }

    /// Some finding's message or help holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let holds = |finding: &Finding| {
            finding.message.contains(text) || finding.help.as_ref().is_some_and(|help| help.contains(text))
        };
        assert!(self.findings.iter().any(holds), "no `{text}` in {:#?}", self.findings);
        self
    }
}

/// Runs Lua tests through `towerhost test` against a mod, and expects all to pass.
#[track_caller]
pub fn spec(scratch: &Scratch, source: &str) {
    scratch.write("m/spec/the_spec.lua", source);
    scratch.run(&["test", "m/spec/the_spec.lua"]).exits(0).shows("0 failed, 0 skipped");
}
