//! Plain [`Value`]s in and out of any Lua state, by copy and without the game's losses.

use std::rc::{Rc, Weak};

use super::raw::{Lua, Ref};
use super::state::raise;
use super::wrappers::Kind;
use super::{Exit, Label, Reply, Sandbox, SandboxState, Slot, Stack};
use crate::error::refuse;
use crate::{Function, Value};

const DEEPEST: usize = 64;
const MOST_VALUES: usize = 5_000_000;
/// Lua gives a C function 8,000 slots.
const MOST_AT_ONCE: usize = 7_000;

pub fn read(stack: &mut Stack, state: &SandboxState, slot: Slot) -> Result<Value, Exit> {
    Reader { state, open_tables: Vec::new(), values: 0 }.read(stack, slot)
}

/// The values from `first` to the top.
pub fn read_from(stack: &mut Stack, state: &SandboxState, first: Slot) -> Result<Vec<Value>, Exit> {
    if stack.len() > first + MOST_AT_ONCE {
        return raise("too many values at once");
    }
    (first..stack.len()).map(|slot| read(stack, state, slot)).collect()
}

struct Reader<'a> {
    state: &'a SandboxState,
    open_tables: Vec<usize>,
    values: usize,
}

impl Reader<'_> {
    #[inline]
    fn read(&mut self, stack: &mut Stack, slot: Slot) -> Result<Value, Exit> {
        Ok(match stack.get(slot) {
            Lua::Nil => Value::Nil,
            Lua::Bool(value) => value.into(),
            Lua::Number(value) => Value::number(value),
            Lua::String(bytes) => {
                self.values += bytes.len() / 32;
                String::from_utf8_lossy(bytes).into_owned().into()
            }
            Lua::Function => {
                Value::Function(self.state.sandbox().function(stack.keep(slot), "a function".into()))
            }
            Lua::Table => return self.table(stack, slot),
            Lua::Wrapper(wrapper) if Kind::of(wrapper) == Some(Kind::Object) => {
                let world = self.state.shared.world.borrow();
                world.handle(world.known(wrapper.first, wrapper.second)?).into()
            }
            Lua::Wrapper(wrapper) if let Some(value) = self.state.unwrap(stack, wrapper)? => {
                self.state.shared.world.borrow().export(&value)
            }
            other => format!("<{}>", other.type_name()).into(),
        })
    }

    /// A table inside itself, as in `M.__index = M`, is left out.
    fn table(&mut self, stack: &mut Stack, slot: Slot) -> Result<Value, Exit> {
        if self.open_tables.contains(&stack.identity(slot)) {
            return Ok(Value::Nil);
        }
        self.open_tables.push(stack.identity(slot));
        let mut entries = Vec::new();
        stack.each_pair(slot, |stack, key| {
            self.values += 1;
            self.state.meter.charge(20);
            if self.values > MOST_VALUES || self.open_tables.len() > DEEPEST {
                return raise(format!(
                    "the table is too large to copy: more than {DEEPEST} levels or {MOST_VALUES} values"
                ));
            }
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
                .then_with(|| a.as_str().cmp(&b.as_str()))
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
        Value::Object(object) => state.push_object(stack, object.id, object.epoch, false),
        Value::List(items) => {
            push_table(stack, state, items.iter().zip(1..).map(|(item, index)| (Value::Int(index), item)))
        }
        Value::Map(entries) => {
            push_table(stack, state, entries.iter().map(|(key, value)| (key.clone(), value)))
        }
        Value::Function(function) => {
            let mut foreign = state.foreign.borrow_mut();
            foreign.push(function.clone());
            let slot = stack.len();
            stack.push_number(foreign.len() as f64 - 1.0);
            stack.push_native(call_foreign, Some(slot));
            stack.remove_below_top();
        }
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

fn call_foreign(stack: &mut Stack, state: &SandboxState) -> Reply {
    let arguments = read_from(stack, state, 0)?;
    stack.truncate(0);
    let Lua::Number(index) = stack.get(stack.push_bound()) else { return Ok(0) };
    let function = state.foreign.borrow()[index as usize].clone();
    let results = function.call(&arguments);
    state.meter.charge(200 + state.shared.pending_cost.take());
    let results = results?;
    push_all(stack, state, &results)?;
    Ok(results.len())
}

impl Sandbox {
    /// A kept Lua function as a value that Rust and other states can call.
    pub(super) fn function(self: &Rc<Self>, function: Ref, label: Label) -> Function {
        let sandbox = Rc::downgrade(self);
        let home = Some(sandbox.clone() as Weak<dyn std::any::Any>);
        let mut value = Function::new(move |arguments| {
            let Some(sandbox) = sandbox.upgrade() else {
                refuse!("this function is from before a reload or restart, and is dead")
            };
            let label =
                if sandbox.state().mod_id.is_some() { &label } else { &Label::Borrowed("the script") };
            Ok(sandbox.enter(label, |stack, state| {
                stack.push_ref(function);
                let first = stack.top();
                push_all(stack, state, arguments)?;
                stack.run(first)?;
                read_from(stack, state, first)
            })?)
        });
        value.home = home;
        value
    }

    /// A global function of the state's, by name.
    pub fn global_function(self: &Rc<Self>, name: &str) -> Option<Function> {
        self.with_stack(|stack, _| {
            let slot = stack.push_field(stack.push_globals(), name);
            matches!(stack.get(slot), Lua::Function)
                .then(|| self.function(stack.keep(slot), name.to_owned().into()))
        })
    }

    /// The state's `require`, and the function that calls a module's method on the module.
    pub fn module_functions(self: &Rc<Self>) -> [Function; 2] {
        let prelude = self.state().prelude();
        [prelude.require, prelude.call_on_module].map(|function| self.function(function, "a module".into()))
    }

    /// The names of the state's global functions that start with `prefix`, sorted.
    pub fn global_function_names(&self, prefix: &str) -> Vec<String> {
        let mut names = Vec::new();
        self.with_stack(|stack, _| {
            _ = stack.each_pair::<()>(stack.push_globals(), |stack, key| {
                if let (Lua::String(name), Lua::Function) = (stack.get(key), stack.get(key + 1)) {
                    names.extend(
                        name.starts_with(prefix.as_bytes())
                            .then(|| String::from_utf8_lossy(name).into_owned()),
                    );
                }
                Ok(())
            });
        });
        names.sort();
        names
    }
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
