//! Checking a native function's arguments, with errors that name them.

use towerhost::Value;
use towerhost::mlua::{self, IntoLuaMulti, Lua, MultiValue, Table};

/// What a number must be, in words and as a test.
pub type Domain = (&'static str, fn(f64) -> bool);

pub const FINITE: Domain = ("a finite number", f64::is_finite);
pub const NOT_NEGATIVE: Domain = ("a finite number, 0 or more", |number| number.is_finite() && number >= 0.0);
pub const COUNT: Domain = ("a whole number, 0 or more", |number| number >= 0.0 && number.fract() == 0.0);
pub const ORDINAL: Domain = ("a whole number, 1 or more", |number| number >= 1.0 && number.fract() == 0.0);

pub struct Arguments<'a> {
    pub lua: &'a Lua,
    function: &'static str,
    values: MultiValue,
}

/// Adds a function to a module.
pub fn define<R: IntoLuaMulti>(
    lua: &Lua,
    module: &Table,
    function: &'static str,
    body: impl Fn(&Arguments) -> mlua::Result<R> + 'static,
) -> mlua::Result<()> {
    module.raw_set(
        function,
        lua.create_function(move |lua, values| body(&Arguments { lua, function, values }))?,
    )
}

/// A string that spells a number isn't one.
pub fn as_number(value: &mlua::Value) -> Option<f64> {
    value.as_number().or(value.as_integer().map(|integer| integer as f64))
}

impl Arguments<'_> {
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn raw(&self, index: usize) -> &mlua::Value {
        self.values.get(index).unwrap_or(const { &mlua::Value::Nil })
    }

    pub fn value(&self, index: usize) -> mlua::Result<Value> {
        self.lua.unpack(self.raw(index).clone())
    }

    pub fn refuse<T>(&self, index: usize, name: &str, wanted: &str) -> mlua::Result<T> {
        Err(mlua::Error::runtime(format!(
            "bad argument #{} to '{}' ({name} must be {wanted})",
            index + 1,
            self.function
        )))
    }

    pub fn number(&self, index: usize, name: &str, (wanted, allows): Domain) -> mlua::Result<f64> {
        as_number(self.raw(index))
            .filter(|number| allows(*number))
            .map_or_else(|| self.refuse(index, name, wanted), Ok)
    }

    pub fn text(&self, index: usize, name: &str) -> mlua::Result<String> {
        self.raw(index)
            .as_string()
            .map_or_else(|| self.refuse(index, name, "a string"), |text| Ok(text.to_string_lossy()))
    }

    pub fn function(&self, index: usize, name: &str) -> mlua::Result<towerhost::Function> {
        match self.value(index)? {
            Value::Function(function) => Ok(function),
            _ => self.refuse(index, name, "a function"),
        }
    }

    /// The table of options that is the last argument, so that a colon call works too. It may hold only `keys`.
    pub fn options(&self, keys: &[&str]) -> mlua::Result<Value> {
        let index = self.count().saturating_sub(1);
        let options = self.value(index)?;
        let is_known = |key: &Value| key.as_str().is_some_and(|key| keys.contains(&key));
        match &options {
            Value::Nil => Ok(options),
            Value::List(items) if items.is_empty() => Ok(options),
            Value::Map(entries) if entries.iter().all(|(key, _)| is_known(key)) => Ok(options),
            _ => self.refuse(index, "it", &format!("a table with only the keys {}", keys.join(", "))),
        }
    }

    pub fn option(
        &self,
        options: &Value,
        name: &str,
        default: Option<f64>,
        (wanted, allows): Domain,
    ) -> mlua::Result<f64> {
        let given = options.field(name);
        let number =
            if *given == Value::Nil { default } else { given.as_f64().filter(|number| allows(*number)) };
        number.map_or_else(|| self.refuse(0, name, wanted), Ok)
    }
}
