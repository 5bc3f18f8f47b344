//! Remembers which property a name means on a class. The world's own code asks for the same few all the time.

use super::behaviours::{BEHAVIOURS, Property};
use crate::game::api::{Class, Member};

const SLOTS: usize = 512;

/// A property, with its behaviour if it has one.
pub type Field = (&'static Member, Option<&'static Property>);

/// A slot is picked by the addresses of the class and of the name, so no text is hashed.
pub struct FieldCache(Box<[Option<(&'static Class, Field)>; SLOTS]>);

impl Default for FieldCache {
    fn default() -> Self {
        Self(Box::new([None; SLOTS]))
    }
}

impl FieldCache {
    #[inline]
    pub fn field(&mut self, class: &'static Class, name: &str) -> Option<Field> {
        let slot = &mut self.0[(name.as_ptr().addr() + (std::ptr::from_ref(class).addr() >> 4)) % SLOTS];
        match *slot {
            Some((known, field @ (member, _))) if known == class && member.name == name => Some(field),
            _ => {
                let field = class.field(name).map(|member| (member, BEHAVIOURS.property(member)))?;
                *slot = Some((class, field));
                Some(field)
            }
        }
    }
}
