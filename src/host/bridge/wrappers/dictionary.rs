//! A Dictionary, which only the newest bridge has. Godot's method names hide keys of the same name.

use std::rc::Rc;

use super::array::push_method;
use super::{Kind, describe_handle};
use crate::analysis::wording::builtin;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::{Exit, Native, Reply, SandboxState, Stack};
use crate::world::{Dictionary, Variant};

pub const NATIVES: &[(&str, Native)] = &[
    ("__index", index),
    ("__newindex", new_index),
    ("__len", length),
    ("__tostring", describe_handle),
    ("create", create),
];

fn this(stack: &Stack, state: &SandboxState) -> Result<Rc<Dictionary>, Exit> {
    match state.handle(stack, Kind::Dictionary.expect(stack, 0)?)?.0 {
        Variant::Dictionary(dictionary) => Ok(dictionary),
        _ => stack.wrong_type(0, "GDDictionary"),
    }
}

fn create(stack: &mut Stack, state: &SandboxState) -> Reply {
    Ok(state.push_variant(stack, &Variant::dictionary([]), false))
}

fn length(stack: &mut Stack, state: &SandboxState) -> Reply {
    stack.push_number(this(stack, state)?.len() as f64);
    Ok(1)
}

fn index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let dictionary = this(stack, state)?;
    if matches!(stack.get(1), Lua::String(name) if builtin::has_method("Dictionary", &String::from_utf8_lossy(name)))
    {
        return push_method(stack, state, Kind::Dictionary);
    }
    let value = dictionary.get(&state.to_variant(stack, 1)?).unwrap_or_default();
    Ok(state.push_variant(stack, &value, true))
}

fn new_index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (dictionary, key, value) =
        (this(stack, state)?, state.to_variant(stack, 1)?, state.to_variant(stack, 2)?);
    state.act(stack, None, |_| dictionary.set(key, value))?;
    Ok(0)
}
