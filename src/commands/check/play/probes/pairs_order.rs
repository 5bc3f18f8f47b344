//! `unstable-order`: in the game, the order of `pairs` over string keys changes from run to run. This plays the mod
//! with those keys sorted up and sorted down, to see whether the game comes out differently.

use super::Shown;
use crate::commands::check::play::Played;
use crate::commands::check::trace::Trace;
use crate::host::{Monitor, Setup};
use crate::package::Collection;
use crate::package::syntax::{Node, walk};
use crate::{Code, Edit, Finding, Result};

/// The loops that are tried one at a time, once all together have shown a difference.
const MOST_LOOPS: usize = 12;

/// It takes the place of `pairs`, on one line so that the mod's lines keep their numbers.
const SORTED_PAIRS: &str = "(function(t) local keys, texts, i = {}, {}, 0 \
    for key in pairs(t) do table.insert(type(key) == 'string' and texts or keys, key) end \
    table.sort(texts, function(a, b) return a < b end) for j = 1, #texts do keys[#keys + 1] = texts[j] end \
    return function() repeat i = i + 1 until keys[i] == nil or rawget(t, keys[i]) ~= nil \
    return keys[i], rawget(t, keys[i]) end end)";

pub fn check(mods: &Collection, setup: &Setup, played: &Played, monitor: &Monitor) -> Result<Vec<Shown>> {
    let (package, mut loops) = (&mods.packages[0], Vec::new());
    for file in package.sources()?.iter().filter(|_| played.changes_the_game) {
        let has_run = |line| played.reached.get(&file.name).is_some_and(|lines| lines.contains(line));
        walk(file.syntax().map_or(&[], |syntax| &syntax.chunk.body), &mut |node| {
            if let Node::Expr(expr) = node
                && let Some((callee, [_], _)) = expr.as_call()
                && callee.as_global() == Some("pairs")
                && has_run(&expr.line)
            {
                loops.push(file.edit(callee.span, SORTED_PAIRS));
            }
        });
    }
    let (Some(steps), Some(game), [_, ..]) = (played.lives.first(), setup.game, &loops[..]) else {
        return Ok(Vec::new());
    };
    let trace = |is_reversed: &dyn Fn(&Edit) -> bool| {
        let edit = |it: &Edit| Edit {
            text: it.text.replace("a < b", if is_reversed(it) { "a > b" } else { "a < b" }),
            ..it.clone()
        };
        let edited =
            package.with_edits(&Vec::from_iter(loops.iter().map(edit))).unwrap_or_else(|| package.clone());
        Trace::of(mods.with_first(edited), setup, steps, monitor)
    };
    let usual = trace(&|_| false)?;
    let difference = |is_reversed: &dyn Fn(&Edit) -> bool| -> Result<Option<String>> {
        let other = trace(is_reversed)?;
        let found = usual.differences(&other).find(|(change, _)| change.is_to_the_game(game));
        Ok(found.map(|(change, [one, other])| {
            format!(
                "`{}` of {} becomes {one} in one order, and {other} in another",
                change.property, change.label
            )
        }))
    };
    let mut shown = Vec::new();
    // Random numbers that go to other keys are as good as before.
    if !usual.has_drawn_random && difference(&|_| true)?.is_some() {
        for edit in loops.iter().take(MOST_LOOPS) {
            let Some(outcome) = difference(&|it| it == edit)? else { continue };
            let message = format!("the game changes the order of pairs from run to run: {outcome}");
            let finding =
                Finding::new(Code::UNSTABLE_ORDER, message).severity(crate::Severity::Warning).about("pairs");
            let help = "keep the keys in a list, or sort them, and walk that with ipairs";
            shown.push((finding.help(help).at(&edit.file, edit.line), Vec::new()));
        }
    }
    Ok(shown)
}
