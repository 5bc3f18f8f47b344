//! Reads stack values straight from LuaJIT's memory, which spares a hook dozens of C calls.
//!
//! The records mirror `lj_obj.h` of the LuaJIT that `Cargo.toml` pins, with 64-bit references. The test below
//! holds them to the C API.

use std::ffi::c_void;

use mlua::ffi;

use super::{Lua, Wrapper};

const _: () = assert!(size_of::<usize>() == 8, "towerhost needs a 64-bit target");

/// One byte more than a wrapper needs, a size that no other userdata is likely to have.
pub const WRAPPER_BLOCK: usize = size_of::<Wrapper>() + 1;

/// A value's low bits are an address, and the rest its tag.
const ADDRESS_BITS: u32 = 47;
const NIL: i64 = !0;
const FALSE: i64 = !1;
const TRUE: i64 = !2;
const LIGHT_USERDATA: i64 = !3;
const STRING: i64 = !4;
const THREAD: i64 = !6;
const FUNCTION: i64 = !8;
const TABLE: i64 = !11;
const USERDATA: i64 = !12;
/// Only on Arm does LuaJIT have integers. Anything that is no tag from here to `NIL` is a double.
const INTEGER: i64 = !13;

#[repr(C)]
struct Thread {
    header: [u64; 2],
    allocator: *const Allocator,
    list: u64,
    base: *const i64,
    top: *const i64,
}

/// How the record that a state's threads share begins.
#[repr(C)]
struct Allocator(ffi::lua_Alloc, *mut c_void);

/// Its bytes follow it.
#[repr(C)]
struct Text {
    header: [u32; 5],
    length: u32,
}

/// Its block follows it.
#[repr(C)]
struct Userdata {
    header: [u64; 3],
    length: u32,
    rest: [u64; 2],
}

/// A C function.
#[repr(C)]
struct Closure {
    header: [u64; 6],
    first_upvalue: u64,
}

/// The bits of the running C function's first upvalue.
///
/// # Safety
/// `thread` is running a C function, whose first upvalue is a double.
#[inline(always)]
pub unsafe fn first_upvalue(thread: *mut ffi::lua_State) -> u64 {
    // SAFETY: the running function stands two slots below its arguments.
    unsafe {
        let bits = *(*thread.cast::<Thread>()).base.sub(2);
        (*std::ptr::with_exposed_provenance::<Closure>(address(bits))).first_upvalue
    }
}

fn address(bits: i64) -> usize {
    bits as usize & ((1 << ADDRESS_BITS) - 1)
}

/// As `lua_getallocf`.
///
/// # Safety
/// `thread` is live.
#[inline(always)]
pub unsafe fn allocator(thread: *mut ffi::lua_State) -> (ffi::lua_Alloc, *mut c_void) {
    // SAFETY: the shared record outlives each thread.
    let Allocator(function, data) = unsafe { (*thread.cast::<Thread>()).allocator.read() };
    (function, data)
}

/// As `lua_gettop`.
///
/// # Safety
/// `thread` is live.
#[inline(always)]
pub unsafe fn height(thread: *mut ffi::lua_State) -> usize {
    let thread = thread.cast::<Thread>();
    // SAFETY: both point into the thread's one stack.
    unsafe { (*thread).top.offset_from((*thread).base) as usize }
}

/// As `lua_settop`, downward.
///
/// # Safety
/// `lower` is at most the [`height`] of the live `thread`.
#[inline(always)]
pub unsafe fn lower_to(thread: *mut ffi::lua_State, lower: usize) {
    let thread = thread.cast::<Thread>();
    // SAFETY: the new top is within the stack.
    unsafe { (*thread).top = (*thread).base.add(lower) }
}

/// The value at a position from 0.
///
/// # Safety
/// `position` is below the [`height`] of the live `thread`, and a string is used only while it stays on the stack.
#[inline(always)]
pub unsafe fn peek<'a>(thread: *mut ffi::lua_State, position: usize) -> Lua<'a> {
    // SAFETY: the slot is in use, and its tag says which record its address leads to. A userdata's block is read
    // only if it has a wrapper's size.
    unsafe {
        let bits = *(*thread.cast::<Thread>()).base.add(position);
        match bits >> ADDRESS_BITS {
            0.. | ..INTEGER => Lua::Number(f64::from_bits(bits as u64)),
            INTEGER => Lua::Number((bits as i32).into()),
            STRING => {
                let text = std::ptr::with_exposed_provenance::<Text>(address(bits));
                Lua::String(std::slice::from_raw_parts(text.add(1).cast(), (*text).length as usize))
            }
            USERDATA => {
                let block = std::ptr::with_exposed_provenance::<Userdata>(address(bits));
                match (*block).length as usize {
                    WRAPPER_BLOCK => Lua::Wrapper(block.add(1).cast::<Wrapper>().read()),
                    _ => Lua::Other("userdata"),
                }
            }
            NIL => Lua::Nil,
            FALSE => Lua::Bool(false),
            TRUE => Lua::Bool(true),
            TABLE => Lua::Table,
            FUNCTION => Lua::Function,
            LIGHT_USERDATA => Lua::Other("userdata"),
            THREAD => Lua::Other("thread"),
            _ => Lua::Other("cdata"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_c_api_pushes_is_read_back() {
        let numbers = [0.5, -0.0, -1e300, 5e-324, f64::INFINITY, f64::NEG_INFINITY];
        let wrapper = Wrapper { tag: 1, first: 2, second: u32::MAX };
        // SAFETY: the state is new, has room for twenty values, and is closed after the last read.
        unsafe {
            let thread = ffi::luaL_newstate();
            ffi::lua_pushlstring(thread, c"text".as_ptr(), 5);
            ffi::lua_newuserdata(thread, WRAPPER_BLOCK).cast::<Wrapper>().write(wrapper);
            ffi::lua_pushnumber(thread, f64::from_bits(u64::MAX));
            ffi::lua_pushinteger(thread, -7);
            [0, 1].into_iter().for_each(|flag| ffi::lua_pushboolean(thread, flag));
            numbers.into_iter().for_each(|number| ffi::lua_pushnumber(thread, number));
            ffi::lua_newuserdata(thread, 0);
            ffi::lua_pushlightuserdata(thread, thread.cast());
            ffi::lua_pushnil(thread);
            ffi::lua_newtable(thread);
            ffi::lua_pushthread(thread);
            ffi::luaL_loadstring(thread, c"".as_ptr());

            assert!(matches!(peek(thread, 0), Lua::String(b"text\0")));
            assert!(matches!(peek(thread, 1), Lua::Wrapper(read) if read == wrapper));
            assert!(matches!(peek(thread, 2), Lua::Number(read) if read.is_nan()));
            assert!(matches!(peek(thread, 3), Lua::Number(-7.0)));
            assert!(matches!([peek(thread, 4), peek(thread, 5)], [Lua::Bool(false), Lua::Bool(true)]));
            for (position, number) in (6..).zip(numbers) {
                assert!(
                    matches!(peek(thread, position), Lua::Number(read) if read.to_bits() == number.to_bits())
                );
            }
            let rest: Vec<_> =
                (12..height(thread)).map(|position| peek(thread, position).type_name()).collect();
            assert_eq!(rest, ["userdata", "userdata", "nil", "table", "thread", "function"]);
            let ((function, data), mut expected) = (allocator(thread), std::ptr::null_mut());
            assert!(std::ptr::fn_addr_eq(function, ffi::lua_getallocf(thread, &raw mut expected)));
            assert_eq!(data, expected);
            lower_to(thread, 2);
            assert_eq!(ffi::lua_gettop(thread), 2);
            ffi::lua_close(thread);
        }
    }
}
