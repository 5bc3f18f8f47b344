//! `os.clock` as a timer, and the calendar functions that fault in the game's sandbox.

use rustc_hash::FxHashSet;

use super::{Analysis, Source};
use crate::package::syntax::{CHUNK, Expr, ExprKind, Node, Operator};
use crate::{Code, Finding};

/// The name and the arguments of a call such as `os.clock()`.
fn os_call(expr: &Expr) -> Option<(&str, &[Expr])> {
    let (callee, arguments, _) = expr.as_call()?;
    callee
        .as_member()
        .filter(|(library, _)| library.as_global() == Some("os"))
        .map(|(_, name)| (name, arguments))
}

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings = analysis.each_expr(|_, expr| {
        let (name, _) = os_call(expr).filter(|it| matches!(it, ("date", _) | ("time", [_, ..])))?;
        let message =
            format!("os.{name} can fault in the game's sandbox, which abandons the hook even inside a pcall");
        let finding = Finding::new(Code::UNRELIABLE_TIME, message)
            .help("use the world's n_days, or os.time() with no argument");
        Some(finding.about(name).note_if(!analysis.game.bridge().faults_on_dates))
    });
    findings.extend(analysis.sources.iter().filter(|it| it.file.text.contains("clock")).flat_map(timers));
    findings
}

/// Comparisons with a reading of the clock that was kept from an earlier call. Timing one call's own work is fine.
fn timers(source: &Source) -> Vec<Finding> {
    let holds = |expr: &Expr, test: &dyn Fn(&Expr) -> bool| {
        let mut found = false;
        expr.walk(&mut |node| found |= matches!(node, Node::Expr(part) if test(part)));
        found
    };
    let mut readings = FxHashSet::default();
    let key = |expr: &Expr| (expr.as_local(), source.text(expr.span));
    // The second pass finds `last = now`.
    for _ in 0..2 {
        for (target, value) in &source.assignments {
            let is_reading =
                |part: &Expr| matches!(os_call(part), Some(("clock", _))) || readings.contains(&key(part));
            if value.is_some_and(|it| {
                !matches!(it.kind, ExprKind::Function(_) | ExprKind::Table(_)) && holds(it, &is_reading)
            }) {
                readings.insert(key(target));
            }
        }
    }
    let is_kept = |part: &Expr| {
        part.as_local().is_none_or(|it| source.syntax.local(it).function == CHUNK)
            && readings.contains(&key(part))
    };
    let timers = source
        .expressions
        .iter()
        .filter(|it| matches!(it.kind, ExprKind::Binary(Operator::Order, ..)) && holds(it, &is_kept));
    let finding = Finding::new(
        Code::UNRELIABLE_TIME,
        "in the game os.clock is the mod's own CPU time, so this waits far longer than it says",
    )
    .help("add up the delta of on_game_tick, or use os.time()")
    .about("clock");
    timers.map(|expr| source.file.place(finding.clone(), expr.span)).collect()
}
