//! Loading and calling Lua code, and looking at what is running.

use std::ffi::{CStr, c_int, c_void};

use mlua::ffi;

use super::{Frame, Lua, Slot, Stack};

impl Stack<'_> {
    /// Compiles source text, never bytecode, and pushes the function.
    pub fn load_text(&mut self, source: &[u8], name: &str) -> Result<(), String> {
        match source.first() {
            Some(0x1b) => {
                Err(format!("{}:1: this is LuaJIT bytecode, which towerhost doesn't load", &name[1..]))
            }
            _ => self.load(source, name),
        }
    }

    /// Compiles source text and keeps its bytecode in `cache`, or loads what an earlier call kept there.
    pub fn load_cached(
        &mut self,
        source: &[u8],
        name: &str,
        cache: &crate::host::bridge::Compiled,
    ) -> Result<(), String> {
        unsafe extern "C-unwind" fn append(
            _: *mut ffi::lua_State,
            part: *const c_void,
            size: usize,
            to: *mut c_void,
        ) -> c_int {
            // SAFETY: Lua passes `size` readable bytes, and the vector that it was given below.
            unsafe {
                (*to.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(part.cast(), size))
            };
            0
        }
        if let Some((_, bytecode)) = cache.get().filter(|(cached, _)| cached == name) {
            return self.load(bytecode, name);
        }
        self.load_text(source, name)?;
        let mut bytecode = Vec::new();
        // SAFETY: a Lua function is on top, and dumping it can only fail for want of memory.
        unsafe { ffi::lua_dump(self.thread, append, (&raw mut bytecode).cast(), 0) };
        // Loading reorders a constant table's keys, so the first run must load the bytecode as later ones do.
        self.truncate(self.top());
        let loaded = self.load(&bytecode, name);
        cache.get_or_init(|| (name.to_owned(), bytecode));
        loaded
    }

    fn load(&mut self, code: &[u8], name: &str) -> Result<(), String> {
        let name = std::ffi::CString::new(name.replace('\0', "")).unwrap_or_default();
        // SAFETY: there is room for the function or the message, and loading is protected. Bytecode comes only from
        // `load_cached`: LuaJIT refuses any that follows a BOM or a `#` line.
        let status =
            unsafe { ffi::luaL_loadbuffer(self.grow(), code.as_ptr().cast(), code.len(), name.as_ptr()) };
        match self.get(self.top()) {
            Lua::String(message) if status != ffi::LUA_OK => {
                let message = String::from_utf8_lossy(message).into_owned();
                self.truncate(self.top());
                Err(message)
            }
            _ => Ok(()),
        }
    }

    /// Calls the function in `function` with all that is above it, and leaves its results in their place.
    pub fn call(&mut self, function: Slot, handler: Option<Slot>) -> Result<(), super::Exit> {
        let arguments = self.index(self.top()) - self.index(function);
        let handler = handler.filter(|slot| *slot < function).map_or(0, |slot| self.index(slot));
        self.context.in_rust.set(false);
        // SAFETY: the function and its arguments are on the stack, and the call is protected.
        let (status, top) = unsafe {
            (ffi::lua_pcall(self.thread, arguments, ffi::LUA_MULTRET, handler), ffi::lua_gettop(self.thread))
        };
        self.context.in_rust.set(true);
        self.len.set((top - self.base) as usize);
        self.room.set(0);
        if status == ffi::LUA_OK { Ok(()) } else { Err(super::Exit::Failed) }
    }

    /// The function that is running `level` calls out; level 0 is the innermost. Finding its name is the slow part.
    pub fn frame(&self, level: usize, with_name: bool) -> Option<Frame<'_>> {
        let options = if with_name { c"Sln" } else { c"Sl" };
        // SAFETY: all zeroes is a valid record. These options push and allocate nothing, and the strings belong to
        // functions that are still running.
        unsafe {
            let mut record: ffi::lua_Debug = std::mem::zeroed();
            if ffi::lua_getstack(self.thread, c_int::try_from(level).ok()?, &raw mut record) == 0
                || ffi::lua_getinfo(self.thread, options.as_ptr(), &raw mut record) == 0
            {
                return None;
            }
            let bytes =
                |text: *const std::ffi::c_char| (!text.is_null()).then(|| CStr::from_ptr(text).to_bytes());
            Some(Frame {
                source: bytes(record.source).unwrap_or_default(),
                line: u32::try_from(record.currentline).ok(),
                defined_at: u32::try_from(record.linedefined).unwrap_or(0),
                name: bytes(record.name),
            })
        }
    }
}
