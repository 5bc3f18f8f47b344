//! Plain [`Value`]s in and out of any Lua state, by copy and without the game's losses.

use std::rc::Weak;

use super::raw::Lua;
use super::state::raise;
use super::wrappers::Kind;
use super::{Exit, Sandbox, SandboxState, Slot, Stack};
use crate::Value;
use crate::base::value::Allowance;

const DEEPEST: usize = 64;
/// Lua gives a C function 8,000 slots.
const MOST_AT_ONCE: usize = 7_000;

pub fn read(stack: &mut Stack, state: &SandboxState, slot: Slot) -> Result<Value, Exit> {
    Reader::new(state).read(stack, slot)
}

/// The values from `first` to the top, which share one allowance.
pub fn read_from(stack: &mut Stack, state: &SandboxState, first: Slot) -> Result<Vec<Value>, Exit> {
    if stack.len() > first + MOST_AT_ONCE {
        return raise("too many values at once");
    }
    let mut reader = Reader::new(state);
    (first..stack.len()).map(|slot| reader.read(stack, slot)).collect()
}

struct Reader<'a> {
    state: &'a SandboxState,
    open_tables: Vec<usize>,
    allowance: Allowance,
}

impl<'a> Reader<'a> {
    fn new(state: &'a SandboxState) -> Self {
        Self { state, open_tables: Vec::new(), allowance: Allowance::FULL }
    }

    #[inline]
    fn read(&mut self, stack: &mut Stack, slot: Slot) -> Result<Value, Exit> {
        Ok(match stack.get(slot) {
            Lua::Nil => Value::Nil,
            Lua::Bool(value) => value.into(),
            Lua::Number(value) => Value::number(value),
            Lua::String(bytes) => {
                self.allowance.spend_on_text(bytes.len())?;
                self.state.meter.charge(bytes.len() / 16);
                Value::from_bytes(bytes)
            }
            Lua::Function => {
                // Its closure and the two states' records of it take about as much as this many values.
                self.allowance.spend(10)?;
                Value::Function(self.state.lend(stack, slot, "a function".into()))
            }
            Lua::Table => return self.table(stack, slot),
            Lua::Wrapper(wrapper) if Kind::of(wrapper) == Some(Kind::Object) => {
                let world = self.state.shared.world.borrow();
                world.handle(world.known(wrapper.first, wrapper.second)?).into()
            }
            Lua::Wrapper(wrapper) if let Some(value) = self.state.unwrap(stack, wrapper)? => {
                self.state.shared.world.borrow().copy_out(&value, &mut self.allowance)?
            }
            other => format!("<{}>", other.type_name()).into(),
        })
    }

    /// A table inside itself, as in `M.__index = M`, is left out.
    fn table(&mut self, stack: &mut Stack, slot: Slot) -> Result<Value, Exit> {
        if self.open_tables.contains(&stack.identity(slot)) {
            return Ok(Value::Nil);
        }
        if self.open_tables.len() == DEEPEST {
            return raise(format!("the table is too large to copy: more than {DEEPEST} levels"));
        }
        self.open_tables.push(stack.identity(slot));
        let mut entries = Vec::new();
        stack.each_pair::<Exit>(slot, |stack, key| {
            self.allowance.spend(1)?;
            self.state.meter.charge(20);
            entries.push((self.read(stack, key)?, self.read(stack, key + 1)?));
            Ok(())
        })?;
        self.open_tables.pop();
        entries.retain(|(_, value)| *value != Value::Nil);
        // The order of `pairs` differs between systems.
        entries.sort_by(|(a, _), (b, _)| {
            let number = |key: &Value| key.as_f64().unwrap_or(f64::INFINITY);
            number(a)
                .total_cmp(&number(b))
                .then_with(|| a.as_bytes().cmp(&b.as_bytes()))
                .then_with(|| a.to_string().cmp(&b.to_string()))
        });
        let is_list = entries.iter().zip(1..).all(|((key, _), index)| *key == Value::Int(index));
        Ok(if is_list {
            Value::List(entries.into_iter().map(|(_, item)| item).collect())
        } else {
            Value::Map(entries)
        })
    }
}

pub fn push(stack: &mut Stack, state: &SandboxState, value: &Value) {
    match value {
        Value::Nil => stack.push_nil(),
        Value::Bool(value) => stack.push_bool(*value),
        Value::Int(value) => stack.push_number(*value as f64),
        Value::Float(value) => stack.push_number(*value),
        Value::String(text) => stack.push_bytes(text),
        Value::Bytes(bytes) => stack.push_bytes(bytes),
        Value::Object(object) => state.push_object(stack, object.id, object.epoch, false),
        Value::List(items) => {
            push_table(stack, state, items.iter().zip(1..).map(|(item, index)| (Value::Int(index), item)))
        }
        Value::Map(entries) => {
            push_table(stack, state, entries.iter().map(|(key, value)| (key.clone(), value)))
        }
        Value::Function(function) => state.push_borrowed(stack, function),
    }
}

fn push_table<'a>(
    stack: &mut Stack,
    state: &SandboxState,
    entries: impl Iterator<Item = (Value, &'a Value)>,
) {
    let table = stack.push_table(0);
    for (key, value) in entries {
        state.meter.charge(5);
        push(stack, state, &key);
        push(stack, state, value);
        stack.set_pair(table);
    }
}

pub fn push_all(stack: &mut Stack, state: &SandboxState, values: &[Value]) -> Result<(), Exit> {
    if values.len() > MOST_AT_ONCE {
        return raise("too many values at once");
    }
    values.iter().for_each(|value| push(stack, state, value));
    Ok(())
}

fn with_stack_of<R>(
    lua: &mlua::Lua,
    work: impl FnOnce(&mut Stack, &SandboxState) -> mlua::Result<R>,
) -> mlua::Result<R> {
    let sandbox = lua.app_data_ref::<Weak<Sandbox>>().and_then(|sandbox| sandbox.upgrade());
    sandbox.ok_or_else(|| mlua::Error::runtime("this Lua state isn't one of a host's"))?.with_stack(work)
}

impl mlua::IntoLua for Value {
    fn into_lua(self, lua: &mlua::Lua) -> mlua::Result<mlua::Value> {
        with_stack_of(lua, |stack, state| {
            push(stack, state, &self);
            stack.pop_mlua(lua)
        })
    }
}

impl mlua::FromLua for Value {
    fn from_lua(value: mlua::Value, lua: &mlua::Lua) -> mlua::Result<Self> {
        with_stack_of(lua, |stack, state| {
            stack.push_mlua(lua, value)?;
            read(stack, state, 0).map_err(|exit| match exit {
                Exit::Error(message) => mlua::Error::runtime(message),
                _ => mlua::Error::runtime("the hook was abandoned"),
            })
        })
    }
}
