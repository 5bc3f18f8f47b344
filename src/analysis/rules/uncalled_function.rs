//! Global functions that are meant for the player, and that nothing can call: the console runs only registered commands.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::base::text::words;
use crate::game::api::Hook;
use crate::{Code, Finding};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let Some(entry) = analysis.entry().filter(|_| analysis.unread.is_empty()) else { return Vec::new() };
    if analysis.sources.iter().any(|it| it.syntax.globals.dynamic) {
        return Vec::new();
    }
    let is_mentioned =
        |name: &str| analysis.sources.iter().any(|it| it.syntax.globals.mentioned.contains(name));
    let unused = entry
        .assignments
        .iter()
        .filter_map(|(target, value)| Some((*target, target.as_any_global()?, (*value)?.as_function()?)));
    let unused: Vec<_> =
        unused.filter(|(_, name, _)| !is_meant_as_hook(name) && !is_mentioned(name)).collect();
    if unused.is_empty() {
        return Vec::new();
    }
    // A global that the mod never mentions to the player may exist for its specs, which can call it.
    let told: FxHashSet<&str> =
        analysis.expressions().filter_map(|(_, expr)| expr.as_string()).flat_map(words).collect();
    let judge = |(target, name, function): (_, &str, &crate::package::syntax::Function)| {
        let is_for_players = told.contains(name) || told.contains("register_cmd");
        let is_only_feature = entry.syntax.globals.assigned.keys().all(|it| !it.starts_with("on_"))
            && analysis.may_change_game((0, function.id));
        let message = format!(
            "nothing calls `{name}`, and the game's console can't call a mod's globals, so no player can use it"
        );
        let finding = Finding::new(Code::UNUSABLE, message)
            .help("give it a key, or register it with the DebugLayer's register_cmd");
        (is_for_players || is_only_feature).then(|| entry.place(finding.about(name), target))
    };
    unused.into_iter().filter_map(judge).collect()
}

/// Such a name has a finding of its own.
fn is_meant_as_hook(name: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with("on") || Hook::ALL.iter().any(|hook| name.ends_with(&hook.name["on_".len()..]))
}
