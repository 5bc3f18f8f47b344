//! Maps a native getter or setter, such as `set_text`, to the property that it reads or writes.

use super::properties::path;
use super::{Id, Variant, World};
use crate::game::api::{Class, Member};

impl World {
    /// Runs `set_x`, `get_x`, `is_x` or `has_x` on the property that it stands for, if there is one.
    pub(super) fn access(
        &mut self,
        id: Id,
        method: &'static Member,
        arguments: &[Variant],
    ) -> Option<Variant> {
        let field = property_of(self.class(id), method)?;
        if !method.name.starts_with("set_") {
            return Some(self.read(id, field));
        }
        if arguments.iter().skip(1).any(Variant::is_true) {
            self.note_unmodelled(&format!("the further arguments of {}", path(method)));
        }
        let value = self.force(arguments.first()?.clone(), field.field_type()?);
        Some(self.set_field(id, field, value).into())
    }
}

/// The property that `method` gets or sets, if it is a native accessor.
pub fn property_of(class: &'static Class, method: &Member) -> Option<&'static Member> {
    let signature = method.signature().filter(|_| !method.script)?;
    let ty = match (method.name.starts_with("set_"), signature.arity().0) {
        (true, 1) => signature.parameters().next()?.ty,
        (false, 0) => signature.returns(),
        _ => return None,
    };
    let field = class.field(method.accessed_name()?)?;
    (!field.script && field.field_type()?.accepts(ty)).then_some(field)
}
