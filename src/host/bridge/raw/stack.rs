//! A safe view of a Lua stack. Nothing here raises a Lua error (invariant 1); misuse panics instead.

use std::cell::Cell;
use std::ffi::{CStr, c_int};

use mlua::ffi;

use super::entry::on_call;
use super::vm::Context;
use super::{Lua, Native, Ref, Slot, Wrapper};

/// The slots that Lua promises a C function, and that are asked for at a time.
const ROOM: u32 = 16;
const TRANSFER: &CStr = c"towerhost.transfer";
/// One byte more than a wrapper needs, a size that no other userdata is likely to have.
const WRAPPER_BLOCK: usize = size_of::<Wrapper>() + 1;

/// What a push unwinds with when Lua's stack can't grow. Whoever catches it raises a Lua error.
pub struct StackFull;

impl StackFull {
    pub const MESSAGE: &str = "stack overflow";
}

/// Every unsafe block that uses it relies on this: `thread` is live and is ours to use above `base`, `len` counts the
/// values there, and at least `room` more fit.
pub struct Stack<'a> {
    pub(super) thread: *mut ffi::lua_State,
    pub(super) context: &'a Context,
    pub(super) base: c_int,
    pub(super) len: Cell<usize>,
    pub(super) room: Cell<u32>,
    in_native: bool,
}

impl<'a> Stack<'a> {
    fn new(thread: *mut ffi::lua_State, context: &'a Context, in_native: bool) -> Self {
        // SAFETY: the callers' threads are live.
        let top = unsafe { ffi::lua_gettop(thread) };
        let (base, len, room) = if in_native { (0, top as usize, ROOM) } else { (top, 0, 0) };
        Self { thread, context, base, len: Cell::new(len), room: Cell::new(room), in_native }
    }

    pub(super) fn above(context: &'a Context) -> Self {
        Self::new(context.main, context, false)
    }

    pub(super) fn of_hook(thread: *mut ffi::lua_State, context: &'a Context) -> Self {
        Self::new(thread, context, false)
    }

    pub(super) fn of_call(thread: *mut ffi::lua_State, context: &'a Context) -> Self {
        Self::new(thread, context, true)
    }

    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// False for a coroutine's stack.
    pub fn is_main(&self) -> bool {
        self.thread == self.context.main
    }

    /// The slot of the last value pushed.
    pub fn top(&self) -> Slot {
        self.len() - 1
    }

    pub(super) fn index(&self, slot: Slot) -> c_int {
        assert!(slot < self.len(), "slot {slot} is past the top of the Lua stack");
        self.base + slot as c_int + 1
    }

    #[inline]
    fn table(&self, slot: Slot) -> c_int {
        assert!(self.type_at(slot) == ffi::LUA_TTABLE, "slot {slot} holds no table");
        self.index(slot)
    }

    /// Accounts for one more value, and gives the thread to push it on. A few spare slots stay free for temporaries.
    #[inline]
    pub(super) fn grow(&self) -> *mut ffi::lua_State {
        if self.room.get() == 0 {
            // SAFETY: this reports failure and doesn't raise.
            if unsafe { ffi::lua_checkstack(self.thread, ffi::LUA_MINSTACK) } == 0 {
                std::panic::resume_unwind(Box::new(StackFull));
            }
            self.room.set(ROOM);
        }
        self.room.set(self.room.get() - 1);
        self.len.set(self.len() + 1);
        self.thread
    }

    /// Accounts for values that the next call pops.
    fn shrink(&mut self, count: usize) -> *mut ffi::lua_State {
        self.len.set(self.len().checked_sub(count).expect("the Lua stack holds what is popped"));
        self.thread
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        if len < self.len() {
            self.len.set(len);
            // SAFETY: the new top is between `base` and the old top.
            unsafe { ffi::lua_settop(self.thread, self.base + len as c_int) }
        }
    }

    /// Drops the value under the top one.
    pub fn remove_below_top(&mut self) {
        let index = self.index(self.len() - 2);
        // SAFETY: the index is valid and above `base`.
        unsafe { ffi::lua_remove(self.shrink(1), index) }
    }

    #[inline]
    fn type_at(&self, slot: Slot) -> c_int {
        if slot < self.len() {
            // SAFETY: the index is valid.
            unsafe { ffi::lua_type(self.thread, self.index(slot)) }
        } else {
            ffi::LUA_TNIL
        }
    }

    pub fn is_nil(&self, slot: Slot) -> bool {
        self.type_at(slot) == ffi::LUA_TNIL
    }

    /// Whether it is a table, a function or another value that Lua knows by its address.
    #[inline]
    pub fn has_address(&self, slot: Slot) -> bool {
        !matches!(self.type_at(slot), ffi::LUA_TNIL | ffi::LUA_TBOOLEAN | ffi::LUA_TNUMBER | ffi::LUA_TSTRING)
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Lua<'_> {
        let (thread, index) = (self.thread, self.base + slot as c_int + 1);
        // SAFETY: a slot that isn't nil is in use, and each value is read as its own type, which converts nothing. A
        // string stays on the stack while `self` is borrowed, and a block is read only if it has a wrapper's size.
        unsafe {
            match self.type_at(slot) {
                ffi::LUA_TNIL => Lua::Nil,
                ffi::LUA_TBOOLEAN => Lua::Bool(ffi::lua_toboolean(thread, index) != 0),
                ffi::LUA_TNUMBER => Lua::Number(ffi::lua_tonumber(thread, index)),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let bytes = ffi::lua_tolstring(thread, index, &raw mut length);
                    Lua::String(std::slice::from_raw_parts(bytes.cast(), length))
                }
                ffi::LUA_TTABLE => Lua::Table,
                ffi::LUA_TFUNCTION => Lua::Function,
                ffi::LUA_TUSERDATA if ffi::lua_objlen(thread, index) == WRAPPER_BLOCK => {
                    Lua::Wrapper(ffi::lua_touserdata(thread, index).cast::<Wrapper>().read())
                }
                ffi::LUA_TUSERDATA | ffi::LUA_TLIGHTUSERDATA => Lua::Other("userdata"),
                ffi::LUA_TTHREAD => Lua::Other("thread"),
                _ => Lua::Other("cdata"),
            }
        }
    }

    /// A number, or a string that Lua takes for one.
    #[inline]
    pub fn as_number(&self, slot: Slot) -> Option<f64> {
        let (index, mut is_number) = ((slot < self.len()).then(|| self.index(slot))?, 0);
        // SAFETY: the index is valid, and this leaves a string as it is.
        let number = unsafe { ffi::lua_tonumberx(self.thread, index, &raw mut is_number) };
        (is_number != 0).then_some(number)
    }

    /// What tells one table or function from another while both live.
    pub fn identity(&self, slot: Slot) -> usize {
        // SAFETY: the index is valid.
        unsafe { ffi::lua_topointer(self.thread, self.index(slot)) as usize }
    }

    pub fn push_nil(&self) {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushnil(self.grow()) }
    }

    pub fn push_bool(&self, value: bool) {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushboolean(self.grow(), value.into()) }
    }

    pub fn push_number(&self, value: f64) {
        // SAFETY: there is room, and LuaJIT makes any NaN canonical.
        unsafe { ffi::lua_pushnumber(self.grow(), value) }
    }

    #[inline]
    pub fn push_bytes(&self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        assert!(bytes.len() < 1 << 30, "the string is too long for Lua");
        // SAFETY: there is room, Lua copies the bytes, and their length is within its limit.
        unsafe { ffi::lua_pushlstring(self.grow(), bytes.as_ptr().cast(), bytes.len()) };
    }

    pub fn push_copy(&self, slot: Slot) {
        let index = self.index(slot);
        // SAFETY: there is room, and the index is valid.
        unsafe { ffi::lua_pushvalue(self.grow(), index) }
    }

    pub fn push_globals(&self) -> Slot {
        // SAFETY: there is room.
        unsafe { ffi::lua_pushvalue(self.grow(), ffi::LUA_GLOBALSINDEX) }
        self.top()
    }

    pub fn push_table(&self, fields: usize) -> Slot {
        // SAFETY: there is room, and the size is within Lua's limit.
        unsafe { ffi::lua_createtable(self.grow(), 0, fields.min(1 << 16) as c_int) }
        self.top()
    }

    pub fn push_ref(&self, kept: Ref) {
        // SAFETY: there is room, and a raw read of the registry can't fail.
        unsafe { ffi::lua_rawgeti_(self.grow(), ffi::LUA_REGISTRYINDEX, kept.0) }
    }

    /// Only for the host's own Lua: with this library, code could change the upvalues of natives.
    pub fn push_debug_library(&self) {
        self.push_ref(self.context.debug_library);
    }

    pub fn keep(&self, slot: Slot) -> Ref {
        self.push_copy(slot);
        self.len.set(self.top());
        // SAFETY: this pops the copy, and uses only raw access.
        Ref(unsafe { ffi::luaL_ref(self.thread, ffi::LUA_REGISTRYINDEX) })
    }

    /// `metatable` must keep a table that no Lua code can reach, so that no wrapper ever gets a `__gc`.
    #[inline]
    pub fn push_wrapper(&self, wrapper: Wrapper, metatable: Ref) {
        // SAFETY: there is room for the block and the temporary. The block is large enough and aligned, and the
        // metatable is checked to be a table.
        unsafe {
            ffi::lua_newuserdata(self.grow(), WRAPPER_BLOCK).cast::<Wrapper>().write(wrapper);
            ffi::lua_rawgeti_(self.thread, ffi::LUA_REGISTRYINDEX, metatable.0);
            assert!(ffi::lua_type(self.thread, -1) == ffi::LUA_TTABLE, "a wrapper's metatable is a table");
            ffi::lua_setmetatable(self.thread, -2);
        }
    }

    pub fn replace_wrapper(&self, slot: Slot, wrapper: Wrapper) {
        assert!(matches!(self.get(slot), Lua::Wrapper(_)), "slot {slot} holds no wrapper");
        // SAFETY: the block is a wrapper's, and nothing borrows it.
        unsafe { ffi::lua_touserdata(self.thread, self.index(slot)).cast::<Wrapper>().write(wrapper) }
    }

    /// A native that carries the value in `bound`, if there is one, for [`push_bound`](Self::push_bound).
    pub fn push_native(&self, native: Native, bound: Option<Slot>) {
        let bound = bound.map(|slot| self.index(slot));
        // A double holds every address exactly.
        let address = (native as *const ()).expose_provenance() as f64;
        // SAFETY: there is room for the closure and one temporary, which the closure takes as upvalues.
        unsafe {
            ffi::lua_pushnumber(self.grow(), address);
            bound.into_iter().for_each(|index| ffi::lua_pushvalue(self.thread, index));
            ffi::lua_pushcclosure(self.thread, on_call, 1 + c_int::from(bound.is_some()));
        }
    }

    /// The value that the running native carries, or nil.
    pub fn push_bound(&self) -> Slot {
        assert!(self.in_native, "only a native has a bound value");
        // SAFETY: there is room, a C function is running, and an upvalue that it lacks reads as nil.
        unsafe { ffi::lua_pushvalue(self.grow(), ffi::lua_upvalueindex(2)) }
        self.top()
    }

    /// Moves a value from mlua onto this stack.
    pub fn push_mlua(&self, lua: &mlua::Lua, value: mlua::Value) -> mlua::Result<()> {
        lua.set_named_registry_value(&TRANSFER.to_string_lossy(), value)?;
        // SAFETY: there is room, and the registry has no metatable.
        unsafe { ffi::lua_getfield(self.grow(), ffi::LUA_REGISTRYINDEX, TRANSFER.as_ptr()) };
        Ok(())
    }

    pub fn pop_mlua(&mut self, lua: &mlua::Lua) -> mlua::Result<mlua::Value> {
        // SAFETY: there is a value to pop, and the registry has no metatable.
        unsafe { ffi::lua_setfield(self.shrink(1), ffi::LUA_REGISTRYINDEX, TRANSFER.as_ptr()) };
        lua.named_registry_value(&TRANSFER.to_string_lossy())
    }

    /// Pushes a table's field, without metamethods.
    pub fn push_field(&self, table: Slot, key: impl AsRef<[u8]>) -> Slot {
        self.push_entry(table, || self.push_bytes(key))
    }

    /// As [`push_field`](Self::push_field), for a key that is a number.
    pub fn push_item(&self, table: Slot, key: u64) -> Slot {
        self.push_entry(table, || self.push_number(key as f64))
    }

    #[inline]
    fn push_entry(&self, table: Slot, push_key: impl FnOnce()) -> Slot {
        let table = self.table(table);
        push_key();
        // SAFETY: the index holds a table, and the value takes the place of the key that was just pushed.
        unsafe { ffi::lua_rawget(self.thread, table) };
        self.top()
    }

    /// Pops a value and, below it, a key into a table. A nil or NaN key is dropped.
    pub fn set_pair(&mut self, table: Slot) {
        let (table, key) = (self.table(table), self.len() - 2);
        match self.get(key) {
            Lua::Nil => self.truncate(key),
            Lua::Number(number) if number.is_nan() => self.truncate(key),
            // SAFETY: the index holds a table, and the key is one that a table takes.
            _ => unsafe { ffi::lua_rawset(self.shrink(2), table) },
        }
    }

    /// Pops a value into a table's field.
    pub fn set_field(&mut self, table: Slot, key: &str) {
        let value = self.top();
        self.push_bytes(key);
        self.push_copy(value);
        self.set_pair(table);
        self.truncate(value);
    }

    /// Pops a table to be another table's metatable.
    pub fn set_metatable(&mut self, table: Slot) {
        let (table, _) = (self.table(table), self.table(self.top()));
        // SAFETY: both are tables.
        unsafe { ffi::lua_setmetatable(self.shrink(1), table) };
    }

    /// Visits a table's pairs, with the key in the given slot and the value after it. `visit` must leave the
    /// key, and add none to the table.
    pub fn each_pair<E>(
        &mut self,
        table: Slot,
        mut visit: impl FnMut(&mut Self, Slot) -> Result<(), E>,
    ) -> Result<(), E> {
        let (table, key) = (self.table(table), self.len());
        self.push_nil();
        // SAFETY: the top is nil or the key that the last round gave, so this can't raise. It pushes a pair in the
        // key's place, which `grow` has made room for, or pops the key.
        while unsafe { ffi::lua_next(self.grow(), table) } != 0 {
            visit(self, key)?;
            assert!(self.len() > key, "the key is still on the stack");
            self.truncate(key + 1);
        }
        self.len.set(key);
        Ok(())
    }
}
