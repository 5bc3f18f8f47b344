//! Reads the commonest stack values straight from LuaJIT's memory, which spares a hook some sixty C calls.
//!
//! The records mirror `lj_obj.h` of the LuaJIT that `Cargo.toml` pins, with 64-bit references. The test below
//! holds them to the C API.

use mlua::ffi;

use super::{Lua, Wrapper};

const _: () = assert!(size_of::<usize>() == 8, "towerhost needs a 64-bit target");

/// One byte more than a wrapper needs, a size that no other userdata is likely to have.
pub const WRAPPER_BLOCK: usize = size_of::<Wrapper>() + 1;

/// A value's low bits are an address, and the rest its tag.
const ADDRESS_BITS: u32 = 47;
const STRING: i64 = !4;
const USERDATA: i64 = !12;
/// Anything that isn't one of the tags from here to -1 is a double.
const LOWEST_TAG: i64 = !13;

#[repr(C)]
struct Thread {
    header: [u64; 4],
    base: *const i64,
    top: *const i64,
}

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
    first_upvalue: f64,
}

/// The first upvalue of the running C function.
///
/// # Safety
/// `thread` is running a C function, whose first upvalue is a double.
#[inline(always)]
pub unsafe fn first_upvalue(thread: *mut ffi::lua_State) -> f64 {
    // SAFETY: the running function stands two slots below its arguments.
    unsafe {
        let bits = *(*thread.cast::<Thread>()).base.sub(2);
        (*std::ptr::with_exposed_provenance::<Closure>(address(bits))).first_upvalue
    }
}

fn address(bits: i64) -> usize {
    bits as usize & ((1 << ADDRESS_BITS) - 1)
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

/// The value at a position from 0, if it is a double, a string or a wrapper.
///
/// # Safety
/// `position` is below the [`height`] of the live `thread`, and a string is used only while it stays on the stack.
#[inline(always)]
pub unsafe fn peek<'a>(thread: *mut ffi::lua_State, position: usize) -> Option<Lua<'a>> {
    // SAFETY: the slot is in use, and its tag says which record its address leads to. A userdata is read only
    // if it has a wrapper's size.
    unsafe {
        let bits = *(*thread.cast::<Thread>()).base.add(position);
        match bits >> ADDRESS_BITS {
            STRING => {
                let text = std::ptr::with_exposed_provenance::<Text>(address(bits));
                Some(Lua::String(std::slice::from_raw_parts(text.add(1).cast(), (*text).length as usize)))
            }
            USERDATA => {
                let block = std::ptr::with_exposed_provenance::<Userdata>(address(bits));
                ((*block).length as usize == WRAPPER_BLOCK)
                    .then(|| Lua::Wrapper(block.add(1).cast::<Wrapper>().read()))
            }
            LOWEST_TAG..0 => None,
            _ => Some(Lua::Number(f64::from_bits(bits as u64))),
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
            ffi::lua_newuserdata(thread, 0);
            ffi::lua_pushnil(thread);
            ffi::lua_pushboolean(thread, 1);
            ffi::lua_newtable(thread);
            ffi::lua_pushlightuserdata(thread, thread.cast());
            numbers.into_iter().for_each(|number| ffi::lua_pushnumber(thread, number));

            assert_eq!(height(thread), ffi::lua_gettop(thread) as usize);
            assert!(matches!(peek(thread, 0), Some(Lua::String(b"text\0"))));
            assert!(matches!(peek(thread, 1), Some(Lua::Wrapper(read)) if read == wrapper));
            assert!(matches!(peek(thread, 2), Some(Lua::Number(read)) if read.is_nan()));
            assert!((3..8).all(|position| peek(thread, position).is_none()));
            for (position, number) in (8..).zip(numbers) {
                assert!(
                    matches!(peek(thread, position), Some(Lua::Number(read)) if read.to_bits() == number.to_bits())
                );
            }
            ffi::lua_close(thread);
        }
    }
}
