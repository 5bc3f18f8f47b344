//! Global `on_*` functions that nothing calls, and the renames that bring them to life.

use std::collections::BTreeMap;

use super::{Analysis, Source};
use crate::analysis::shape::{Shape, Site};
use crate::analysis::wording;
use crate::game::api::Hook;
use crate::package::syntax::Expr;
use crate::{Finding, Game};

/// Old names whose successor fires at the very same moment.
const RENAMED: [&str; 1] = [Hook::ENGINE_LOAD.name];
/// Names that no version has had, and whose successor fires at another moment than they promise.
const OTHER_MOMENT: [&str; 2] = ["on_mod_reload", "on_day_start"];

struct Definition<'a> {
    source: &'a Source<'a>,
    target: &'a Expr,
    value: &'a Expr,
    function: Site,
}

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let is_fired = |name: &str| analysis.extensions.hooks.iter().any(|hook| hook == name);
    let mut defined = BTreeMap::<&str, Vec<Definition>>::new();
    for (source, target, value) in analysis.assignments() {
        let name = target.as_any_global().filter(|name| name.starts_with("on_"));
        if let (Some(name), Some(value)) = (name, value)
            && let Shape::Function(function) = source.shape(value)
        {
            defined.entry(name).or_default().push(Definition { source, target, value, function });
        }
    }
    defined.retain(|name, _| !is_fired(name) && analysis.unread.iter().all(|file| !file.text.contains(name)));
    let judge = |name: &&str| wording::dead_hook(analysis.game, name, analysis.package, analysis.files);
    let dead: Vec<Finding> = defined.keys().filter_map(judge).collect();
    let mut claimants = BTreeMap::<_, usize>::new();
    dead.iter().for_each(|finding| *claimants.entry(finding.meant.clone()).or_default() += 1);
    let with_fix = |finding: Finding| match (&defined[finding.subject.as_str()][..], finding.meant.clone()) {
        ([definition], Some(successor)) => {
            let has_rival = claimants[&finding.meant] > 1;
            renaming(finding, analysis, definition, &successor, has_rival)
        }
        _ => finding,
    };
    dead.into_iter().map(with_fix).collect()
}

/// With `has_rival`, another dead hook has the same successor, and the later of the two would replace the other.
fn renaming(
    finding: Finding,
    analysis: &Analysis,
    definition: &Definition,
    successor: &str,
    has_rival: bool,
) -> Finding {
    let (&Definition { source, target, value, function: site }, name) = (definition, finding.subject.clone());
    let (function, rename) = (analysis.functions[&site], source.file.edit(target.focus, successor));
    let newline = source.file.line_ending();
    // The rest of a fix goes into the function, so that must stand right here.
    let is_in_place = value.as_function().is_some();
    let is_known = Hook::substitute_for(&name).is_some() && !OTHER_MOMENT.contains(&name.as_str());
    let is_used = analysis
        .sources
        .iter()
        .any(|it| it.syntax.globals.dynamic || it.syntax.globals.mentioned.contains(successor));
    let may_be_safe = is_known && !has_rival && !is_used && analysis.unread.is_empty();
    let only_prints = match successor == Hook::TICK.name || successor == Hook::INPUT.name {
        // Waking one that prints on each frame would flood the log.
        true => function.body.is_empty(),
        false => source.syntax.only_prints(&name),
    };
    let awaits_play =
        may_be_safe && !only_prints && RENAMED.contains(&name.as_str()) && !analysis.may_change_game(site);
    let finding = Finding { awaits_play, ..finding };
    if Hook::named(&name)
        .is_some_and(|hook| Game::known().any(|game| game.calls(hook) && analysis.package.accepts(game)))
    {
        let alias = source.file.insert(function.span.end, format!("{newline}{successor} = {name}"));
        let finding = finding.offer(format!("Also define it as {successor}"), is_in_place.then_some(alias));
        return finding.safe_if(may_be_safe && only_prints);
    }
    if name == "on_mod_reload" && is_in_place && analysis.game.has_member("ModApiV1", "has_mods_reloaded") {
        let test = source.file.insert(
            function.body_start,
            format!("{newline}    if not ModApiV1.has_mods_reloaded() then return end"),
        );
        return finding.offer(format!("Run it from {successor}, after a reload only"), [rename, test]);
    }
    finding.offer(format!("Rename it to {successor}"), [rename]).safe_if(may_be_safe && only_prints)
}
