//! The standard library as the game has it, less any way out of the sandbox. `lua/sandbox.lua` has the rest.

mod base;
mod debug;
mod format;
mod math;
mod modules;
mod time;

use super::raw::Lua;
use super::state::{PRELUDE_NAME, Prelude, raise};
use super::{Exit, Native, SandboxState, Slot, Stack};
use crate::base::value::Allowance;
use crate::host::bridge::Compiled;

pub fn open(stack: &mut Stack, state: &SandboxState) -> Result<(), Exit> {
    static COMPILED: Compiled = Compiled::new();
    let globals = stack.push_globals();
    stack.set_natives(globals, &[("print", base::print)]);
    for (name, natives) in [("os", time::OS), ("debug", debug::DEBUG)] {
        stack.set_natives(stack.push_table(16), natives);
        stack.set_field(globals, name);
    }
    stack.set_natives(stack.push_field(globals, "math"), math::MATH);

    let source = include_bytes!("../../../../lua/sandbox.lua");
    stack.load_cached(source, PRELUDE_NAME, &COMPILED).map_err(|message| Exit::Error(message.into()))?;
    let first = stack.top();
    let internals = stack.push_table(8);
    stack.set_natives(internals, base::INTERNALS);
    stack.set_natives(internals, modules::INTERNALS);
    stack.push_debug_library();
    stack.push_bool(state.mod_id.is_some());
    stack.call(first, None)?;
    let [on_error, print_any, require, call_on_module, collectgarbage, lent, borrowed] =
        std::array::from_fn(|index| stack.keep(first + index));
    let prelude = Prelude { on_error, print_any, require, call_on_module, collectgarbage, lent, borrowed };
    state.prelude.get_or_init(|| prelude);
    if state.shared.debugging.is_some() { state.open_inspector(stack) } else { Ok(()) }
}

/// Reading arguments as the standard library does, with its messages.
impl Stack<'_> {
    pub fn set_natives(&mut self, table: Slot, natives: &[(&str, Native)]) {
        for (name, native) in natives {
            self.push_bytes(name);
            self.push_native(*native, None);
            self.set_pair(table);
        }
    }

    pub fn bad_argument<T>(&self, slot: Slot, problem: &str) -> Result<T, Exit> {
        let name = self
            .frame(0, true)
            .and_then(|frame| frame.name.map(String::from_utf8_lossy))
            .unwrap_or("?".into());
        raise(format!("bad argument #{} to '{name}' ({problem})", slot + 1))
    }

    #[cold]
    pub fn wrong_type<T>(&self, slot: Slot, expected: &str) -> Result<T, Exit> {
        let given = if slot < self.len() { self.get(slot).type_name() } else { "no value" };
        self.bad_argument(slot, &format!("{expected} expected, got {given}"))
    }

    #[inline]
    pub fn number(&self, slot: Slot) -> Result<f64, Exit> {
        self.as_number(slot).map_or_else(|| self.wrong_type(slot, "number"), Ok)
    }

    /// A string that is short enough to copy, or `None` for any other type.
    #[inline]
    pub fn bytes(&self, slot: Slot) -> Result<Option<&[u8]>, Exit> {
        match self.get(slot) {
            Lua::String(text) if text.len() > Allowance::MOST_BYTES => {
                self.bad_argument(slot, "string too long")
            }
            Lua::String(text) => Ok(Some(text)),
            _ => Ok(None),
        }
    }

    /// A string, or a number as text.
    pub fn text(&self, slot: Slot) -> Result<String, Exit> {
        match (self.bytes(slot)?, self.get(slot)) {
            (Some(text), _) => Ok(String::from_utf8_lossy(text).into_owned()),
            (_, Lua::Number(number)) => Ok(crate::base::text::number(number)),
            _ => self.wrong_type(slot, "string"),
        }
    }
}
