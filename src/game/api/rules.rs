//! Facts about the API that its typings leave out: bans and variadic methods.

use super::{Class, Member};

pub fn is_banned_member(class: &'static Class, name: &[u8]) -> bool {
    // Only the tables of the games that allow `get_script` list it.
    (name == b"get_script" && class.member(name).is_none())
        || (name == b"get_singleton" && class.name == "Engine")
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
