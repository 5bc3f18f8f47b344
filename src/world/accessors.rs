//! Maps a native getter or setter, such as `set_text`, to the property that it reads or writes.

use super::{Id, Variant, World};
use crate::api::{Class, Member};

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
        let value = self.force(arguments.first()?.clone(), field.field_type()?);
        Some(self.set_field(id, field, value).into())
    }
}

/// The property that `method` gets or sets, if it is a native accessor.
pub fn property_of(class: &'static Class, method: &Member) -> Option<&'static Member> {
    let signature = method.signature().filter(|_| !method.script)?;
    let (verb, noun) = method.name.split_once('_')?;
    let ty = match (verb, signature.arity().0) {
        ("set", 1) => signature.parameters().next()?.ty,
        ("get" | "is" | "has", 0) => signature.returns(),
        _ => return None,
    };
    property_for(class, method, noun).filter(|field| field.field_type().is_some_and(|own| own.accepts(ty)))
}

/// The property of that name, or else the shortest one of the method's class that has all of its words:
/// `set_pressed` sets `button_pressed`, and `set_h_size_flags` sets `size_flags_horizontal`.
fn property_for(class: &'static Class, method: &Member, noun: &str) -> Option<&'static Member> {
    let native = |field: &&Member| !field.script;
    class.field(noun).filter(native).or_else(|| {
        let words = noun.split('_').filter(|word| !matches!(*word, "enabled" | "use" | "using"));
        let has_word = |field: &Member, word: &str| field.name.split('_').any(|own| own.starts_with(word));
        let has_own_accessor = |field: &Member| {
            ["set_", "get_", "is_"].iter().any(|verb| class.member(format!("{verb}{}", field.name)).is_some())
        };
        let fields =
            class.members().filter(|member| member.owner == method.owner && member.field_type().is_some());
        fields
            .filter(|field| words.clone().next().is_some() && words.clone().all(|word| has_word(field, word)))
            .filter(|field| !has_own_accessor(field))
            .min_by_key(|field| (field.name.len(), field.name))
    })
}
