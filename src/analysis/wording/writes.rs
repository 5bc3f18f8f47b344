//! `ignored-write`: a write that the game drops.

use crate::game::api::{Member, Type};
use crate::{Code, Finding};

/// For a member that doesn't take the value. `given` says what that is, as in `a number`.
pub fn ignored_write(member: &Member, given: &str) -> Finding {
    let path = format!("{}.{}", member.owner, member.name);
    let Some(ty) = member.field_type() else {
        let finding = Finding::new(
            Code::IGNORED_WRITE,
            format!("`{path}` isn't a property, so the game drops this write"),
        );
        return finding.help("a mod can't replace the game's methods or constants").about(member.name);
    };
    let help = match ty {
        Type::String => "convert the value with tostring()".to_owned(),
        Type::Bool => "give true or false".to_owned(),
        Type::Array(Some(_)) => "change the existing Array in place, with :clear() and :append()".to_owned(),
        Type::Array(None) => "build one with Array.create() and :append()".to_owned(),
        Type::Vector2 | Type::Opaque(_) => {
            format!("set one part at a time, as in set_indexed(\"{}:x\", 1)", member.name)
        }
        _ => format!("give a value of type {ty}"),
    };
    let message = format!("`{path}` is of type {ty}, so the game drops this write of {given}");
    Finding::new(Code::IGNORED_WRITE, message).help(help).about(member.name)
}
