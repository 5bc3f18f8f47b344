//! `unusable`: features that no player can reach.

use std::sync::Arc;

use super::{Shown, Suspicions};
use crate::base::text::{is_slip, number};
use crate::commands::check::play::clues::{Clues, Comparison, Literal};
use crate::commands::check::play::explorer::Explorer;
use crate::commands::check::step::Step;
use crate::commands::check::stock_steps;
use crate::game::api::Hook;
use crate::game::content::{Product, Profile};
use crate::package::File;
use crate::{Code, Finding};

pub fn check(
    explorer: &mut Explorer,
    clues: &Clues,
    files: &[Arc<File>],
    suspicions: &Suspicions,
) -> Vec<Shown> {
    let mut findings = values_outside_the_content(clues);
    findings.extend(console_is_off(explorer, clues, files));
    if suspicions.acts_on_reload && !clues.members.contains_key("has_mods_reloaded") {
        findings.extend(only_after_reload(explorer));
    }
    findings.into_iter().map(|finding| (finding, Vec::new())).collect()
}

fn console_is_off(explorer: &Explorer, clues: &Clues, files: &[Arc<File>]) -> Option<Finding> {
    let (name, named) =
        explorer.played.footprint.commands.first_key_value().filter(|_| !explorer.played.has_console)?;
    // A key or a setting that the first game didn't use may switch it on.
    let may_enable = |line: &str| {
        line.contains("enabled")
            && line.contains("true")
            && line.contains(['.', '"'])
            && !line.trim_start().starts_with("--")
    };
    if files.iter().any(|file| file.text.lines().any(may_enable)) {
        return None;
    }
    let message = format!("the debug console is off until a mod enables it, so no player can type `{name}`");
    let place = clues.places_of_member("register_cmd").next().unwrap_or(named.clone());
    Some(place.of(
        Finding::new(Code::UNUSABLE, message).help("set `enabled = true` on the DebugLayer").about("console"),
    ))
}

/// A loading hook waits for a world, which it only ever has after F11.
fn only_after_reload(explorer: &mut Explorer) -> Option<Finding> {
    let at_start = explorer.restart(&[])?.changes;
    let is_loading = |hook: &str| {
        [Hook::MOD_LOAD.name, Hook::MODS_LOADED.name, Hook::ENGINE_LOAD.name, "the entry file"]
            .contains(&hook)
    };
    let changes = explorer.step(&Step::lua(stock_steps::RELOAD)).changes;
    let change = changes.iter().find(|change| {
        change.is_to_the_game(explorer.recorder.host.game())
            && is_loading(&change.hook)
            && at_start.iter().all(|it| it.property != change.property)
            && explorer
                .played
                .footprint
                .writes
                .iter()
                .all(|(hook, property)| *property != change.property || is_loading(hook))
    })?;
    let message = format!(
        "there is no world yet in {}, so `{}` changes only after F11, and never for a player",
        change.hook, change.property
    );
    Some(change.place()?.of(
        Finding::new(Code::UNUSABLE, message).help("do it in on_game_state_ready").about(&change.property),
    ))
}

/// The values that a member has in the game's content.
fn content_values(member: &str) -> Option<Vec<String>> {
    Some(match member {
        "device_hardware_class" => Product::all().iter().map(|it| it.hardware_class.to_string()).collect(),
        "product_name" => Product::all().iter().map(|it| it.name.to_owned()).collect(),
        "user_profile_name" => Profile::all().iter().map(|it| it.row.text(member).to_owned()).collect(),
        _ => return None,
    })
}

/// A name that is one slip from a real one, or tests of a member that all ask for what nothing has. A mod that lists
/// every kind may well name some that don't occur.
fn values_outside_the_content(clues: &Clues) -> Vec<Finding> {
    let text = |comparison: &Comparison| match comparison.value {
        Literal::Number(value) => number(value),
        Literal::Text(text) => text.to_owned(),
    };
    let mut findings = Vec::new();
    for (member, known) in clues.members.keys().filter_map(|member| Some((*member, content_values(member)?)))
    {
        let tests: Vec<_> = clues
            .comparisons
            .iter()
            .filter(|it| !it.is_order && it.subjects.iter().eq([&member]) && it.is_direct)
            .collect();
        let is_hopeless = tests.iter().all(|it| !known.contains(&text(it)));
        for (test, value) in tests
            .iter()
            .map(|it| (it, text(it)))
            .filter(|(_, value)| !value.is_empty() && !known.contains(value))
        {
            let meant = known.iter().find(|it| matches!(test.value, Literal::Text(_)) && is_slip(&value, it));
            let message = format!(
                "nothing that spawns in the game's content has the {member} `{value}`, so this test always comes out the same"
            );
            let finding = Finding::new(Code::UNUSABLE, message).about(&value);
            let finding = match meant {
                Some(meant) => finding.help(format!("did you mean `{meant}`?")),
                None => finding.help("`towerhost api devices` and `api users` list what there is; phones, cameras and printers are fixtures, and fire no hook"),
            };
            findings.push(test.place.of(finding.note_if(meant.is_none() && !is_hopeless)));
        }
    }
    findings
}
