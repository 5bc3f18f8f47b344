//! Plain values: what crosses between Rust, scenarios and mods, always by copy.

use std::fmt;
use std::rc::Rc;

use crate::Result;
use crate::base::error::refuse;

/// A value outside any Lua state.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// Lua's nil, the game's null.
    #[default]
    Nil,
    /// A boolean.
    Bool(bool),
    /// A whole number. A Lua number without a fraction arrives as this.
    Int(i64),
    /// Any other number.
    Float(f64),
    /// Text.
    String(String),
    /// A game object.
    Object(Object),
    /// An Array, or a Lua table with the keys 1 to n. An empty table is an empty list.
    List(Vec<Value>),
    /// A Dictionary in its own order, or any other Lua table with its keys sorted.
    Map(Vec<(Value, Value)>),
    /// A Lua function, which runs in the state that it came from.
    Function(Function),
    /// A Lua string that isn't UTF-8. The game and JSON get U+FFFD for each bad sequence.
    Bytes(Vec<u8>),
}

/// A game object in one host's world. It is dead after a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Object {
    pub(crate) id: u32,
    pub(crate) epoch: u32,
    pub(crate) class: &'static str,
}

impl Object {
    /// The name of its class.
    pub fn class(&self) -> &str {
        self.class
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}#{}", self.class, self.id)
    }
}

type Body = dyn Fn(&[Value]) -> Result<Vec<Value>>;

/// A function of a mod or a script. Calling it keeps that state's limits.
#[derive(Clone)]
pub struct Function {
    body: Rc<Body>,
    /// The Lua state that it lives in, if it isn't the host's own.
    pub(crate) home: Option<std::rc::Weak<dyn std::any::Any>>,
}

impl Function {
    pub(crate) fn new(body: impl Fn(&[Value]) -> Result<Vec<Value>> + 'static) -> Self {
        Self { body: Rc::new(body), home: None }
    }

    /// False once its mod has been reloaded or unloaded.
    pub fn is_alive(&self) -> bool {
        self.home.as_ref().is_none_or(|home| home.strong_count() > 0)
    }

    /// Calls it and returns its results.
    ///
    /// # Errors
    /// [`Error::Script`](crate::Error::Script) if it raises or passes a limit, and
    /// [`Error::Request`](crate::Error::Request) if its mod has been reloaded or switched off since.
    pub fn call(&self, arguments: &[Value]) -> Result<Vec<Value>> {
        (self.body)(arguments)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.body, &other.body)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Function")
    }
}

/// How many values one copy may still make. A small table or Array can hold the same large value a million times, and
/// its copy has each of them.
#[derive(Clone, Copy)]
pub(crate) struct Allowance(usize);

impl Allowance {
    const MOST_VALUES: usize = 5_000_000;
    const BYTES_FOR_A_VALUE: usize = 32;
    pub const MOST_BYTES: usize = Self::MOST_VALUES * Self::BYTES_FOR_A_VALUE;
    pub const FULL: Self = Self(Self::MOST_VALUES);
    /// For a copy that is only shown to a person, and may be made on every write.
    pub const FOR_SHOWING: Self = Self(20_000);

    pub fn left(self) -> usize {
        self.0
    }

    #[inline]
    pub fn spend(&mut self, values: usize) -> Result<()> {
        let Some(left) = self.0.checked_sub(values) else {
            let (values, megabytes) = (Self::MOST_VALUES, Self::MOST_BYTES / 1_000_000);
            refuse!("the value is too large to copy: more than {values} values, or {megabytes} MB of text");
        };
        self.0 = left;
        Ok(())
    }

    #[inline]
    pub fn spend_on_text(&mut self, bytes: usize) -> Result<()> {
        self.spend(bytes / Self::BYTES_FOR_A_VALUE)
    }
}

/// Past this, a double no longer holds every whole number.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

impl Value {
    /// A map with string keys.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self::Map(fields.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// A map's value under a string key; nil if there is none.
    pub fn field(&self, name: &str) -> &Value {
        let Self::Map(entries) = self else { return &Self::Nil };
        entries.iter().find(|(key, _)| key.as_str() == Some(name)).map_or(&Self::Nil, |(_, value)| value)
    }

    /// The number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The number, if it is a whole one.
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Float(number) if number.fract() == 0.0 && number.abs() < i64::MAX as f64 => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    /// The text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    /// The bytes of a string, whether or not they are UTF-8.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { self.as_str().map(str::as_bytes) }
    }

    /// The object, if it is one.
    pub fn as_object(&self) -> Option<Object> {
        if let Self::Object(object) = self { Some(*object) } else { None }
    }

    /// The items of a list; none for any other value.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// A Lua number, as an [`Int`](Self::Int) where that loses nothing.
    pub(crate) fn number(number: f64) -> Self {
        let whole = number as i64;
        if whole as f64 == number && number.abs() <= EXACT_INTEGERS {
            Self::Int(whole)
        } else {
            Self::Float(number)
        }
    }

    /// A Lua string, as a [`String`](Self::String) where that loses nothing.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        str::from_utf8(bytes).map_or_else(|_| Self::Bytes(bytes.to_vec()), Into::into)
    }

    /// About how much memory it takes.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::String(text) => text.len(),
                Self::Bytes(bytes) => bytes.len(),
                Self::List(items) => items.iter().map(Self::bytes).sum(),
                Self::Map(entries) => entries.iter().map(|(key, value)| key.bytes() + value.bytes()).sum(),
                _ => 0,
            }
    }

    /// The entries of a table that has no positional items.
    pub(crate) fn entries(&self) -> Option<&[(Value, Value)]> {
        match self {
            Self::Map(entries) => Some(entries),
            Self::List(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }
}

/// As a Lua literal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let braced = |f: &mut fmt::Formatter, parts: Vec<String>| write!(f, "{{{}}}", parts.join(", "));
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => f.write_str(&crate::base::text::number(*value)),
            Self::String(text) => f.write_str(&crate::base::text::lua_string(text)),
            Self::Bytes(bytes) => {
                f.write_str("\"")?;
                for chunk in bytes.utf8_chunks() {
                    let literal = crate::base::text::lua_string(chunk.valid());
                    f.write_str(&literal[1..literal.len() - 1])?;
                    chunk.invalid().iter().try_for_each(|byte| write!(f, "\\{byte}"))?;
                }
                f.write_str("\"")
            }
            Self::Object(object) => object.fmt(f),
            Self::List(items) => braced(f, items.iter().map(Self::to_string).collect()),
            Self::Map(entries) => {
                let entry = |(key, value): &(Self, Self)| match key.as_str() {
                    Some(name) if crate::base::text::is_identifier(name) => format!("{name} = {value}"),
                    _ => format!("[{key}] = {value}"),
                };
                braced(f, entries.iter().map(entry).collect())
            }
            Self::Function(_) => f.write_str("function"),
        }
    }
}

macro_rules! conversions {
    ($($source:ty => $variant:ident),*) => {
        $(impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        })*
    };
}

conversions!(bool => Bool, i32 => Int, u32 => Int, i64 => Int, f64 => Float, &str => String, String => String,
    Object => Object, Vec<Value> => List);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
