//! A [`Value`] as JSON, and as the binary messages between processes.
//!
//! JSON has only text for an object, a function, NaN and a map's keys. A binary format keeps them apart, so that a
//! value from the worker is shown as it would be here.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use crate::base::error::refuse;
use crate::{Function, Object, Value};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_binary = !serializer.is_human_readable();
        match self {
            Self::Nil => serializer.serialize_none(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Float(value) if value.is_finite() || is_binary => serializer.serialize_f64(*value),
            Self::String(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) if is_binary && str::from_utf8(bytes).is_err() => {
                serializer.serialize_bytes(bytes)
            }
            Self::Bytes(bytes) => serializer.serialize_str(&String::from_utf8_lossy(bytes)),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) if is_binary => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
            }
            Self::Map(entries) => serializer.collect_map(
                entries
                    .iter()
                    .map(|(key, value)| (key.as_str().map_or_else(|| key.to_string(), Into::into), value)),
            ),
            Self::Object(_) | Self::Function(_) if is_binary => {
                serializer.serialize_bytes(self.to_string().as_bytes())
            }
            Self::Float(_) | Self::Object(_) | Self::Function(_) => serializer.collect_str(self),
        }
    }
}

/// An object or a function that was read back can be shown, but belongs to no host.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(i64::try_from(value).map_or(Value::Float(value as f64), Value::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Value, E> {
        // An object or a function is sent as its name, which is UTF-8, and `Bytes` only if they aren't.
        let Ok(name) = str::from_utf8(bytes) else { return Ok(Value::Bytes(bytes.to_vec())) };
        Ok(match name.rsplit_once('#') {
            Some((class, id)) => Value::Object(Object {
                id: id.parse().map_err(E::custom)?,
                epoch: u32::MAX,
                class: interned(class),
            }),
            None => Value::Function(Function::new(|_| refuse!("the function is in another process"))),
        })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Value::Map)
    }
}

fn interned(class: &str) -> &'static str {
    static CLASSES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut classes = CLASSES.lock().unwrap_or_else(PoisonError::into_inner);
    let known = classes.get(class).copied().unwrap_or_else(|| class.to_owned().leak());
    classes.insert(known);
    known
}
