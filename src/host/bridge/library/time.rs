//! The native part of `os`: virtual time, which only ticks move, and an `exit` that ends only the hook.

use std::fmt::Write;

use chrono::{DateTime, Datelike, NaiveDate, Timelike};

use crate::host::bridge::raw::Lua;
use crate::host::bridge::state::raise;
use crate::host::bridge::{Native, Reply, SandboxState, Stack};

pub const OS: &[(&str, Native)] = &[("clock", clock), ("time", time), ("date", date), ("exit", exit)];

/// 2026-01-01 00:00:00 UTC.
const START: i64 = 1_767_225_600;
/// A mod that keeps a cooldown compares the clock with 0, and in the game it is never that early.
const CLOCK_AT_START: f64 = 100.0;

fn now(state: &SandboxState) -> i64 {
    START.saturating_add(state.shared.world.borrow().clock.seconds.floor() as i64)
}

fn clock(stack: &mut Stack, state: &SandboxState) -> Reply {
    stack.push_number(CLOCK_AT_START + state.shared.world.borrow().clock.seconds);
    Ok(1)
}

fn time(stack: &mut Stack, state: &SandboxState) -> Reply {
    let seconds = match stack.get(0) {
        Lua::Nil => Some(now(state)),
        Lua::Table => {
            let field = |name: &str, default: Option<f64>| match stack
                .as_number(stack.push_field(0, name))
                .or(default)
            {
                Some(number) => Ok(i64::from(number as i32)),
                None => raise(format!("field '{name}' missing in date table")),
            };
            let (day, months) = (field("day", None)?, field("month", None)? - 1 + field("year", None)? * 12);
            let in_day =
                field("hour", Some(12.0))? * 3600 + field("min", Some(0.0))? * 60 + field("sec", Some(0.0))?;
            let month =
                NaiveDate::from_ymd_opt(months.div_euclid(12) as i32, months.rem_euclid(12) as u32 + 1, 1);
            month
                .and_then(|month| month.and_hms_opt(0, 0, 0))
                .map(|start| start.and_utc().timestamp() + (day - 1) * 86_400 + in_day)
        }
        _ => return stack.wrong_type(0, "table"),
    };
    Ok(seconds.map(|seconds| stack.push_number(seconds as f64)).map_or(0, |()| 1))
}

fn date(stack: &mut Stack, state: &SandboxState) -> Reply {
    let template = if stack.is_nil(0) { "%c".to_owned() } else { stack.text(0)? };
    let seconds = if stack.is_nil(1) { now(state) } else { stack.number(1)? as i64 };
    let Some(time) = DateTime::from_timestamp(seconds, 0) else { return Ok(0) };
    let template = template.strip_prefix('!').unwrap_or(&template);
    state.meter.charge(template.len() * 32);
    if template.starts_with("*t") {
        let table = stack.push_table(9);
        let fields = [
            ("year", time.year() as u32),
            ("month", time.month()),
            ("day", time.day()),
            ("hour", time.hour()),
            ("min", time.minute()),
            ("sec", time.second()),
            ("wday", time.weekday().number_from_sunday()),
            ("yday", time.ordinal()),
        ];
        for (name, value) in fields {
            stack.push_number(value.into());
            stack.set_field(table, name);
        }
        stack.push_bool(false);
        stack.set_field(table, "isdst");
    } else {
        let mut text = String::new();
        // C leaves a conversion that it doesn't know as it is.
        let written =
            write!(text, "{}", time.format_with_items(chrono::format::StrftimeItems::new_lenient(template)));
        stack.push_bytes(if written.is_ok() { &text } else { template });
    }
    Ok(1)
}

fn exit(stack: &mut Stack, state: &SandboxState) -> Reply {
    match crate::analysis::wording::banned_function("os.exit").filter(|_| state.mod_id.is_some()) {
        Some(finding) => Err(state.fault(finding, state.here(stack))),
        None => {
            raise("a script can't exit; end it with return, fail it with error, or in watch use game.quit()")
        }
    }
}
