//! Pop-up windows, and the buttons of dialogs.

use crate::world::behaviours::Behaviours;
use crate::world::children::Section;
use crate::world::{Id, Variant, World};

/// The signal that a dialog's button fires on its dialog, and that signal's arguments.
const ACTION: &str = "towerhost/dialog_action";

/// One of the buttons that a dialog is born with.
#[derive(Clone, Copy)]
struct OwnButton {
    signal: &'static str,
    /// The dialog's property that holds the button's text.
    label: &'static str,
    unlabelled: &'static str,
}

const OK: OwnButton = OwnButton { signal: "confirmed", label: "ok_button_text", unlabelled: "OK" };
const CANCEL: OwnButton = OwnButton { signal: "canceled", label: "cancel_button_text", unlabelled: "" };

impl World {
    /// Makes the buttons of a dialog that is showing.
    pub(super) fn make_dialog_buttons(&mut self, id: Id) {
        if self.is_a(id, "AcceptDialog") && self.get(id, "visible").is_true() {
            self.own_button(id, OK);
            if self.is_a(id, "ConfirmationDialog") {
                self.own_button(id, CANCEL);
            }
        }
    }

    /// If a dialog's button was clicked, closes the dialog as that button does and sends its signal.
    pub(super) fn answer_dialog(&mut self, button: Id) {
        let action = self.loose(button, ACTION).unwrap_or_default().items();
        let (Some(dialog), [signal, arguments @ ..]) = (self.parent(button), &action[..]) else { return };
        let signal = signal.text();
        if signal == CANCEL.signal || (signal == OK.signal && self.get(dialog, "dialog_hide_on_ok").is_true())
        {
            self.set(dialog, "visible", false);
        }
        self.emit(dialog, signal, arguments);
    }

    fn add_dialog_button(&mut self, dialog: Id, text: Variant, action: Vec<Variant>) -> Id {
        let button = self.create_owned("Button");
        self.init(button, "text", text);
        self.set_loose(button, ACTION, Variant::array(None, action));
        self.attach_in(dialog, button, Section::InternalFront);
        button
    }

    /// Whether it is the OK or Cancel that a dialog is born with. Those are made on first use.
    pub(super) fn is_own_dialog_button(&self, id: Id) -> bool {
        self.parent(id).is_some_and(|dialog| {
            [OK, CANCEL].into_iter().any(|own| self.made_button(dialog, own) == Some(id))
        })
    }

    fn made_button(&self, dialog: Id, own: OwnButton) -> Option<Id> {
        self.loose(dialog, &format!("towerhost/{}", own.signal))?.object()
    }

    fn button_text(&mut self, dialog: Id, own: OwnButton) -> Variant {
        Some(self.get(dialog, own.label)).filter(Variant::is_true).unwrap_or_else(|| own.unlabelled.into())
    }

    fn own_button(&mut self, dialog: Id, own: OwnButton) -> Id {
        self.made_button(dialog, own).unwrap_or_else(|| {
            let text = self.button_text(dialog, own);
            let button = self.add_dialog_button(dialog, text, vec![own.signal.into()]);
            self.set_loose(dialog, &format!("towerhost/{}", own.signal), button.into());
            button
        })
    }
}

pub fn register(behaviours: &mut Behaviours) {
    for popup in ["popup", "popup_centered", "popup_centered_ratio", "popup_centered_clamped"] {
        behaviours.class("Window").method(popup, move |world, this, _| {
            if !world.is_inside_tree(this) {
                return world.refuse_call(popup, "the window isn't in the tree", "call add_child first");
            }
            world.emit(this, "about_to_popup", &[]);
            world.then(move |world| world.set(this, "visible", true));
        });
    }
    for (class, getter, own) in
        [("AcceptDialog", "get_ok_button", OK), ("ConfirmationDialog", "get_cancel_button", CANCEL)]
    {
        behaviours.class(class).method(getter, move |world, this, _| world.own_button(this, own)).on_write(
            own.label,
            move |world, this, label| {
                world.init(this, own.label, label);
                let text = world.button_text(this, own);
                world
                    .made_button(this, own)
                    .into_iter()
                    .for_each(|button| world.init(button, "text", text.clone()));
            },
        );
    }
    behaviours
        .class("AcceptDialog")
        .method("add_cancel_button", |world, this, arguments| {
            let text = Some(arguments.text(0)).filter(|text| !text.is_empty()).unwrap_or("Cancel");
            world.add_dialog_button(this, text.into(), vec![CANCEL.signal.into()])
        })
        .method("add_button", |world, this, arguments| {
            let action = match arguments.text(2) {
                "" => Vec::new(),
                action => vec!["custom_action".into(), action.into()],
            };
            world.add_dialog_button(this, arguments.value(0), action)
        });
}
