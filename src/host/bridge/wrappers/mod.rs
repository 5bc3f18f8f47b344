//! The userdata that stand for Godot's values in a mod's state, and the handles behind them.

mod array;
mod callable;
mod dictionary;
mod globals;
mod object;
mod vector;

use std::cell::OnceCell;
use std::convert::Infallible;

use super::raw::{Lua, Ref};
use super::state::Place;
use super::{Exit, Native, SandboxState, Slot, Stack, Wrapper};
use crate::game::api::Member;
use crate::world::Variant;
use crate::{Code, Finding};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// Holds the object's number and its world's epoch.
    Object,
    /// These three hold a handle's slot and its scope.
    Array,
    Callable,
    Dictionary,
    /// Holds x and y.
    Vector2,
    /// A Vector2 property: the object's number, and an index into the proxied fields.
    Proxy,
}

const KINDS: [Kind; 6] =
    [Kind::Object, Kind::Array, Kind::Callable, Kind::Dictionary, Kind::Vector2, Kind::Proxy];
const TAG: u32 = 0x7477_6800;
/// Set on an object whose class the mod can't know, and on what holds or returns such objects.
const UNTYPED: u32 = 0x80;

impl Kind {
    #[inline]
    pub fn of(wrapper: Wrapper) -> Option<Self> {
        KINDS.get(((wrapper.tag & !UNTYPED) ^ TAG) as usize).copied()
    }

    fn wrap(self, first: u32, second: u32, untyped: bool) -> Wrapper {
        Wrapper { tag: TAG | self as u32 | if untyped { UNTYPED } else { 0 }, first, second }
    }

    fn type_name(self) -> &'static str {
        ["GDObject", "GDArray", "GDCallable", "GDDictionary", "GDVector2", "GDPropertyProxy"][self as usize]
    }

    /// The wrapper in a slot, or the error that the bridge gives for anything else.
    #[inline(always)]
    pub fn expect(self, stack: &Stack, slot: Slot) -> Result<Wrapper, Exit> {
        match stack.get(slot) {
            Lua::Wrapper(wrapper) if Self::of(wrapper) == Some(self) => Ok(wrapper),
            // Asking for no `Wrapper` here lets the one above stay in registers.
            _ => stack.wrong_type::<Infallible>(slot, self.type_name()).map(|never| match never {}),
        }
    }
}

fn is_untyped(wrapper: Wrapper) -> bool {
    wrapper.tag & UNTYPED != 0
}

/// By kind: the real metatable, and the copy of it that the mod sees. A mod that could reach the real one could
/// give it a `__gc`, in which no limit applies.
#[derive(Default)]
pub struct Metatables([OnceCell<(Ref, Ref)>; 6]);

impl Metatables {
    /// Builds a kind's metatable, and leaves its visible copy on the stack.
    pub fn install(&self, stack: &mut Stack, kind: Kind, natives: &[(&str, Native)]) {
        let (visible, real) = (stack.push_table(natives.len() + 1), stack.push_table(natives.len() + 1));
        for (name, native) in natives {
            stack.push_native(*native, None);
            stack.push_copy(stack.top());
            stack.set_field(real, name);
            stack.set_field(visible, name);
        }
        stack.push_bytes(kind.type_name());
        stack.set_field(visible, "__name");
        stack.push_copy(visible);
        stack.set_field(real, "__metatable");
        self.0[kind as usize].get_or_init(|| (stack.keep(real), stack.keep(visible)));
        stack.truncate(real);
    }

    #[inline]
    fn of(&self, kind: Kind) -> (Ref, Ref) {
        *self.0[kind as usize].get().expect("a state makes only the wrappers that it has metatables for")
    }
}

/// Arrays, Dictionaries and Callables are good only during the call that fetched them.
#[derive(Default)]
pub struct Handles {
    /// Each with the line that fetched it, if it is a method.
    slots: Vec<(Variant, Option<Place>)>,
    scope: u32,
    scopes_opened: u32,
    proxied: Vec<&'static Member>,
}

impl Handles {
    /// Returns what [`close_scope`](Self::close_scope) needs.
    #[inline]
    pub fn open_scope(&mut self) -> (u32, usize) {
        self.scopes_opened = self.scopes_opened.wrapping_add(1);
        (std::mem::replace(&mut self.scope, self.scopes_opened), self.slots.len())
    }

    #[inline]
    pub fn close_scope(&mut self, (outer, slots): (u32, usize)) {
        self.scope = outer;
        self.slots.truncate(slots);
    }
}

impl SandboxState {
    #[inline]
    pub fn push_object(&self, stack: &Stack, number: u32, epoch: u32, untyped: bool) {
        stack.push_wrapper(Kind::Object.wrap(number, epoch, untyped), self.metatables.of(Kind::Object).0);
    }

    pub(super) fn push_vector(&self, stack: &Stack, x: f32, y: f32) {
        stack.push_wrapper(
            Kind::Vector2.wrap(x.to_bits(), y.to_bits(), false),
            self.metatables.of(Kind::Vector2).0,
        );
    }

    pub(super) fn push_handle(&self, stack: &Stack, kind: Kind, value: &Variant, untyped: bool) {
        // A tail call leaves no frame of the mod's, so a method remembers the line that fetched it.
        let fetched_at = if kind == Kind::Callable { self.here(stack) } else { None };
        let mut handles = self.handles.borrow_mut();
        handles.slots.push((value.clone(), fetched_at));
        let wrapper = kind.wrap(handles.slots.len() as u32 - 1, handles.scope, untyped);
        drop(handles);
        stack.push_wrapper(wrapper, self.metatables.of(kind).0);
    }

    fn handle(&self, stack: &Stack, wrapper: Wrapper) -> Result<(Variant, Option<Place>), Exit> {
        let handles = self.handles.borrow();
        if let Some(held) =
            handles.slots.get(wrapper.first as usize).filter(|_| wrapper.second == handles.scope)
        {
            return Ok(held.clone());
        }
        drop(handles);
        let (what, help) = match Kind::of(wrapper) {
            Some(Kind::Callable) => ("method", "keep the object, and fetch its method in each hook"),
            Some(Kind::Dictionary) => {
                ("Dictionary", "fetch it again in each hook, or copy its entries into a Lua table")
            }
            _ => ("Array", "fetch it again in each hook, or copy its elements into a Lua table"),
        };
        let message = format!(
            "this {what} is used after the hook that fetched it; in the game it then means something else, or faults"
        );
        Err(self.fault(Finding::new(Code::STALE_HANDLE, message).help(help).about(what), self.here(stack)))
    }

    /// What a wrapper stands for, with no finding and no effect. `None` if it has outlived its call or its world.
    pub(super) fn peek(&self, wrapper: Wrapper) -> Option<Variant> {
        let (handles, mut world) = (self.handles.borrow(), self.shared.world.borrow_mut());
        match Kind::of(wrapper)? {
            Kind::Object => world.known(wrapper.first, wrapper.second).ok().map(Variant::Object),
            Kind::Vector2 => {
                Some(Variant::Vector2(f32::from_bits(wrapper.first), f32::from_bits(wrapper.second)))
            }
            Kind::Proxy => {
                let id = world.id(wrapper.first)?;
                Some(world.read_quietly(id, handles.proxied[wrapper.second as usize]))
            }
            _ if wrapper.second != handles.scope => None,
            _ => Some(handles.slots.get(wrapper.first as usize)?.0.clone()),
        }
    }

    /// The value that a wrapper hands to the game; `None` for one that can't be handed over.
    pub(super) fn unwrap(&self, stack: &Stack, wrapper: Wrapper) -> Result<Option<Variant>, Exit> {
        Ok(match Kind::of(wrapper) {
            Some(Kind::Object) => Some(object::as_argument(stack, self, wrapper)?.into()),
            Some(Kind::Array | Kind::Callable | Kind::Dictionary) => Some(self.handle(stack, wrapper)?.0),
            Some(Kind::Vector2) => {
                Some(Variant::Vector2(f32::from_bits(wrapper.first), f32::from_bits(wrapper.second)))
            }
            Some(Kind::Proxy) | None => None,
        })
    }

    /// Pushes the entry that a kind's visible metatable has under `name`, if any: that is where the bridge looks first.
    fn push_from_metatable(&self, stack: &Stack, kind: Kind, name: &[u8]) -> bool {
        stack.push_ref(self.metatables.of(kind).1);
        !stack.is_nil(stack.push_field(stack.top(), name))
    }
}

/// `GDArray: 3@0x...-temp`, with the scope where the game shows an address.
fn describe_handle(stack: &mut Stack, _: &SandboxState) -> super::Reply {
    let Lua::Wrapper(wrapper) = stack.get(0) else { return stack.wrong_type(0, "userdata") };
    let kind = Kind::of(wrapper).unwrap_or(Kind::Array);
    let lifetime = if kind == Kind::Callable { "" } else { "-temp" };
    stack.push_bytes(format!("{}: {}@0x{:08x}{lifetime}", kind.type_name(), wrapper.first, wrapper.second));
    Ok(1)
}
