//! The part of `debug` that only looks: it gives names and lines, and never a function or a variable.

use std::fmt::Write;

use crate::Value;
use crate::analysis::wording;
use crate::host::bridge::raw::{Frame, Lua};
use crate::host::bridge::state::PRELUDE_NAME;
use crate::host::bridge::{Native, Reply, SandboxState, Stack, plain};

pub const DEBUG: &[(&str, Native)] = &[("traceback", traceback), ("getinfo", getinfo)];

const MOST_LEVELS: usize = 22;

fn name(frame: &Frame) -> Option<String> {
    frame.name.map(|name| String::from_utf8_lossy(name).into_owned())
}

fn traceback(stack: &mut Stack, state: &SandboxState) -> Reply {
    let mut text = match stack.get(0) {
        Lua::Nil | Lua::Other("thread") => String::new(),
        Lua::String(_) | Lua::Number(_) => stack.text(0)? + "\n",
        _ => {
            stack.push_copy(0);
            return Ok(1);
        }
    };
    state.meter.charge(1_000 + text.len());
    text.push_str("stack traceback:");
    let first = stack.as_number(1).unwrap_or(1.0).min(1e6) as usize;
    let frames = (first..first + MOST_LEVELS).map_while(|level| stack.frame(level, true));
    for frame in frames.filter(|frame| frame.source != PRELUDE_NAME.as_bytes()) {
        let (source, line) =
            (frame.short_source(), frame.line.map(|line| format!("{line}:")).unwrap_or_default());
        _ = match name(&frame) {
            Some(name) => write!(text, "\n\t{source}:{line} in function '{name}'"),
            None if frame.defined_at == 0 && frame.line.is_some() => {
                write!(text, "\n\t{source}:{line} in main chunk")
            }
            None => write!(text, "\n\t{source}:{line} in function <{source}:{}>", frame.defined_at),
        };
    }
    stack.push_bytes(text);
    Ok(1)
}

fn getinfo(stack: &mut Stack, state: &SandboxState) -> Reply {
    let Some(level) = stack.as_number(0) else {
        state.report(wording::unmodelled("debug.getinfo of a function"), state.here(stack));
        stack.push_table(0);
        return Ok(1);
    };
    let info = stack.frame(level as usize, true).map(|frame| {
        let what = if frame.line.is_none() {
            "C"
        } else if frame.defined_at == 0 {
            "main"
        } else {
            "Lua"
        };
        Value::record([
            ("source", String::from_utf8_lossy(frame.source).into_owned().into()),
            ("short_src", frame.short_source().into()),
            ("currentline", frame.line.map_or(-1, i64::from).into()),
            ("linedefined", frame.defined_at.into()),
            ("name", name(&frame).into()),
            ("what", what.into()),
        ])
    });
    plain::push(stack, state, &info.unwrap_or_default());
    Ok(1)
}
