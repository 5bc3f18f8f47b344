//! Functions across states: a Lua function as a [`Function`], and a [`Function`] as a Lua function. Each side lets go
//! of one once the other has.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

use super::raw::Lua;
use super::{Label, Reply, Sandbox, SandboxState, Slot, Stack, plain};
use crate::Function;
use crate::base::error::refuse;

#[derive(Default)]
pub struct Functions {
    last_key: u64,
    /// Keys of the prelude's `lent` table whose [`Function`]s have been dropped.
    returned: Rc<RefCell<Vec<u64>>>,
    /// The functions from elsewhere, by their keys in the prelude's weak `borrowed` table.
    borrowed: FxHashMap<u64, Function>,
    next_sweep: usize,
}

/// A key of the `lent` table. Dropping it can happen at any moment, so the state removes the entry later.
struct Loan {
    key: u64,
    returned: Rc<RefCell<Vec<u64>>>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.returned.borrow_mut().push(self.key);
    }
}

impl SandboxState {
    fn new_key(&self) -> u64 {
        let mut functions = self.functions.borrow_mut();
        functions.last_key += 1;
        functions.last_key
    }

    /// How many of the state's functions something outside it holds.
    pub(super) fn functions_on_loan(&self) -> usize {
        Rc::strong_count(&self.functions.borrow().returned) - 1
    }

    /// Lets the collector have the functions that nothing outside the state holds any more.
    pub(super) fn release_functions(&self, stack: &mut Stack) {
        let lent = stack.len();
        stack.push_ref(self.prelude().lent);
        for key in self.functions.borrow().returned.take() {
            stack.push_number(key as f64);
            stack.push_nil();
            stack.set_pair(lent);
        }
        stack.truncate(lent);
    }

    /// The function in `slot` as a value that Rust and other states can call.
    pub(super) fn lend(&self, stack: &mut Stack, slot: Slot, label: Label) -> Function {
        self.release_functions(stack);
        let loan = Loan { key: self.new_key(), returned: self.functions.borrow().returned.clone() };
        let lent = stack.len();
        stack.push_ref(self.prelude().lent);
        stack.push_number(loan.key as f64);
        stack.push_copy(slot);
        stack.set_pair(lent);
        stack.truncate(lent);

        let label = if self.mod_id.is_some() { label } else { "the script".into() };
        let sandbox = self.sandbox.clone();
        let mut function = Function::new(move |arguments| {
            let (Some(sandbox), loan) = (sandbox.upgrade(), &loan) else {
                refuse!("this function is from before a reload or restart, and is dead")
            };
            Ok(sandbox.enter(&label, |stack, state| {
                stack.push_ref(state.prelude().lent);
                let first = stack.push_item(stack.top(), loan.key);
                plain::push_all(stack, state, arguments)?;
                stack.run(first)?;
                plain::read_from(stack, state, first)
            })?)
        });
        function.home = Some(self.sandbox.clone() as Weak<dyn std::any::Any>);
        function
    }

    /// Pushes a Lua function that calls `function`.
    pub(super) fn push_borrowed(&self, stack: &mut Stack, function: &Function) {
        let (key, borrowed) = (self.new_key(), stack.len());
        stack.push_ref(self.prelude().borrowed);
        let mut functions = self.functions.borrow_mut();
        if functions.borrowed.len() >= functions.next_sweep {
            functions.borrowed.retain(|key, _| {
                let is_alive = !stack.is_nil(stack.push_item(borrowed, *key));
                stack.truncate(borrowed + 1);
                is_alive
            });
            functions.next_sweep = functions.borrowed.len() * 9 / 8 + 256;
        }
        functions.borrowed.insert(key, function.clone());
        stack.push_number(key as f64);
        stack.push_native(call_borrowed, Some(borrowed + 1));
        stack.push_copy(borrowed + 1);
        stack.push_copy(borrowed + 2);
        stack.set_pair(borrowed);
        stack.remove_below_top();
        stack.remove_below_top();
    }
}

fn call_borrowed(stack: &mut Stack, state: &SandboxState) -> Reply {
    let arguments = plain::read_from(stack, state, 0)?;
    stack.truncate(0);
    let Lua::Number(key) = stack.get(stack.push_bound()) else { return Ok(0) };
    let function = state.functions.borrow().borrowed[&(key as u64)].clone();
    let results = function.call(&arguments);
    state.meter.charge(200 + state.shared.pending_cost.take());
    let results = results?;
    plain::push_all(stack, state, &results)?;
    Ok(results.len())
}

impl Sandbox {
    /// A global function of the state's, by name.
    pub fn global_function(&self, name: &str) -> Option<Function> {
        self.with_stack(|stack, state| {
            let slot = stack.push_field(stack.push_globals(), name);
            matches!(stack.get(slot), Lua::Function).then(|| state.lend(stack, slot, name.to_owned().into()))
        })
    }

    /// The state's `require`, and the function that calls a module's method on the module.
    pub fn module_functions(&self) -> [Function; 2] {
        self.with_stack(|stack, state| {
            [state.prelude().require, state.prelude().call_on_module].map(|function| {
                stack.push_ref(function);
                state.lend(stack, stack.top(), "a module".into())
            })
        })
    }

    /// The names of the state's global functions that start with `prefix`, sorted.
    pub fn global_function_names(&self, prefix: &str) -> Vec<String> {
        let mut names = Vec::new();
        self.with_stack(|stack, _| {
            _ = stack.each_pair::<()>(stack.push_globals(), |stack, key| {
                if let Lua::String(name) = stack.get(key)
                    && name.starts_with(prefix.as_bytes())
                    && matches!(stack.get(key + 1), Lua::Function)
                {
                    names.push(String::from_utf8_lossy(name).into_owned());
                }
                Ok(())
            });
        });
        names.sort();
        names
    }
}
