//! `print`, and the natives behind the prelude's output, errors and notes.

use std::io::Write;

use crate::analysis::wording;
use crate::base::value::Allowance;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::{Exit, Native, Reply, SandboxState, Stack};
use crate::{Code, Finding};

pub const INTERNALS: &[(&str, Native)] = &[
    ("caught", caught),
    ("failed", failed),
    ("located", located),
    ("banned", banned),
    ("unmodelled", unmodelled),
    ("unstable_order", unstable_order),
    ("write", write),
    ("may_show_address", super::format::may_show_address),
];

pub fn print(stack: &mut Stack, state: &SandboxState) -> Reply {
    if let (1, Some(text)) = (stack.len(), stack.bytes(0)?) {
        return state.print(stack, text).map(|()| 0);
    }
    let mut line = Vec::new();
    for slot in 0..stack.len() {
        line.extend((slot > 0).then_some(b'\t'));
        match stack.get(slot) {
            Lua::String(text) if line.len() + text.len() > Allowance::MOST_BYTES => {
                return stack.bad_argument(slot, "string too long");
            }
            Lua::String(text) => line.extend_from_slice(text),
            Lua::Number(number) if number.fract() == 0.0 && (1.0..1e14).contains(&number.abs()) => {
                _ = write!(line, "{number}")
            }
            _ => return Err(Exit::Delegate(state.prelude().print_any)),
        }
        if line.len() > state.meter.memory {
            break;
        }
    }
    state.print(stack, &line).map(|()| 0)
}

fn write(stack: &mut Stack, state: &SandboxState) -> Reply {
    state.write(stack, stack.bytes(0)?.unwrap_or_default()).map(|()| 0)
}

fn unstable_order(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (place, key) = (state.here(stack), stack.get(0).type_name());
    state.judge_once(place, Code::UNSTABLE_ORDER, b"", || {
        let message =
            format!("pairs walks a table with a {key} for a key, in an order that changes from run to run");
        let help = "if the order matters, keep the keys in a list too, and walk that with ipairs";
        Some(Finding::new(Code::UNSTABLE_ORDER, message).help(help))
    });
    Ok(0)
}

fn caught(stack: &mut Stack, state: &SandboxState) -> Reply {
    // A caught error is slow, so charge it as 3,000 instructions.
    state.meter.charge(3_000);
    if state.mod_id.is_some() {
        let message = stack
            .text(0)
            .unwrap_or_else(|_| format!("(error object is a {} value)", stack.get(0).type_name()));
        state.note_caught(stack, &message, if stack.len() > 1 { "coroutine.resume" } else { "a pcall" });
    }
    Ok(1)
}

fn failed(stack: &mut Stack, state: &SandboxState) -> Reply {
    let message = stack.text(0)?;
    // An error that is no string comes here again, as text.
    if state.errors.borrow_mut().failure.replace((message.clone(), state.trace(stack))).is_none() {
        state.observe_error(stack, &message);
    }
    Ok(0)
}

fn located(stack: &mut Stack, state: &SandboxState) -> Reply {
    let text = stack.text(0)?;
    let message =
        text.split("\nstack traceback:").next().unwrap_or_default().trim_start_matches("runtime error: ");
    let caller =
        (0..8).map_while(|level| stack.frame(level, false)).find(|frame| state.place_of(frame).is_some());
    let position = caller.map(|frame| format!("{}:{}: ", frame.short_source(), frame.line.unwrap_or(0)));
    stack.push_bytes(position.unwrap_or_default() + message);
    Ok(1)
}

fn banned(stack: &mut Stack, state: &SandboxState) -> Reply {
    if let Some(finding) = wording::banned_function(&stack.text(0)?).filter(|_| state.mod_id.is_some()) {
        state.explain(stack, finding, "No such file or directory");
    }
    Ok(0)
}

fn unmodelled(stack: &mut Stack, state: &SandboxState) -> Reply {
    state.report(wording::unmodelled(&stack.text(0)?), state.here(stack));
    Ok(0)
}
