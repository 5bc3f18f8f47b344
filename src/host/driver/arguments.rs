//! Reading the arguments of a driver call, with an error that names the wrong one.

use crate::base::error::refuse;
use crate::base::text::{choices, excerpt};
use crate::{Error, Object, Result, Value};

#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [Value]);

impl<'a> Arguments<'a> {
    pub fn at(self, index: usize) -> &'a Value {
        self.0.get(index).unwrap_or(const { &Value::Nil })
    }

    pub fn from(self, index: usize) -> &'a [Value] {
        self.0.get(index..).unwrap_or_default()
    }

    pub fn expect<T>(self, index: usize, what: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
        let given = self.at(index);
        read(given).ok_or_else(|| {
            Error::Request(format!(
                "argument {} must be {what}, not {}",
                index + 1,
                excerpt(&given.to_string(), 60)
            ))
        })
    }

    pub fn optional<T>(
        self,
        index: usize,
        what: &str,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Result<Option<T>> {
        (*self.at(index) != Value::Nil).then(|| self.expect(index, what, read)).transpose()
    }

    pub fn text(self, index: usize) -> Result<&'a str> {
        self.expect(index, "a string", Value::as_str)
    }

    pub fn object(self, index: usize) -> Result<Object> {
        self.expect(index, "a game object", Value::as_object)
    }

    pub fn count(self, index: usize, what: &str) -> Result<Option<u64>> {
        self.optional(index, what, whole_number)
    }

    /// The counts in a table of options that has only those keys. One that is left out is 0, and `true` is 1.
    pub fn options<const N: usize>(self, index: usize, keys: [&str; N]) -> Result<[u64; N]> {
        let mut counts = [0; N];
        for (name, value) in self.properties(index)? {
            let Some(index) = keys.iter().position(|key| *key == name) else {
                refuse!("unknown option `{name}`; {}", choices(name, keys))
            };
            counts[index] = match (&value, whole_number(&value)) {
                (Value::Bool(flag), _) => u64::from(*flag),
                (_, Some(count)) => count,
                _ => refuse!("`{name}` must be a whole number, not {}", excerpt(&value.to_string(), 60)),
            };
        }
        Ok(counts)
    }

    pub fn table(self, index: usize) -> Value {
        self.0.get(index).filter(|given| **given != Value::Nil).cloned().unwrap_or(Value::Map(Vec::new()))
    }

    pub fn properties(self, index: usize) -> Result<Vec<(&'a str, Value)>> {
        Ok(self.optional(index, "a table with names for keys", named)?.unwrap_or_default())
    }
}

pub fn whole_number(value: &Value) -> Option<u64> {
    u64::try_from(value.as_i64()?).ok()
}

pub fn named(table: &Value) -> Option<Vec<(&str, Value)>> {
    table.entries()?.iter().map(|(name, value)| Some((name.as_str()?, value.clone()))).collect()
}
