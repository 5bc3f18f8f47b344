//! The Rust side of one Lua state, which every native can see.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::call_errors::CallErrors;
use super::callbacks::Callbacks;
use super::chunks::Chunks;
pub(super) use super::chunks::Place;
use super::functions::Functions;
use super::game_cost::GameCost;
use super::meter::STEP;
use super::meter::{Cause, Meter};
use super::raw::{Frame, Ref};
use super::wrappers::{Handles, Metatables};
use super::{Exit, Label, Sandbox, SharedState, Stack};
use crate::base::random::Stream;
use crate::package::{Files, Package};
use crate::world::Owner;
use crate::{Code, Finding, Game};

pub const PRELUDE_NAME: &str = "=[towerhost]";
/// How far out a search for the mod's own frames goes.
const DEEPEST_SEARCH: usize = 64;
const MOST_JUDGED: usize = 2_000;

pub enum Role {
    Mod {
        package: Package,
        owner: Owner,
    },
    /// A scenario, a spec file or the console. `require` looks in these folders.
    Script {
        folders: Vec<Arc<Files>>,
    },
}

/// Places from the innermost call outward, each with its function's name.
pub type Trace = Vec<(Place, Option<String>)>;

/// What was judged: where, under which code, and about what.
type Question = (Option<Place>, Code, Vec<u8>);

/// The functions and tables that the prelude hands back.
pub struct Prelude {
    pub on_error: Ref,
    pub print_any: Ref,
    pub require: Ref,
    pub call_on_module: Ref,
    pub collectgarbage: Ref,
    pub lent: Ref,
    pub borrowed: Ref,
}

pub struct SandboxState {
    pub shared: Rc<SharedState>,
    pub role: Role,
    pub meter: Meter,
    pub mod_id: Option<Arc<str>>,
    pub random: RefCell<Stream>,
    pub metatables: Metatables,
    /// It was made in a running game, as by F11.
    pub(super) has_missed_the_start: bool,
    pub(super) sandbox: Weak<Sandbox>,
    pub(super) prelude: OnceCell<Prelude>,
    /// The functions of `inspect.lua`, if the host has a debugger.
    pub(super) inspector: OnceCell<Ref>,
    /// The hook or callback under way.
    pub(super) label: RefCell<Label>,
    pub(super) printed: Cell<usize>,
    pub(super) unfinished_line: RefCell<Vec<u8>>,
    pub(super) bridge_calls: Cell<u64>,
    /// Bytes that the mod has put in the world. During a call, add `held_bytes()` to get that.
    pub(super) held: Cell<isize>,
    pub(super) handles: RefCell<Handles>,
    pub(super) callbacks: RefCell<Callbacks>,
    pub(super) errors: RefCell<CallErrors>,
    pub(super) stopped_at: RefCell<Trace>,
    pub(super) functions: RefCell<Functions>,
    pub(super) game_cost: GameCost,
    pub(super) chunks: RefCell<Chunks>,
    judged: RefCell<FxHashSet<Question>>,
}

impl SandboxState {
    pub(super) fn new(shared: Rc<SharedState>, role: Role, sandbox: Weak<Sandbox>) -> Self {
        let (limits, pulse) = (shared.limits, shared.watchdog.pulse.clone());
        let is_observed = shared.debugging.is_some();
        let (mod_id, meter) = match &role {
            Role::Mod { package, .. } => {
                let step = if shared.profile.is_some() { 1 } else { STEP };
                (
                    Some(Arc::<str>::from(package.id.as_str())),
                    Meter::new(limits.memory, 100, step, is_observed || shared.lines.is_some(), pulse),
                )
            }
            Role::Script { .. } => (None, Meter::new(limits.script_memory, 10, STEP, is_observed, pulse)),
        };
        let has_missed_the_start = shared.world.borrow().roots.game_world.is_some();
        Self {
            has_missed_the_start,
            random: RefCell::new(Stream::new(shared.seed.get(), mod_id.as_deref().unwrap_or("/script"), 0)),
            shared,
            role,
            meter,
            mod_id,
            sandbox,
            metatables: Metatables::default(),
            prelude: OnceCell::new(),
            inspector: OnceCell::new(),
            label: RefCell::default(),
            printed: Cell::new(0),
            unfinished_line: RefCell::default(),
            bridge_calls: Cell::new(0),
            held: Cell::new(0),
            handles: RefCell::default(),
            callbacks: RefCell::default(),
            errors: RefCell::default(),
            stopped_at: RefCell::default(),
            functions: RefCell::default(),
            game_cost: GameCost::default(),
            chunks: RefCell::default(),
            judged: RefCell::default(),
        }
    }

    pub fn game(&self) -> Game {
        self.shared.world.borrow().game
    }

    pub fn package(&self) -> Option<&Package> {
        if let Role::Mod { package, .. } = &self.role { Some(package) } else { None }
    }

    pub fn owner(&self) -> Option<Owner> {
        if let Role::Mod { owner, .. } = self.role { Some(owner) } else { None }
    }

    pub fn sandbox(&self) -> Rc<Sandbox> {
        self.sandbox.upgrade().expect("a state is used only through its sandbox")
    }

    pub(super) fn prelude(&self) -> &Prelude {
        self.prelude.get().expect("the prelude runs first")
    }

    /// Starts the random stream over, as the host's seed and `salt` decide.
    pub fn reseed(&self, salt: u64) {
        self.random.replace(Stream::new(
            self.shared.seed.get(),
            self.mod_id.as_deref().unwrap_or("/script"),
            salt,
        ));
    }

    /// The innermost line of the state's own files that is running.
    pub fn here(&self, stack: &Stack) -> Option<Place> {
        (0..DEEPEST_SEARCH)
            .map_while(|level| stack.frame(level, false))
            .find_map(|frame| self.place_of(&frame))
    }

    pub(super) fn trace(&self, stack: &Stack) -> Trace {
        let frames = (0..DEEPEST_SEARCH).map_while(|level| stack.frame(level, true));
        let name = |frame: &Frame| frame.name.map(|name| String::from_utf8_lossy(name).into_owned());
        frames.filter_map(|frame| Some((self.place_of(&frame)?, name(&frame)))).collect()
    }

    pub(super) fn remember_where_stopped(&self, stack: &Stack) {
        if self.stopped_at.try_borrow().is_ok_and(|trace| trace.is_empty()) {
            self.stopped_at.replace(self.trace(stack));
        }
    }

    /// `file:line: ` of the Lua code that called a native, as Lua's own errors begin.
    pub(super) fn position(stack: &Stack) -> String {
        let caller = stack.frame(1, false).filter(|frame| frame.source != PRELUDE_NAME.as_bytes());
        caller
            .and_then(|frame| Some(format!("{}:{}: ", frame.short_source(), frame.line?)))
            .unwrap_or_default()
    }

    /// Says whose finding it is and in which hook, and where, unless it has a place already.
    pub(super) fn locate(&self, mut finding: Finding, place: Option<Place>) -> Finding {
        if let Some(place) = place.filter(|_| finding.file.is_none()) {
            let file = self.file_at(place);
            let line = file.line_of_write(place.line, finding.subject.rsplit('.').next().unwrap_or_default());
            finding = finding.at(&file.name, line);
        }
        finding.mod_id = self.mod_id.as_deref().map(Into::into);
        finding.hook =
            finding.hook.or_else(|| Some(self.label.borrow().to_string()).filter(|label| !label.is_empty()));
        finding
    }

    /// Adds the source line. `None` if a comment there allows the finding.
    pub(super) fn locate_unless_allowed(&self, finding: Finding) -> Option<Finding> {
        let loaded = self.loaded_files().into_iter().find(|file| Some(&file.name) == finding.file.as_ref());
        match (loaded, self.package()) {
            (Some(file), _) => file.locate_unless_allowed(finding),
            (None, Some(package)) => package.files.locate_unless_allowed(finding),
            (None, None) => Some(finding),
        }
    }

    pub fn report(&self, finding: Finding, place: Option<Place>) {
        self.meter.charge(2_000);
        if let Some(finding) = self.locate_unless_allowed(self.locate(finding, place)) {
            self.observe_finding(&finding, place);
            self.shared.report(finding);
        }
    }

    /// Reports what `judge` finds, but asks it only once for each place and subject: judging can be slow.
    pub(super) fn judge_once(
        &self,
        place: Option<Place>,
        code: Code,
        subject: &[u8],
        judge: impl FnOnce() -> Option<Finding>,
    ) {
        let mut judged = self.judged.borrow_mut();
        if judged.len() < MOST_JUDGED
            && judged.insert((place, code, subject[..subject.len().min(100)].to_vec()))
        {
            drop(judged);
            judge().into_iter().for_each(|finding| self.report(finding, place));
        }
    }

    /// Abandons the hook, as the game's sandbox does on a fault.
    pub fn fault(&self, finding: Finding, place: Option<Place>) -> Exit {
        let finding = self.locate(finding, place);
        self.observe_finding(&finding, place);
        self.meter.stop(Cause::Fault(Box::new(finding)));
        Exit::Failed
    }
}

impl Frame<'_> {
    pub(super) fn short_source(&self) -> String {
        match self.source {
            [b'@' | b'=', name @ ..] => String::from_utf8_lossy(name).into_owned(),
            text => {
                let start = String::from_utf8_lossy(&text[..text.len().min(40)]);
                format!("[string \"{}\"]", start.lines().next().unwrap_or_default())
            }
        }
    }
}

/// A Lua error with that message.
pub fn raise<T>(message: impl Into<Box<str>>) -> Result<T, Exit> {
    Err(Exit::Error(message.into()))
}

impl From<crate::Error> for Exit {
    fn from(error: crate::Error) -> Self {
        Self::Error(match &error {
            crate::Error::Script(finding) if let (Some(file), Some(line)) = (&finding.file, finding.line) => {
                format!("{file}:{line}: {}", finding.message).into()
            }
            other => other.to_string().into(),
        })
    }
}
