//! The variables of paused code, as text. Listing them runs no code of the mod's: `lua/inspect.lua` reads them raw.

use std::rc::Rc;

use super::{Paused, StackFrame};
use crate::base::text::{count, excerpt, is_identifier, lua_string, number};
use crate::game::api::Type;
use crate::host::bridge::Compiled;
use crate::host::bridge::meter::Cause;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::state::PRELUDE_NAME;
use crate::host::bridge::{Exit, Sandbox, SandboxState, Slot, Stack};
use crate::world::{Id, Variant, World};

const LONGEST_TEXT: usize = 10_000;
const MOST_ELEMENTS: usize = 10_000;
/// To `inspect.lua`, level 0 is the debug function that it calls, and level 1 is itself.
const INSPECTOR_LEVELS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Locals,
    Upvalues,
    /// Without the standard library.
    Globals,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub text: String,
    /// Lua's name for the type, or the game's for a value of the game's.
    pub type_name: &'static str,
    /// What [`Paused::children`] takes, until Lua runs on.
    pub children: Option<usize>,
}

impl Variable {
    pub fn is_true(&self) -> bool {
        !matches!((self.type_name, self.text.as_str()), ("nil", _) | ("boolean", "false"))
    }
}

#[derive(Clone)]
pub(super) enum Parent {
    /// By its number in `inspect.lua`.
    Table(Rc<Sandbox>, usize),
    Game(Variant),
}

impl SandboxState {
    /// Loads `inspect.lua`, and hands it the debug library.
    pub(in crate::host::bridge) fn open_inspector(&self, stack: &mut Stack) -> Result<(), Exit> {
        static COMPILED: Compiled = Compiled::new();
        let source = include_bytes!("../../../../lua/inspect.lua");
        stack.load_cached(source, PRELUDE_NAME, &COMPILED).map_err(|message| Exit::Error(message.into()))?;
        let function = stack.top();
        stack.push_debug_library();
        stack.call(function, None)?;
        self.inspector.get_or_init(|| stack.keep(function));
        Ok(())
    }

    /// Calls a function of `inspect.lua` on a budget of its own, and leaves the paused call as it was.
    fn inspect(
        &self,
        stack: &mut Stack,
        (function, subject, source): (&str, usize, &str),
        parents: &mut Vec<Parent>,
    ) -> Result<Vec<Variable>, String> {
        let (height, errors, charge) = (stack.len(), self.errors.take(), self.meter.remaining());
        self.meter.set_remaining(self.shared.limits.instructions);
        stack.push_ref(*self.inspector.get().expect("an observed state has an inspector"));
        let first = stack.push_field(height, function);
        stack.push_number(subject as f64);
        stack.push_bytes(source);
        _ = stack.call(first, None);
        let result = match (self.meter.resume(), stack.get(first)) {
            (Some(Cause::Interrupted), _) => Err("interrupted".into()),
            (Some(cause), _) => Err(self.stop_finding(cause).message),
            (None, Lua::String(message)) => Err(String::from_utf8_lossy(message).into_owned()),
            (None, _) => {
                let mut variables = self.read_entries(stack, first, parents);
                let metatable = self.read_entries(stack, first + 1, parents).pop();
                variables.extend(metatable.map(|it| Variable { name: "(metatable)".into(), ..it }));
                Ok(variables)
            }
        };
        stack.truncate(height);
        self.errors.replace(errors);
        self.meter.set_remaining(charge);
        self.sandbox().rearm();
        result
    }

    fn read_entries(&self, stack: &mut Stack, list: Slot, parents: &mut Vec<Parent>) -> Vec<Variable> {
        let mut variables = Vec::new();
        if matches!(stack.get(list), Lua::Table) {
            _ = stack.each_pair::<()>(list, |stack, index| {
                let [key, value, kept] =
                    ["key", "value", "kept"].map(|name| stack.push_field(index + 1, name));
                let mut variable = self.describe(stack, value, parents);
                variable.name = name_of_key(self.describe(stack, key, &mut Vec::new()));
                if let Lua::Number(kept) = stack.get(kept) {
                    parents.push(Parent::Table(self.sandbox(), kept as usize));
                    variable.children = Some(parents.len() - 1);
                }
                variables.push(variable);
                Ok(())
            });
        }
        variables
    }

    fn describe(&self, stack: &mut Stack, slot: Slot, parents: &mut Vec<Parent>) -> Variable {
        let type_name = stack.get(slot).type_name();
        let text = match stack.get(slot) {
            Lua::Bool(value) => value.to_string(),
            Lua::Number(value) => number(value),
            Lua::String(bytes) => quote(&String::from_utf8_lossy(bytes)),
            Lua::Table => {
                let mut fields = 0;
                let is_whole = stack.each_pair(slot, |_, _| {
                    fields += 1;
                    if fields < MOST_ELEMENTS { Ok(()) } else { Err(()) }
                });
                format!(
                    "table ({}{})",
                    count(fields, "field"),
                    if is_whole.is_ok() { "" } else { " or more" }
                )
            }
            Lua::Wrapper(wrapper) => match self.peek(wrapper) {
                Some(value) => return describe_variant(&self.shared.world.borrow(), &value, parents),
                None => "a game value from an earlier call".into(),
            },
            _ => type_name.into(),
        };
        Variable { name: String::new(), text, type_name, children: None }
    }
}

fn quote(text: &str) -> String {
    lua_string(&excerpt(text, LONGEST_TEXT))
}

/// `name` for a string that is one, and else `[key]`.
fn name_of_key(key: Variable) -> String {
    match key.text.strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
        Some(name) if is_identifier(name) => name.to_owned(),
        _ => format!("[{}]", excerpt(&key.text, 200)),
    }
}

fn describe_variant(world: &World, value: &Variant, parents: &mut Vec<Parent>) -> Variable {
    let (type_name, text, has_children) = match value {
        Variant::Object(id) if world.is_freed(*id) => {
            ("Object", format!("{} (freed)", world.handle(*id)), false)
        }
        Variant::Object(id) => (world.class(*id).name, world.handle(*id).to_string(), true),
        Variant::Array(array) => {
            ("Array", format!("Array ({})", count(array.items().len(), "element")), true)
        }
        Variant::Dictionary(entries) => {
            ("Dictionary", format!("Dictionary ({})", count(entries.len(), "key")), true)
        }
        Variant::Callable(_) => ("Callable", "Callable".into(), false),
        Variant::Text(_) => ("string", quote(value.text()), false),
        Variant::Nil => ("nil", "nil".into(), false),
        Variant::Bool(flag) => ("boolean", flag.to_string(), false),
        Variant::Int(_) | Variant::Float(_) => ("number", world.export(value).to_string(), false),
        _ => ("userdata", world.export(value).to_string(), false),
    };
    parents.extend(has_children.then(|| Parent::Game(value.clone())));
    Variable { name: String::new(), text, type_name, children: has_children.then(|| parents.len() - 1) }
}

/// The game's own properties, and those of the engine's that are set. Reading an unset one that holds objects would
/// build them, and so change what the mod finds in the tree.
fn properties(world: &mut World, id: Id) -> Vec<(String, Variant)> {
    let mut found = Vec::new();
    for field in world.class(id).members() {
        let is_plain =
            matches!(field.field_type(), Some(Type::Bool | Type::Int | Type::Float | Type::String));
        if (is_plain && field.script) || world.stored(id, field).is_some() {
            found.push((field.name.to_owned(), world.read_quietly(id, field)));
        }
    }
    found.sort_by(|(a, _), (b, _)| a.cmp(b));
    found
}

/// Lists first and in order, then names.
fn sorted(mut variables: Vec<Variable>) -> Vec<Variable> {
    variables.sort_by_cached_key(|variable| {
        let index = variable.name.trim_matches(['[', ']']).parse::<i64>().ok();
        (index.is_none(), index, variable.name.starts_with('('), variable.name.clone())
    });
    variables
}

impl Paused<'_, '_> {
    /// `frame` is an index into [`frames`](Self::frames). A local that another of its name hides is left out.
    pub fn variables(&mut self, frame: usize, scope: Scope) -> Vec<Variable> {
        let function = match scope {
            Scope::Locals => "locals",
            Scope::Upvalues => "upvalues",
            Scope::Globals => return sorted(self.inspect_frame(frame, "globals", "").unwrap_or_default()),
        };
        let all = self.inspect_frame(frame, function, "").unwrap_or_default();
        let is_visible = |index: &usize| all[index + 1..].iter().all(|later| later.name != all[*index].name);
        (0..all.len()).filter(is_visible).map(|index| all[index].clone()).collect()
    }

    /// Runs an expression or a statement in a frame, whose locals and upvalues it can read and assign.
    pub fn evaluate(&mut self, frame: usize, source: &str) -> Result<Vec<Variable>, String> {
        self.inspect_frame(frame, "evaluate", source)
    }

    /// The fields, properties or elements behind a [`Variable::children`].
    pub fn children(&mut self, parent: usize) -> Vec<Variable> {
        match self.parents.get(parent).cloned() {
            Some(Parent::Table(sandbox, kept)) => {
                sorted(self.inspect_state(&sandbox, false, ("fields", kept, "")).unwrap_or_default())
            }
            Some(Parent::Game(value)) => self.parts_of(&value),
            None => Vec::new(),
        }
    }

    fn parts_of(&mut self, value: &Variant) -> Vec<Variable> {
        let world = &mut *self.state.shared.world.borrow_mut();
        let parts = match value {
            Variant::Object(id) if !world.is_freed(*id) => properties(world, *id),
            Variant::Dictionary(dictionary) => (dictionary.entries().into_iter().take(MOST_ELEMENTS))
                .map(|(key, value)| (name_of_key(describe_variant(world, &key, &mut Vec::new())), value))
                .collect(),
            _ => (value.items().into_iter().take(MOST_ELEMENTS).enumerate())
                .map(|(index, item)| (format!("[{index}]"), item))
                .collect(),
        };
        let describe = |(name, part)| Variable { name, ..describe_variant(world, &part, &mut self.parents) };
        parts.into_iter().map(describe).collect()
    }

    fn inspect_frame(&mut self, frame: usize, function: &str, source: &str) -> Result<Vec<Variable>, String> {
        let StackFrame { sandbox, level, is_on_paused_thread, .. } =
            self.frames().into_iter().nth(frame).ok_or("there is no such frame")?;
        self.inspect_state(&sandbox, is_on_paused_thread, (function, level + INSPECTOR_LEVELS, source))
    }

    fn inspect_state(
        &mut self,
        sandbox: &Sandbox,
        is_on_paused_thread: bool,
        request: (&str, usize, &str),
    ) -> Result<Vec<Variable>, String> {
        match is_on_paused_thread {
            true => self.state.inspect(self.stack, request, &mut self.parents),
            false => sandbox.with_stack(|stack, state| state.inspect(stack, request, &mut self.parents)),
        }
    }

    /// Lets the collector have the tables that were shown.
    pub(super) fn forget_tables(&mut self) {
        let mut parents = std::mem::take(&mut self.parents);
        parents.dedup_by(
            |a, b| matches!((a, b), (Parent::Table(a, _), Parent::Table(b, _)) if Rc::ptr_eq(a, b)),
        );
        for parent in parents {
            if let Parent::Table(sandbox, _) = parent {
                _ = self.inspect_state(&sandbox, false, ("forget", 0, ""));
            }
        }
    }
}
