//! `collectgarbage("stop")` in a mod that never lets the collector run again.

use super::Analysis;
use crate::{Code, Finding};

/// The options that don't run the collector.
const IDLE: [&str; 5] = ["stop", "count", "setpause", "setstepmul", "isrunning"];

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let (mut stops, mut restarts, mut other_uses) = (Vec::new(), Vec::new(), 0);
    for (source, expr) in analysis.expressions() {
        other_uses += i32::from(expr.as_any_global() == Some("collectgarbage"));
        let Some(arguments) = expr.as_call_of("collectgarbage") else { continue };
        other_uses -= 1;
        match arguments.first().and_then(|option| option.as_string()) {
            Some("stop") => stops.push((source, expr)),
            Some(option) if IDLE.contains(&option) => {}
            _ => restarts.push((source, expr)),
        }
    }
    if stops.is_empty() || other_uses > 0 || !analysis.unread.is_empty() {
        return Vec::new();
    }
    // The entry file's top level runs once and first, so a collection there is of no use to a later stop.
    let is_ever_late = restarts.iter().any(|(source, restart)| {
        let mut functions = source.expressions.iter().filter_map(|expr| expr.as_function());
        source.index != 0 || functions.any(|function| function.span.contains(restart.span.start))
    });
    let last_restart = restarts.iter().map(|(_, restart)| restart.span.start).max();
    stops.retain(|(source, stop)| {
        !is_ever_late && last_restart.is_none_or(|at| source.index == 0 && at < stop.span.start)
    });
    let finding = Finding::new(
        Code::COLLECTOR_STOPPED,
        "nothing starts the garbage collector again, so garbage piles up until the mod runs out of memory",
    )
    .help("take this call out, or call collectgarbage(\"step\") at the end of on_game_tick");
    stops.into_iter().map(|(source, stop)| source.place(finding.clone(), stop)).collect()
}
