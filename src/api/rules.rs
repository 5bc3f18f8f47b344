//! Facts about the API that its typings leave out: bans, variadic methods and the engine's signals.

use super::{Class, Member};

pub fn is_banned_member(class: &Class, name: &[u8]) -> bool {
    name == b"get_script" || (name == b"get_singleton" && class.name == "Engine")
}

pub fn is_banned_class(name: &str) -> bool {
    matches!(
        name,
        "OS" | "FileAccess"
            | "DirAccess"
            | "ClassDB"
            | "JSON"
            | "ResourceLoader"
            | "Expression"
            | "ProjectSettings"
    )
}

pub fn is_variadic(method: &Member) -> bool {
    matches!(
        method.name,
        "call"
            | "call_deferred"
            | "call_deferred_thread_group"
            | "call_thread_safe"
            | "call_group"
            | "call_group_flags"
            | "call_if_has"
            | "emit_signal"
            | "rpc"
            | "rpc_id"
            | "vmcall"
            | "vmcallv"
    )
}

/// The signals of the engine classes that mods build panels from.
const SIGNALS: &[(&str, &[&str])] = &[
    ("Node", &["ready", "renamed", "tree_entered", "tree_exiting", "tree_exited", "child_entered_tree"]),
    ("CanvasItem", &["draw", "hidden", "visibility_changed"]),
    ("Control", &["gui_input", "resized", "mouse_entered", "mouse_exited", "focus_entered", "focus_exited"]),
    ("BaseButton", &["pressed", "toggled", "button_down", "button_up"]),
    ("OptionButton", &["item_selected"]),
    ("ItemList", &["item_selected", "item_activated"]),
    ("LineEdit", &["text_changed", "text_submitted"]),
    ("TextEdit", &["text_changed"]),
    ("Range", &["value_changed", "changed"]),
    ("Window", &["close_requested", "about_to_popup", "visibility_changed"]),
    ("AcceptDialog", &["confirmed", "canceled", "custom_action"]),
    ("Timer", &["timeout"]),
    ("SceneTree", &["process_frame", "physics_frame", "node_added", "node_removed"]),
];

impl Class {
    pub fn signals(&'static self) -> impl Iterator<Item = &'static str> {
        SIGNALS.iter().filter(|(class, _)| self.is_a(class)).flat_map(|(_, signals)| *signals).copied()
    }

    pub fn has_signal(&'static self, name: &str) -> bool {
        SIGNALS.iter().any(|(class, signals)| signals.contains(&name) && self.is_a(class))
    }
}
