//! An Array: counted from 0, with methods that need a colon.

use std::rc::Rc;

use super::callable::MOST_ARGUMENTS;
use super::{Kind, describe_handle, is_untyped};
use crate::analysis::wording::builtin;
use crate::game::api::Type;
use crate::host::bridge::game_cost::Operation;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::state::raise;
use crate::host::bridge::{Exit, Native, Reply, SandboxState, Stack};
use crate::world::{Array, Variant};

pub const NATIVES: &[(&str, Native)] = &[
    ("__index", index),
    ("__newindex", new_index),
    ("__len", length),
    ("__tostring", describe_handle),
    ("create", create),
    ("iter", iter),
];

const DOT_CALL: &str = "no indexable godot value was provided (did you use `.` instead of `:`?)";

/// The Array in the first slot, and whether its elements' classes are unknown to the mod.
fn this(stack: &Stack, state: &SandboxState) -> Result<(Rc<Array>, bool), Exit> {
    let wrapper = Kind::Array.expect(stack, 0)?;
    match state.handle(stack, wrapper)?.0 {
        Variant::Array(array) => Ok((array, is_untyped(wrapper))),
        _ => stack.wrong_type(0, "GDArray"),
    }
}

fn create(stack: &mut Stack, state: &SandboxState) -> Reply {
    Ok(state.push_variant(stack, &Variant::empty(Type::Array(None)), false))
}

fn length(stack: &mut Stack, state: &SandboxState) -> Reply {
    stack.push_number(this(stack, state)?.0.items().len() as f64);
    Ok(1)
}

fn index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (array, untyped) = this(stack, state)?;
    let Some(number) = stack.as_number(1) else { return push_method(stack, state, Kind::Array) };
    if number % 1.0 > 0.0 {
        return stack.bad_argument(1, "expected integer but got number");
    }
    let (index, size) = (number as i64, array.items().len() as i64);
    let element = usize::try_from(if index < 0 { index.saturating_add(size) } else { index })
        .ok()
        .and_then(|at| array.items().get(at).cloned());
    match element {
        Some(element) => Ok(push_element(stack, state, &element, untyped)),
        // The game's count is one too low.
        None => raise(format!("GDArray index ({index}) out of bounds ({} elements)", size - 1)),
    }
}

fn new_index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let ((array, _), index, value) =
        (this(stack, state)?, stack.number(1)? as i64, state.to_variant(stack, 2)?);
    let size = array.items().len() as i64;
    if !(0..=size).contains(&index) {
        return raise(format!("GDArray new index ({index}) out of bounds (0-{}+1)", size - 1));
    }
    state.act(stack, None, |world| {
        let Some(value) = world.new_element(&array, &value) else { return };
        array.edit(|items| if index == size { items.push(value) } else { items[index as usize] = value });
    })?;
    Ok(0)
}

fn iter(stack: &mut Stack, state: &SandboxState) -> Reply {
    this(stack, state)?;
    stack.push_native(next, None);
    stack.push_copy(0);
    stack.push_number(-1.0);
    Ok(3)
}

fn next(stack: &mut Stack, state: &SandboxState) -> Reply {
    let ((array, untyped), index) = (this(stack, state)?, stack.number(1)? + 1.0);
    let Some(element) = array.items().get(index as usize).cloned() else { return Ok(0) };
    stack.push_number(index);
    Ok(1 + push_element(stack, state, &element, untyped))
}

fn push_element(stack: &Stack, state: &SandboxState, element: &Variant, untyped: bool) -> usize {
    if element.object().is_some() {
        state.bill(stack, Operation::ReadElement);
    }
    state.push_variant(stack, element, untyped)
}

/// What a name means on an Array, Dictionary or Vector2: an entry of the metatable, or a method of Godot's.
pub fn push_method(stack: &mut Stack, state: &SandboxState, kind: Kind) -> Reply {
    let Lua::String(name) = stack.get(1) else { return Ok(0) };
    if state.push_from_metatable(stack, kind, name) {
        return Ok(1);
    }
    let (ty, name) = (type_of(kind), String::from_utf8_lossy(name));
    if let Some(finding) = builtin::bad_call(ty, &name, None) {
        state.report(finding, state.here(stack));
        if state.game().bridge().knows_array_methods {
            return Ok(0);
        }
    }
    stack.push_native(call_method, Some(1));
    Ok(1)
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Dictionary => "Dictionary",
        Kind::Vector2 | Kind::Proxy => "Vector2",
        _ => "Array",
    }
}

fn call_method(stack: &mut Stack, state: &SandboxState) -> Reply {
    let given = stack.len();
    let name = stack.text(stack.push_bound())?;
    let (receiver, untyped) = match stack.get(0) {
        Lua::Wrapper(wrapper) if Kind::of(wrapper) == Some(Kind::Proxy) => {
            (super::vector::current(stack, state, wrapper)?, false)
        }
        Lua::Wrapper(wrapper) if Kind::of(wrapper) != Some(Kind::Object) => {
            (state.to_variant(stack, 0)?, is_untyped(wrapper))
        }
        _ => {
            let message = format!("bad argument #1 to '{name}' ({DOT_CALL})");
            return Err(state.explained_error(stack, builtin::dot_call(&name), &message));
        }
    };
    if given > 1 + MOST_ARGUMENTS {
        return raise("godot-sandbox only supports up to 8 arguments");
    }
    let arguments = state.to_variants(stack, 1..given)?;
    let result = state.act(stack, None, |world| world.call_builtin(&receiver, &name, &arguments))?;
    Ok(state.push_variant(stack, &result, untyped))
}
