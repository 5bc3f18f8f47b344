//! A host that runs steps, and keeps what the mods did in each.

use std::cell::RefCell;
use std::rc::Rc;

use crate::game::api::Member;
use crate::host::driver::{Driver, Scenario};
use crate::host::{LineRecording, Recording};
use crate::host::{Monitor, Setup};
use crate::package::{Collection, settings};
use crate::{Change, Event, Finding, Game, Host, Result};

/// A print, a change or a call of a game method counts as this many instructions.
const COST_OF_ACTING: u64 = 50;

/// What has happened since the last [`Recorder::take`].
#[derive(Default)]
pub struct Heard {
    pub findings: Vec<Finding>,
    /// With the writes that left a value as it was.
    pub changes: Vec<Change>,
    pub prints: usize,
}

pub struct Recorder {
    pub host: Host,
    driver: Driver,
    heard: Rc<RefCell<Heard>>,
    /// The mods' instructions so far. Budgets count these and not time, so that a check always does the same.
    pub work: u64,
}

impl Recorder {
    pub fn new(
        mods: Collection,
        setup: &Setup,
        lines: Option<LineRecording>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let heard = Rc::<RefCell<Heard>>::default();
        let noted = heard.clone();
        let listener = move |event: &Event| match event {
            Event::Finding(finding) => noted.borrow_mut().findings.push(finding.clone()),
            Event::Change(change) => noted.borrow_mut().changes.push(change.clone()),
            Event::Print { .. } => noted.borrow_mut().prints += 1,
            _ => {}
        };
        let overrides = settings::relevant(&mods.packages, &setup.overrides);
        let setup = Setup { overrides, ..setup.clone() };
        let recording = Recording { lines, equal_writes: true, ..Recording::default() };
        let host = setup.builder(monitor).recording(recording).on_event(listener).start(mods, Vec::new())?;
        Ok(Self { driver: Driver::new(&host, Vec::new())?, host, heard, work: 0 })
    }

    /// False if the line fails, as when its button is gone. That is the playthrough's problem, not the mod's.
    pub fn run(&mut self, lua: &str) -> bool {
        self.counting(|this| this.driver.run(&Scenario::inline("step", lua).file, "the playthrough").is_ok())
    }

    /// As `game.press`, with no Lua to compile.
    pub fn press(&mut self, chord: &str) {
        self.counting(|this| _ = this.host.press(chord));
    }

    fn counting<R>(&mut self, work: impl FnOnce(&Self) -> R) -> R {
        let counts = |host: &Host| [host.instructions(), host.activity() * COST_OF_ACTING];
        let before = counts(&self.host);
        let result = work(self);
        // A restart and a reload begin the counts again.
        let spent = counts(&self.host)
            .into_iter()
            .zip(before)
            .map(|(now, then)| now.checked_sub(then).unwrap_or(now));
        self.work += spent.sum::<u64>();
        result
    }

    pub fn take(&self) -> Heard {
        self.heard.take()
    }
}

impl Change {
    /// `None` for what only looks like a write, such as a notification.
    pub(in crate::commands) fn field(&self, game: Game) -> Option<&'static Member> {
        game.class(self.target.class)?.field(&self.property)
    }

    /// Whether the property is the game's own, unlike the text of a label or the position of a panel.
    pub(in crate::commands) fn is_to_the_game(&self, game: Game) -> bool {
        self.field(game).is_some_and(|field| field.script)
    }

    pub(in crate::commands) fn is_from_same_line(&self, other: &Self) -> bool {
        (self.line, &self.file, &self.property) == (other.line, &other.file, &other.property)
    }

    pub(in crate::commands) fn place(&self) -> Option<Place> {
        Some(Place { file: self.file.clone()?, line: self.line? })
    }
}

/// A line of a mod.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl Place {
    pub fn of(&self, finding: Finding) -> Finding {
        finding.at(&self.file, self.line)
    }
}
