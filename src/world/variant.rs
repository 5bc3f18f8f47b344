//! Godot's value type.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use super::dictionaries::KeyIndex;
use super::held_bytes::Weight;
use super::{Id, Owner};
use crate::game::api::{Member, Type};

/// What an allocation costs beyond its contents.
const OVERHEAD: usize = 64;

/// A Godot value. Larger values sit behind an `Rc`, which keeps it at sixteen bytes.
#[derive(Clone, Debug, Default)]
pub enum Variant {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Rc<Text>),
    Object(Id),
    Array(Rc<Array>),
    Dictionary(Rc<Dictionary>),
    Vector2(f32, f32),
    Callable(Rc<Callable>),
    Opaque(Rc<Opaque>),
}

#[derive(Debug)]
pub struct Text {
    text: String,
    _weight: Weight,
}

#[derive(Debug)]
pub struct Array {
    /// The declared type of its elements, if it is a typed Array.
    pub element: Option<&'static str>,
    items: RefCell<Vec<Variant>>,
    weight: Weight,
}

/// Stored as key, value, key, value, in the order that they were added.
#[derive(Debug)]
pub struct Dictionary(pub(super) Array, pub(super) RefCell<KeyIndex>);

#[derive(Clone, Debug)]
pub enum Callable {
    Method(Id, &'static Member),
    /// A member of a class that the API table lacks.
    Unlisted(Id, String),
    Lua(Owner, u32),
    /// What `Mod.callable_args_to_array` makes: it passes its arguments on as one Array.
    Packing(Rc<Callable>),
}

/// A value of a type that never reaches Lua. Its parts can be reached by `get_indexed`.
#[derive(Debug)]
pub struct Opaque {
    pub ty: &'static str,
    pub parts: Vec<(&'static str, f64)>,
}

impl Array {
    pub fn new(element: Option<&'static str>, items: Vec<Variant>) -> Self {
        let array = Self { element, items: RefCell::new(items), weight: Weight::default() };
        array.edit(|_| ());
        array
    }

    pub fn items(&self) -> Ref<'_, Vec<Variant>> {
        self.items.borrow()
    }

    pub fn edit<T>(&self, edit: impl FnOnce(&mut Vec<Variant>) -> T) -> T {
        let mut items = self.items.borrow_mut();
        let result = edit(&mut items);
        self.weight.set(OVERHEAD + items.len() * size_of::<Variant>());
        result
    }
}

/// A mod can nest arrays to any depth, so they are taken apart without recursion.
impl Drop for Array {
    fn drop(&mut self) {
        let mut waiting = self.items.take();
        while let Some(item) = waiting.pop() {
            let last_owner = match item {
                Variant::Array(array) => Rc::into_inner(array),
                Variant::Dictionary(dictionary) => Rc::into_inner(dictionary).map(|dictionary| dictionary.0),
                _ => None,
            };
            waiting.extend(last_owner.into_iter().flat_map(|array| array.items.take()));
        }
    }
}

impl Variant {
    pub fn array(element: Option<&'static str>, items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Array(Rc::new(Array::new(element, items.into_iter().map(Into::into).collect())))
    }

    pub fn dictionary(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        let flat = entries.into_iter().flat_map(<[Self; 2]>::from).collect();
        Self::Dictionary(Rc::new(Dictionary(Array::new(None, flat), RefCell::default())))
    }

    /// A Dictionary with strings for keys.
    pub fn record<const N: usize>(entries: [(&str, Self); N]) -> Self {
        Self::dictionary(entries.map(|(key, value)| (key.into(), value)))
    }

    /// What a property holds before anyone sets it, and what a method that doesn't run returns.
    pub fn empty(ty: Type) -> Self {
        match ty {
            Type::Void | Type::Any | Type::Callable | Type::Object(_) => Self::Nil,
            Type::Bool => false.into(),
            Type::Int => 0.into(),
            Type::Float => 0.0.into(),
            Type::String => "".into(),
            Type::Array(element) => Self::Array(Rc::new(Array::new(element, Vec::new()))),
            Type::Dictionary => Self::dictionary([]),
            Type::Vector2 => Self::Vector2(0.0, 0.0),
            Type::Opaque(ty) => {
                let (names, value): (&[_], _) = match ty {
                    "Color" => (&["r", "g", "b", "a"], 1.0),
                    "Vector2i" => (&["x", "y"], 0.0),
                    "Vector3" | "Vector3i" => (&["x", "y", "z"], 0.0),
                    _ => (&[], 0.0),
                };
                Self::Opaque(Rc::new(Opaque { ty, parts: names.iter().map(|name| (*name, value)).collect() }))
            }
        }
    }

    /// Its type, with nil as `Void` and any object as `Object`.
    pub fn ty(&self) -> Type {
        match self {
            Self::Nil => Type::Void,
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
            Self::Text(_) => Type::String,
            Self::Object(_) => Type::Object("Object"),
            Self::Array(array) => Type::Array(array.element),
            Self::Dictionary(_) => Type::Dictionary,
            Self::Vector2(..) => Type::Vector2,
            Self::Callable(_) => Type::Callable,
            Self::Opaque(opaque) => Type::Opaque(opaque.ty),
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Bool(value) => Some(f64::from(u8::from(value))),
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }

    pub fn float(&self) -> f64 {
        self.number().unwrap_or(0.0)
    }

    pub fn int(&self) -> i64 {
        if let Self::Int(value) = *self { value } else { self.float() as i64 }
    }

    pub fn is_true(&self) -> bool {
        match self {
            Self::Nil => false,
            Self::Text(text) => !text.text.is_empty(),
            _ => self.number() != Some(0.0),
        }
    }

    /// Its text; empty if it isn't a string.
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { &text.text } else { "" }
    }

    pub fn object(&self) -> Option<Id> {
        if let Self::Object(id) = self { Some(*id) } else { None }
    }

    /// A copy of an Array's elements; none for any other value.
    pub fn items(&self) -> Vec<Self> {
        if let Self::Array(array) = self { array.items().clone() } else { Vec::new() }
    }
}

/// As Godot compares keys and elements: an int is never a float, and containers are compared by identity.
impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nil, Self::Nil) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Text(a), Self::Text(b)) => a.text == b.text,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => Rc::ptr_eq(a, b),
            (Self::Dictionary(a), Self::Dictionary(b)) => Rc::ptr_eq(a, b),
            (Self::Vector2(ax, ay), Self::Vector2(bx, by)) => ax == bx && ay == by,
            (Self::Callable(a), Self::Callable(b)) => match (&**a, &**b) {
                (Callable::Method(a, first), Callable::Method(b, second)) => {
                    a == b && first.name == second.name
                }
                _ => Rc::ptr_eq(a, b),
            },
            (Self::Opaque(a), Self::Opaque(b)) => a.ty == b.ty && a.parts == b.parts,
            _ => false,
        }
    }
}

macro_rules! conversions {
    ($($source:ty: |$value:pat_param| $variant:expr;)*) => {
        $(impl From<$source> for Variant {
            fn from($value: $source) -> Self {
                $variant
            }
        })*
    };
}

conversions! {
    (): |()| Self::Nil;
    bool: |value| Self::Bool(value);
    i32: |value| Self::Int(value.into());
    i64: |value| Self::Int(value);
    usize: |value| Self::Int(value as i64);
    f64: |value| Self::Float(value);
    Id: |id| Self::Object(id);
    &str: |text| text.to_owned().into();
    String: |text| Self::Text(Rc::new(Text { _weight: Weight::of(OVERHEAD + text.len()), text }));
    Callable: |callable| Self::Callable(Rc::new(callable));
}

impl<T: Into<Variant>> From<Option<T>> for Variant {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
