//! The wall-clock backstop, for what no instruction count can end.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::Label;
use crate::{Code, Finding};

/// How long an overdue hook has to reach its next instruction, where it would be stopped.
const GRACE: Duration = Duration::from_millis(900);
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Lua code that has passed the time limit inside one library call, where nothing can interrupt it.
#[derive(Clone, Debug)]
pub struct Stuck {
    /// A `limit-exceeded` finding that names the mod and the hook. It has no line.
    pub finding: Finding,
}

pub type OnStuck = Arc<dyn Fn(&Stuck) + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Phase {
    Idle,
    Script,
    Mod,
}

/// What the running thread shows the watching one.
#[derive(Default)]
pub struct Pulse {
    /// Changes whenever there is progress, starting the clock anew.
    beat: AtomicU64,
    /// The `beat` that timed out, plus 1 (0 is none), so a late timeout can't stop the next call.
    overdue: AtomicU64,
    interrupted: Arc<AtomicBool>,
    phase: AtomicU8,
    /// Who runs in each phase: the mod's id, and the hook.
    running: Mutex<[(Option<Arc<str>>, Label); 3]>,
}

impl Pulse {
    /// Grows as long as there is progress.
    pub fn beats(&self) -> u64 {
        self.beat.load(Relaxed)
    }

    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    #[inline]
    pub fn is_overdue(&self) -> bool {
        self.overdue.load(Relaxed) == self.beat.load(Relaxed) + 1
    }
}

pub struct Watchdog {
    pub pulse: Arc<Pulse>,
    phase: Cell<Phase>,
    /// Dropping it ends the thread.
    _alive: Sender<()>,
}

impl Watchdog {
    pub fn start(
        limit: Duration,
        on_stuck: Option<OnStuck>,
        interrupted: Arc<AtomicBool>,
    ) -> std::io::Result<Self> {
        let pulse = Arc::new(Pulse { interrupted, ..Pulse::default() });
        let (watched, (_alive, ended)) = (pulse.clone(), mpsc::channel());
        std::thread::Builder::new()
            .name("towerhost-watchdog".into())
            .spawn(move || watch(&watched, &ended, limit, on_stuck.as_ref()))?;
        Ok(Self { pulse, phase: Cell::new(Phase::Idle), _alive })
    }

    #[inline]
    pub fn beat(&self) {
        self.pulse.beat.store(self.pulse.beat.load(Relaxed) + 1, Relaxed);
    }

    #[inline]
    pub fn phase(&self) -> Phase {
        self.phase.get()
    }

    #[inline]
    pub fn set_phase(&self, phase: Phase) {
        self.phase.set(phase);
        self.pulse.phase.store(phase as u8, Relaxed);
    }

    #[inline]
    pub fn show(&self, phase: Phase, mod_id: Option<&Arc<str>>, label: &Label) {
        let running = &mut self.pulse.running.lock().unwrap_or_else(PoisonError::into_inner)[phase as usize];
        *running = (mod_id.cloned(), label.clone());
        self.set_phase(phase);
    }

    /// Runs `work` off the clock: a listener that waits for a slow reader is no mod's fault.
    pub fn paused<R>(&self, work: impl FnOnce() -> R) -> R {
        let phase = self.phase();
        self.set_phase(Phase::Idle);
        let result = work();
        self.set_phase(phase);
        result
    }
}

fn watch(pulse: &Pulse, ended: &Receiver<()>, limit: Duration, on_stuck: Option<&OnStuck>) {
    let (mut beat, mut lasted, mut told) = (0, Duration::ZERO, false);
    while ended.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
        let (now, phase) = (pulse.beat.load(Relaxed), pulse.phase.load(Relaxed));
        if now != beat {
            (beat, lasted, told) = (now, Duration::ZERO, false);
        } else if phase != Phase::Idle as u8 {
            // Counting looks, not clock time, keeps a suspended laptop from tripping the limit.
            lasted += LOOK_EVERY;
        }
        if lasted >= limit {
            pulse.overdue.store(beat + 1, Relaxed);
        }
        if lasted >= limit.saturating_add(GRACE) && !std::mem::replace(&mut told, true) {
            let (mod_id, hook) =
                pulse.running.lock().unwrap_or_else(PoisonError::into_inner)[usize::from(phase)].clone();
            let stuck = Stuck { finding: stuck_finding(mod_id.as_deref(), &hook, limit) };
            tracing::error!("{}", stuck.finding.message);
            on_stuck.into_iter().for_each(|on_stuck| on_stuck(&stuck));
        }
    }
}

fn stuck_finding(mod_id: Option<&str>, hook: &str, limit: Duration) -> Finding {
    let who = mod_id.map_or(hook.to_owned(), |id| format!("{hook} of {id}"));
    let message = format!(
        "{who} has run for more than {} s inside library calls that can't be interrupted",
        limit.as_secs_f64()
    );
    let help = "look for a string pattern with many .* or .- on a long text; --max-seconds sets the limit";
    Finding {
        mod_id: mod_id.map(Into::into),
        hook: Some(hook.into()),
        ..Finding::new(Code::LIMIT_EXCEEDED, message).help(help)
    }
}
