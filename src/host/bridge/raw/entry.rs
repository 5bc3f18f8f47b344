//! The functions that Lua calls. They alone raise Lua errors, and they let no panic out.

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::ffi;

use super::vm::Context;
use super::{Ref, Stack, StackFull};
use crate::host::bridge::SandboxState;

/// A function for Lua, in safe Rust. It returns how many values on top of the stack are its results.
pub type Native = fn(&mut Stack, &SandboxState) -> Reply;
pub type Reply = Result<usize, Exit>;

/// The other ways out of a native.
pub enum Exit {
    /// Raise this as a Lua error, at the caller's line.
    Error(Box<str>),
    /// The hook is being abandoned, or the Lua code that Rust called has failed. The state holds the cause.
    Failed,
    /// Call this Lua function with the same arguments, and return its results.
    Delegate(Ref),
}

/// What a trampoline does once all Rust values are gone.
#[derive(Clone, Copy)]
enum Next {
    Return(usize),
    Raise,
    /// Raise Lua's error for a full stack.
    Overflow,
    Stop,
    /// The function to call is on top of this many arguments.
    Call(usize),
}

/// Runs Rust code for Lua, under invariants 1 and 2.
#[inline(always)]
fn guarded(context: &Context, work: impl FnOnce() -> Next) -> Next {
    let outer = context.in_rust.replace(true);
    let next = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        if panic.is::<StackFull>() {
            return Next::Overflow;
        }
        context.state.meter.stop_for_panic(&*panic);
        Next::Stop
    });
    if matches!(next, Next::Stop) {
        context.rearm();
    }
    context.in_rust.set(outer);
    next
}

/// # Safety
/// Lua has called the calling frame on `thread`, and that frame holds nothing to drop.
unsafe fn stop(thread: *mut ffi::lua_State) -> ! {
    // SAFETY: a push grows the stack or raises, and raising is what the caller allows.
    unsafe {
        ffi::lua_pushliteral(thread, c"the hook was abandoned");
        ffi::lua_error(thread)
    }
}

#[cold]
fn leave(stack: &mut Stack, context: &Context, exit: Exit, arguments: usize) -> Next {
    match exit {
        Exit::Error(message) => {
            stack.truncate(0);
            stack.push_bytes(SandboxState::position(stack) + &message);
            Next::Raise
        }
        Exit::Delegate(function) => {
            stack.truncate(arguments);
            stack.push_ref(function);
            Next::Call(arguments)
        }
        Exit::Failed => {
            context.state.remember_where_stopped(stack);
            Next::Stop
        }
    }
}

pub(super) unsafe extern "C-unwind" fn on_call(thread: *mut ffi::lua_State) -> c_int {
    // SAFETY: Lua calls this with a live thread, and the frame holds nothing to drop.
    let Some(context) = (unsafe { Context::of(thread) }) else { unsafe { stop(thread) } };
    let next = guarded(context, || {
        // SAFETY: only `Stack::push_native` makes closures of this function, with a `Native`'s address as
        // upvalue 1, and no code of a mod's or script's can reach upvalues.
        let native =
            unsafe {
                std::mem::transmute::<*const (), Native>(std::ptr::with_exposed_provenance(
                    ffi::lua_tonumber(thread, ffi::lua_upvalueindex(1)) as usize,
                ))
            };
        let mut stack = Stack::of_call(thread, context);
        let (arguments, meter) = (stack.len(), &context.state.meter);
        let reply = if meter.admit_call() { native(&mut stack, &context.state) } else { Err(Exit::Failed) };
        match reply {
            _ if meter.is_stopped() => leave(&mut stack, context, Exit::Failed, arguments),
            Ok(results) => Next::Return(results.min(stack.len())),
            Err(exit) => leave(&mut stack, context, exit, arguments),
        }
    });
    // SAFETY: every Rust value is gone, so errors may unwind this frame. `leave` put what each arm needs on the
    // stack.
    unsafe {
        match next {
            Next::Return(results) => results as c_int,
            Next::Raise => ffi::lua_error(thread),
            Next::Overflow => {
                ffi::lua_settop(thread, 0);
                ffi::lua_pushlstring(thread, StackFull::MESSAGE.as_ptr().cast(), StackFull::MESSAGE.len());
                ffi::lua_error(thread)
            }
            Next::Stop => stop(thread),
            Next::Call(arguments) => {
                ffi::lua_insert(thread, 1);
                ffi::lua_call(thread, arguments as c_int, ffi::LUA_MULTRET);
                ffi::lua_gettop(thread)
            }
        }
    }
}

pub(super) unsafe extern "C-unwind" fn on_hook(thread: *mut ffi::lua_State, event: *mut ffi::lua_Debug) {
    // SAFETY: Lua calls this with a live thread and a valid record.
    let (Some(context), record) = (unsafe { (Context::of(thread), &*event) }) else { return };
    let (state, event) = (&context.state, record.event);
    let has_work = match event {
        ffi::LUA_HOOKCOUNT => !state.meter.admit_step(),
        ffi::LUA_HOOKLINE => state.wants_line(record.currentline as usize),
        _ => true,
    };
    if !has_work {
        return;
    }
    let next = guarded(context, || {
        let mut stack = Stack::of_hook(thread, context);
        match event {
            ffi::LUA_HOOKLINE => state.on_line(&mut stack),
            ffi::LUA_HOOKCALL => state.observe_call(&stack),
            _ => {
                state.remember_where_stopped(&stack);
                return Next::Stop;
            }
        }
        Next::Return(0)
    });
    if matches!(next, Next::Stop) {
        // SAFETY: a count hook may raise, and the frame holds nothing to drop.
        unsafe { stop(thread) }
    }
}
