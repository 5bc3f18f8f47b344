//! The simulated game: objects in an arena, their tree, signals and clock. It never runs Lua. Hooks,
//! callbacks and findings are queued as [`Effect`]s, which the bridge carries out.
#![allow(clippy::unit_arg, reason = "a void method's `()` converts to nil, as it does in Godot")]

mod accessors;
mod arrays;
mod behaviours;
mod call;
mod children;
mod coerce;
mod cycles;
mod dictionaries;
mod entity;
mod exchange;
mod field_cache;
mod godot;
mod held_bytes;
mod lifecycle;
mod network;
mod parts;
mod properties;
mod signals;
mod tower;
mod tree;
mod variant;
mod vectors;

use std::collections::VecDeque;

pub use accessors::property_of;
pub use behaviours::Fidelity;
pub use call::CallStyle;
pub use cycles::Cycles;
use entity::Entities;
pub use entity::{Id, Owner};
pub use godot::input::Stroke;
pub use godot::screen::Control;
use godot::{focus::Keyboard, timers::Timers};
pub use held_bytes::held_bytes;
pub use network::{Assumption, Gear, Hop, Traffic};
pub use properties::Found;
pub use tower::building::FLOOR_EVERY;
pub use tower::economy::Ledger;
pub use tower::frames::FRAME;
use tower::{floors::Tower, frames::Clock, scene::Roots, ui::Screen};
pub use variant::{Array, Callable, Dictionary, Variant};

use crate::base::random::Stream;
use crate::game::api::{Hook, Member};
use crate::game::content::Content;
use crate::{Code, Finding, Game};

pub enum Effect {
    Hook(&'static Hook, Variant),
    /// A mod's function is due. `label` says what fired it.
    Callback {
        owner: Owner,
        slot: u32,
        arguments: Vec<Variant>,
        label: String,
    },
    /// The rest of an action, which must wait for the hooks and callbacks queued before it. See [`World::then`].
    Then(Box<dyn FnOnce(&mut World)>),
    /// A call that waited for the frame's end, and the mod state whose limits it counts against.
    Deferred(Option<Owner>, Box<dyn FnOnce(&mut World)>),
    /// A mod wrote a property, perhaps with the value that it had.
    Changed {
        object: Id,
        property: &'static str,
        from: Variant,
        to: Variant,
    },
    Log(String),
    /// A mistake of the acting mod's, or a gap in the simulation.
    Finding(Box<Finding>),
    /// Like `Finding`, and the game would abandon the hook.
    Fault(Box<Finding>),
    /// The mod was given nil where the game would give something: an error that follows isn't the mod's.
    UnmodelledNil(String),
    /// The mod read a property whose value is neither the game's, nor simulated, nor written by anyone.
    Placeholder(&'static Member),
}

struct RecordedCall {
    object: Id,
    method: &'static Member,
    arguments: Vec<Variant>,
    bytes: usize,
}

pub struct World {
    pub game: Game,
    content: Content,
    guesses: network::Guesses,
    touched: network::Touched,
    seed: u64,
    /// A number that no other `World` in this process has, so that a handle from another one is refused.
    pub epoch: u32,
    pub effects: Vec<Effect>,
    /// The mod state that is acting, if one is.
    pub actor: Option<Owner>,
    /// Whether a mod has `on_merchant_spawned`. If none has, the merchants wait for their first use.
    pub announces_merchants: bool,
    /// Steps taken on a mod's behalf, which the bridge charges to its budget.
    pub work: usize,
    /// How many of the game's own methods the mods have called.
    pub script_calls: u64,
    pub roots: Roots,
    pub clock: Clock,
    pub screen: Screen,
    pub keyboard: Keyboard,
    timers: Timers,
    walks: Vec<lifecycle::Walk>,
    tower: Tower,
    entities: Entities,
    fields: field_cache::FieldCache,
    parts: parts::Parts,
    /// How many live objects each mod state has created.
    created: Vec<(Owner, usize)>,
    /// The objects that have had connections.
    listened: rustc_hash::FxHashSet<Id>,
    calls: VecDeque<RecordedCall>,
    /// The sum of their `bytes`.
    recorded_bytes: usize,
    nested_calls: call::Nesting,
    random: Stream,
}

impl World {
    /// The engine before a game has begun: the tree's root, the mod loader, the UI and the console.
    pub fn new(game: Game, seed: u64, content: Content, assumptions: &[Assumption]) -> Self {
        static EPOCHS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(1);
        let mut world = Self {
            game,
            content,
            guesses: network::Guesses::draw(seed, assumptions),
            touched: network::Touched::default(),
            announces_merchants: false,
            seed,
            epoch: EPOCHS.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
            effects: Vec::new(),
            actor: None,

            work: 0,
            script_calls: 0,
            roots: Roots::default(),
            clock: Clock::default(),
            screen: Screen::default(),
            keyboard: Keyboard::default(),
            timers: Timers::default(),
            walks: Vec::new(),
            tower: Tower::new(game),
            entities: Entities::default(),
            fields: field_cache::FieldCache::default(),
            parts: parts::Parts::default(),
            created: Vec::new(),
            listened: rustc_hash::FxHashSet::default(),
            calls: VecDeque::new(),
            recorded_bytes: 0,
            nested_calls: call::Nesting::default(),
            // The slash keeps this stream's name apart from every mod id.
            random: Stream::new(seed, "/world", 0),
        };
        world.build_roots();
        world
    }

    /// Whether anything has ever been connected to a signal.
    pub fn has_listeners(&self) -> bool {
        !self.listened.is_empty()
    }

    fn report(&mut self, finding: Finding) {
        self.effects.push(Effect::Finding(Box::new(finding)));
    }

    fn fault(&mut self, finding: Finding) {
        self.effects.push(Effect::Fault(Box::new(finding)));
    }

    /// Reports a call that Godot answers with an error in its log, and otherwise ignores.
    fn refuse_call(&mut self, method: &str, reason: &str, help: &str) {
        let message = format!("`{method}` does nothing here: {reason}");
        self.report(Finding::new(Code::BAD_CALL, message).help(help).about(method));
    }

    /// Likewise for a write.
    fn refuse_write(&mut self, property: &str, reason: &str, help: &str) {
        let message = format!("the game drops this write of `{property}`: {reason}");
        self.report(Finding::new(Code::IGNORED_WRITE, message).help(help).about(property));
    }

    /// Notes that `what` has no behaviour here.
    fn note_unmodelled(&mut self, what: &str) {
        self.report(crate::analysis::wording::unmodelled(what));
    }

    /// Notes that `what` has no behaviour here, and passes on the stand-in that the mod gets for it.
    fn unmodelled(&mut self, what: &str, stand_in: Variant) -> Variant {
        self.note_unmodelled(what);
        if matches!(stand_in, Variant::Nil) {
            self.effects.push(Effect::UnmodelledNil(what.to_owned()));
        }
        stand_in
    }
}
