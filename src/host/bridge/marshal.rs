//! Values between a mod's Lua and Godot, with all the losses of the game's bridge.

use super::raw::Lua;
use super::state::raise;
use super::wrappers::Kind;
use super::{Exit, SandboxState, Slot, Stack};
use crate::game::api::Type;
use crate::world::Variant;
use crate::{Code, Finding};

impl SandboxState {
    /// Pushes a value and returns 1, or 0 for a type that the bridge can't convert. `untyped` marks an object
    /// whose class the mod can't know, such as a child found in the tree.
    #[inline]
    pub(super) fn push_variant(&self, stack: &Stack, value: &Variant, untyped: bool) -> usize {
        match value {
            Variant::Nil => stack.push_nil(),
            Variant::Bool(value) => stack.push_bool(*value),
            Variant::Int(value) => stack.push_number(*value as f64),
            Variant::Float(value) => stack.push_number(*value),
            Variant::Text(_) => {
                self.meter.charge(value.text().len() / 16);
                stack.push_bytes(value.text());
            }
            Variant::Object(id) => {
                self.push_object(stack, id.number(), self.shared.world.borrow().epoch, untyped)
            }
            Variant::Array(_) => self.push_handle(stack, Kind::Array, value, untyped),
            Variant::Callable(_) => self.push_handle(stack, Kind::Callable, value, untyped),
            Variant::Dictionary(_) if self.game().bridge().converts_dictionaries_and_vectors => {
                self.push_handle(stack, Kind::Dictionary, value, untyped)
            }
            Variant::Vector2(x, y) if self.game().bridge().converts_dictionaries_and_vectors => {
                self.push_vector(stack, *x, *y)
            }
            Variant::Dictionary(_) | Variant::Vector2(..) | Variant::Opaque(_) => {
                self.lost_coming_in(stack, value.ty());
                return 0;
            }
        }
        1
    }

    #[cold]
    fn lost_coming_in(&self, stack: &Stack, ty: Type) {
        let name = ty.to_string();
        self.judge_once(self.here(stack), Code::UNCONVERTIBLE_VALUE, name.as_bytes(), || {
            let help = match ty {
                Type::Dictionary => "only the bridge of game 0.12 and later has Dictionary; before that, get_indexed(\"property:key\") reads one value",
                _ if name.starts_with("Packed") => "no bridge converts packed arrays; get the data some other way",
                _ => "read one part at a time, as in get_indexed(\"position:x\")",
            };
            let number = Type::variant_number(&name).unwrap_or(0);
            let message = format!("the bridge can't hand a {name} to Lua, so it is lost; the game logs \"Unhandled variant type {number}\"");
            Some(Finding::new(Code::UNCONVERTIBLE_VALUE, message).help(help).about(&name))
        });
    }

    #[inline]
    pub(super) fn to_variant(&self, stack: &Stack, slot: Slot) -> Result<Variant, Exit> {
        Ok(match stack.get(slot) {
            Lua::Nil => Variant::Nil,
            Lua::Bool(value) => Variant::Int(value.into()),
            Lua::Number(value) => Variant::Float(value),
            Lua::String(bytes) => {
                self.meter.charge(bytes.len() / 4);
                self.note_shown(bytes);
                String::from_utf8_lossy(bytes).into_owned().into()
            }
            Lua::Function => self.to_callable(stack, slot)?,
            Lua::Wrapper(wrapper) if let Some(value) = self.unwrap(stack, wrapper)? => {
                self.shared.cycles.borrow_mut().suspect(&value);
                value
            }
            Lua::Wrapper(_) | Lua::Other("userdata") => {
                return raise("Can not convert userdata to godot variant.");
            }
            other @ (Lua::Table | Lua::Other(_)) => {
                let name = other.type_name();
                let message = format!(
                    "a Lua {name} can't be handed to the game, which gets null and logs \"Unhandled lua type: {name}\""
                );
                let finding = Finding::new(Code::UNCONVERTIBLE_VALUE, message)
                    .help("build an Array with Array.create() and :append()");
                self.report(finding.about(name), self.here(stack));
                Variant::Nil
            }
        })
    }

    pub(super) fn to_variants(
        &self,
        stack: &Stack,
        slots: std::ops::Range<Slot>,
    ) -> Result<Vec<Variant>, Exit> {
        slots.map(|slot| self.to_variant(stack, slot)).collect()
    }
}
