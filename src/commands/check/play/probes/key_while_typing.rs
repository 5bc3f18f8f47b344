//! `key-while-typing`: mods get the keys that the player types into a field, so a plain or shifted letter acts then too.

use super::Shown;
use crate::commands::check::play::explorer::Explorer;
use crate::commands::check::step::{Action, Step};
use crate::commands::check::stock_steps;
use crate::game::api::keys;
use crate::{Code, Finding};

pub fn check(explorer: &mut Explorer) -> Vec<Shown> {
    let mut shortcuts = explorer.played.footprint.shortcuts.clone();
    let types = |chord: &str| keys::parse(chord).is_ok_and(|it| it.typed.is_some() && !it.is_shortcut());
    shortcuts.retain(|it| it.changes_something && !it.is_variant && types(&it.chord));
    let opening = [stock_steps::few(), vec![Step::lua("game.find(\"TextInput\").grab_focus()")]].concat();
    if !shortcuts.is_empty() {
        explorer.episode(&[], &[&opening]);
    }
    let (game, mut shown) = (explorer.recorder.host.game(), Vec::new());
    for shortcut in shortcuts {
        explorer.step(&Action::Second.times(1));
        let mut steps = vec![Step::call("press", &shortcut.chord)];
        steps.extend(shortcut.is_deferred.then(|| Action::Frame.times(1)));
        if let Some(change) = explorer.play(&steps).changes.iter().find(|it| it.is_to_the_game(game)) {
            let message = format!(
                "`{}` also acts while the player types it in the terminal or the notepad",
                shortcut.chord
            );
            let help = "return first if ModApiV1.get_base_ui().get_viewport().gui_get_focus_owner() gives a node, or use a key with Ctrl or Alt";
            let mut finding = Finding::new(Code::KEY_WHILE_TYPING, message).help(help).about(&shortcut.chord);
            if let Some(write) = change.place() {
                finding = finding.related(
                    &write.file,
                    write.line,
                    format!("it changes `{}` here", change.property),
                );
            }
            shown.push((shortcut.place.of(finding), [&opening[..], &steps].concat()));
        }
    }
    shown
}
