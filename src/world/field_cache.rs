//! Remembers which property a name means on a class. The world's own code asks for the same few all the time.

use crate::game::api::{Class, Member};

const SLOTS: usize = 256;

/// A slot is picked by the addresses of the class and of the name, so no text is hashed.
pub struct FieldCache(Box<[Option<(&'static Class, &'static Member)>; SLOTS]>);

impl Default for FieldCache {
    fn default() -> Self {
        Self(Box::new([None; SLOTS]))
    }
}

impl FieldCache {
    /// As [`Class::field`].
    #[inline]
    pub fn field(&mut self, class: &'static Class, name: &str) -> Option<&'static Member> {
        let slot = &mut self.0[(name.as_ptr().addr() + (std::ptr::from_ref(class).addr() >> 4)) % SLOTS];
        match *slot {
            Some((known, field)) if known == class && field.name == name => Some(field),
            _ => class.field(name).inspect(|field| *slot = Some((class, field))),
        }
    }
}
