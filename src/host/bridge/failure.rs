//! Turns the way that a call ended badly into a finding.

use super::call_errors::nil_variable;
use super::meter::Cause;
use super::state::{Place, Trace};
use super::{Exit, Role, SandboxState};
use crate::base::text::excerpt;
use crate::game::api::Hook;
use crate::{Code, Finding, Severity};

const MOST_FRAMES: usize = 8;
const AFTER_RELOAD: &str =
    "on_game_state_ready sets it, and F11 doesn't fire that again; set it up in on_mod_load too";

impl SandboxState {
    fn with_trace(&self, mut finding: Finding, place: Option<Place>, trace: &Trace) -> Finding {
        let mut frames: Vec<String> = (trace.iter().enumerate())
            .map(|(index, (place, name))| {
                let outermost = (index + 1 == trace.len()).then(|| self.label.borrow().to_string());
                let function = name.clone().or(outermost).unwrap_or_else(|| "a function".into());
                format!("{}:{} in {function}", self.file_at(*place).name, place.line)
            })
            .collect();
        frames.dedup();
        frames.truncate(MOST_FRAMES);
        finding.frames = frames;
        self.locate(finding, place.or(trace.first().map(|(place, _)| *place)))
    }

    /// `limit-exceeded`, for passing the limit that `flag` sets.
    pub(super) fn over_limit(&self, limit: &str, advice: &str, flag: &str) -> Finding {
        let label = self.label.borrow();
        let who = self.mod_id.as_ref().map_or(label.to_string(), |id| format!("{label} of {id}"));
        let finding = Finding::new(
            Code::LIMIT_EXCEEDED,
            format!("{who} passed the limit of {limit}, and was abandoned"),
        );
        finding.help(format!("{advice}; {flag} sets the limit")).about(flag)
    }

    pub(super) fn stop_finding(&self, cause: Cause) -> Finding {
        let limits = self.shared.limits;
        let (instructions, instructions_flag, memory_flag) = match self.role {
            Role::Mod { .. } => (limits.instructions, "--max-instructions", "--max-memory"),
            Role::Script { .. } => {
                (limits.script_instructions, "--max-script-instructions", "--max-script-memory")
            }
        };
        let finding = match cause {
            Cause::Fault(finding) => *finding,
            Cause::Interrupted => Finding::new(Code::LUA_ERROR, "interrupted"),
            Cause::Instructions => self.over_limit(
                &format!("{instructions} instructions"),
                &self.advice_on_instructions(),
                instructions_flag,
            ),
            Cause::Memory => self.over_limit(
                &format!("{} MiB of memory", self.meter.memory >> 20),
                "look for a table or string that keeps growing",
                memory_flag,
            ),
            Cause::Nesting => self.over_limit(
                "nested calls",
                "look for recursion through gsub, sort or coroutines",
                "--max-nesting",
            ),
            Cause::Time => self.over_limit(
                &format!("{} s", limits.time.as_secs_f64()),
                "look for slow library calls in a loop",
                "--max-seconds",
            ),
        };
        self.with_trace(finding, None, &self.stopped_at.take())
    }

    /// Whether the error is about a nil variable that only a hook which this state has missed would have set.
    fn is_unset_by_reload(&self, message: &str) -> bool {
        let (Some(variable), Some(package)) = (nil_variable(message), self.package()) else { return false };
        self.has_missed_the_start
            && package
                .entry
                .syntax()
                .is_ok_and(|syntax| syntax.hook_assigns(Hook::GAME_STATE_READY.name, variable))
    }

    /// The finding for a Lua error that left the call, and whether another finding has already told of it.
    pub(super) fn error_finding(&self, exit: Exit) -> (Finding, bool) {
        let raised = self.errors.borrow_mut().failure.take();
        let (text, trace) = match exit {
            Exit::Error(message) => (message.into(), Trace::new()),
            // Only a full stack keeps the handler from running.
            _ => raised.unwrap_or_else(|| ("stack overflow".into(), Trace::new())),
        };
        let (place, message) = match self.place_in(&text) {
            Some((place, message)) => (Some(place), message),
            None => (trace.first().map(|(place, _)| *place), text.as_str()),
        };
        self.note_shown(message.as_bytes());
        let finding = match self.gap_behind(message, place) {
            Some(gap) => Finding::new(
                Code::UNMODELLED,
                format!("the hook ended early because towerhost gives nil for {gap}: {message}"),
            )
            .help("towerhost can't tell whether the game gives nil there too, so check the name's spelling"),
            None if self.mod_id.is_none() => Finding::new(Code::LUA_ERROR, excerpt(message, 20_000)),
            None => {
                let help = if self.is_unset_by_reload(message) { AFTER_RELOAD } else { advice(message) };
                Finding::new(Code::LUA_ERROR, excerpt(message, 1_000)).help(help)
            }
        };
        let parameter = message.split("local '").nth(1).and_then(|rest| rest.split('\'').next());
        let (finding, place) = match parameter.and_then(|name| self.passing(&trace, Some(name))).zip(place) {
            Some((caller, here)) if self.mod_id.is_some() => (self.by_way_of(finding, here), Some(caller)),
            _ => (finding, place),
        };
        (self.with_trace(finding, place, &trace), self.explanation(message) == Some(Severity::Error))
    }
}

fn advice(message: &str) -> &'static str {
    const ADVICE: &[(&str, &str)] = &[
        (
            "(table expected, got userdata)",
            "a game Array isn't a table; loop with `for i, item in array:iter() do`",
        ),
        ("\u{a0}", crate::analysis::wording::NO_BREAK_SPACE),
        ("call global 'Vector2' (a table value)", "write Vector2.create(), and then set its x and y"),
        ("GDArray index", "a game Array counts from 0 to #array - 1"),
        ("did you use `.`", "Array methods need a colon, as in array:size()"),
        ("'unpack' (a nil value)", "the game's LuaJIT has the global unpack, and no table.unpack"),
        ("(a nil value)", "check that it isn't nil first; a member that the game lacks reads as nil"),
        ("stack overflow", "look for a function that calls itself without end"),
    ];
    let known = ADVICE.iter().find(|(symptom, _)| message.contains(symptom));
    known.map_or("the game logs this error and skips the rest of the call", |(_, advice)| advice)
}
