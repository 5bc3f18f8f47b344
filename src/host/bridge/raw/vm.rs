//! Owning a Lua state: its context, its allocator and its hook.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};

use mlua::{LuaOptions, StdLib, ffi};

use super::entry::on_hook;
use super::{Ref, Stack};
use crate::host::bridge::SandboxState;

/// Smaller blocks are never refused, so that mlua and LuaJIT can always build an error. Passing the limit
/// with one stops the hook at its next instruction instead.
const ALWAYS_GRANTED: usize = 64 << 10;

pub(super) struct Context {
    pub state: SandboxState,
    pub main: *mut ffi::lua_State,
    /// True while Rust code holds a `Stack` and no Lua code runs above it.
    pub in_rust: Cell<bool>,
    /// LuaJIT's own `debug`.
    pub debug_library: Ref,
    /// mlua's allocator and its data.
    inner: (ffi::lua_Alloc, *mut c_void),
}

pub struct Vm {
    context: NonNull<Context>,
    lua: mlua::Lua,
}

impl Vm {
    /// A state with the base, string, table, math and bit libraries. The JIT compiler is never started, since
    /// only opening the `jit` library does that.
    pub fn new(state: SandboxState) -> mlua::Result<Self> {
        let lua = mlua::Lua::new_with(
            StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::BIT,
            LuaOptions::new(),
        )?;
        // Our allocator enforces the limit; this makes mlua expect failures and guard its own calls.
        lua.set_memory_limit(isize::MAX as usize)?;
        let (mut main, mut debug_library) = (ptr::null_mut(), Ref(ffi::LUA_NOREF));
        // SAFETY: the closure runs under mlua's protection, and pops what it pushes. The global that `luaopen_debug`
        // sets is replaced before any code of a mod's runs.
        unsafe {
            lua.exec_raw::<()>((), |thread| {
                main = thread;
                ffi::luaopen_debug(thread);
                debug_library = Ref(ffi::luaL_ref(thread, ffi::LUA_REGISTRYINDEX));
            })?;
        }
        state.meter.used.set(lua.used_memory());
        let mut data = ptr::null_mut();
        // SAFETY: `main` lives as long as `lua`.
        let inner = (unsafe { ffi::lua_getallocf(main, &raw mut data) }, data);
        let context = NonNull::from(Box::leak(Box::new(Context {
            state,
            main,
            in_rust: Cell::new(true),
            debug_library,
            inner,
        })));
        // SAFETY: `allocate` passes each request on to the old allocator, and `drop` restores that before freeing the context.
        unsafe { ffi::lua_setallocf(main, allocate, context.as_ptr().cast()) };
        let vm = Self { context, lua };
        vm.rearm();
        Ok(vm)
    }

    fn context(&self) -> &Context {
        // SAFETY: the context is freed only in `drop`, and is only ever shared.
        unsafe { self.context.as_ref() }
    }

    pub fn state(&self) -> &SandboxState {
        &self.context().state
    }

    pub fn lua(&self) -> &mlua::Lua {
        &self.lua
    }

    /// Sets the hook as the meter now wants it.
    pub fn rearm(&self) {
        self.context().rearm();
    }

    /// Lends the top of the main stack. Whatever `work` leaves there is dropped.
    pub fn with_stack<R>(&self, work: impl FnOnce(&mut Stack) -> R) -> R {
        let context = self.context();
        let outer = context.in_rust.replace(true);
        let mut stack = Stack::above(context);
        let result = work(&mut stack);
        stack.truncate(0);
        context.in_rust.set(outer);
        result
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        let Context { main, inner: (allocator, data), .. } = *self.context();
        // SAFETY: `self.lua` still keeps the state open. With the hook and our allocator gone, nothing can reach
        // the context, which came from `Box::leak`.
        unsafe {
            ffi::lua_sethook(main, None, 0, 0);
            ffi::lua_setallocf(main, allocator, data);
            drop(Box::from_raw(self.context.as_ptr()));
        }
    }
}

impl Context {
    /// # Safety
    /// `thread` is a live Lua thread, and the result isn't kept past the current call from Lua.
    #[inline]
    pub unsafe fn of<'a>(thread: *mut ffi::lua_State) -> Option<&'a Self> {
        // SAFETY: our allocator is only ever installed with a live context as its data (invariant 3).
        unsafe {
            let mut data = ptr::null_mut();
            let allocator = ffi::lua_getallocf(thread, &raw mut data);
            ptr::fn_addr_eq(allocator, allocate as ffi::lua_Alloc).then(|| &*data.cast::<Self>())
        }
    }

    pub fn rearm(&self) {
        let meter = &self.state.meter;
        let mask = ffi::LUA_MASKCOUNT | if meter.traces_lines { ffi::LUA_MASKLINE } else { 0 };
        let mask = mask | if self.state.shared.debugging.is_some() { ffi::LUA_MASKCALL } else { 0 };
        let step = if meter.is_stopped() { 1 } else { meter.step };
        // SAFETY: the state is open, and LuaJIT allows this call at any moment, even from a signal handler.
        unsafe { ffi::lua_sethook(self.main, Some(on_hook), mask, step as c_int) };
    }

    #[cold]
    fn over_memory(&self, size: usize) -> bool {
        let refuses = !self.in_rust.get() && size > ALWAYS_GRANTED;
        self.state.meter.run_out_of_memory();
        if refuses {
            // Lua calls no handler for a memory error, so this is the last chance to see where it happened.
            self.state.remember_where_stopped(&Stack::above(self));
        }
        self.rearm();
        refuses
    }
}

/// Never inlined, so that it has the one address that `Context::of` compares.
#[inline(never)]
unsafe extern "C" fn allocate(
    data: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    new_size: usize,
) -> *mut c_void {
    // SAFETY: `data` is the live context that was installed with this function (invariant 3).
    let context = unsafe { &*data.cast::<Context>() };
    let meter = &context.state.meter;
    let used = (meter.used.get() + new_size).saturating_sub(old_size);
    if used > meter.memory && new_size > old_size && context.over_memory(new_size) {
        return ptr::null_mut();
    }
    meter.used.set(used);
    let (allocator, data) = context.inner;
    // SAFETY: this is the allocator that the state was made with, and Lua's own request.
    unsafe { allocator(data, block, old_size, new_size) }
}
