//! `string.format` is LuaJIT's own. This only tells the prelude which calls could show an address.

use crate::host::bridge::raw::Lua;
use crate::host::bridge::{Reply, SandboxState, Stack};

/// Gives a result if the template has a `%p`, or if an argument is a value that `%s` shows by its address.
pub fn may_show_address(stack: &mut Stack, _: &SandboxState) -> Reply {
    let Lua::String(template) = stack.get(0) else { return Ok(0) };
    let ends_a_conversion =
        |at: usize| template[..at].iter().rfind(|byte| !b"-+ #0123456789.".contains(byte)) == Some(&b'%');
    let has_pointer = memchr::memchr_iter(b'p', template).any(ends_a_conversion);
    Ok(usize::from(has_pointer || (1..stack.len()).any(|slot| stack.has_address(slot))))
}
