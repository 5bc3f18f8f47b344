//! The declared type of a property, a parameter or a result.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    /// Untyped, or `Object`: the typings don't tell the two apart.
    Any,
    Bool,
    Int,
    Float,
    String,
    /// With the name of its elements' type, if it is a typed Array.
    Array(Option<&'static str>),
    Dictionary,
    Vector2,
    Callable,
    Object(&'static str),
    /// A Godot value type that no bridge hands to Lua.
    Opaque(&'static str),
}

/// Godot's numbers for the value types that a bridge may fail to convert.
const VARIANT_NUMBERS: &[(&str, u8)] = &[
    ("Vector2", 5),
    ("Vector2i", 6),
    ("Rect2", 7),
    ("Rect2i", 8),
    ("Vector3", 9),
    ("Vector3i", 10),
    ("Transform2D", 11),
    ("Vector4", 12),
    ("Vector4i", 13),
    ("Plane", 14),
    ("Quaternion", 15),
    ("AABB", 16),
    ("Basis", 17),
    ("Transform3D", 18),
    ("Projection", 19),
    ("Color", 20),
    ("RID", 23),
    ("Signal", 26),
    ("Dictionary", 27),
    ("PackedByteArray", 29),
    ("PackedInt32Array", 30),
    ("PackedInt64Array", 31),
    ("PackedFloat32Array", 32),
    ("PackedFloat64Array", 33),
    ("PackedStringArray", 34),
    ("PackedVector2Array", 35),
    ("PackedVector3Array", 36),
    ("PackedColorArray", 37),
    ("PackedVector4Array", 38),
];

impl Type {
    pub fn parse(name: &'static str) -> Self {
        match name {
            "" => Self::Void,
            "Object" | "Variant" => Self::Any,
            "bool" => Self::Bool,
            "float" => Self::Float,
            "String" | "StringName" | "NodePath" => Self::String,
            "Array" => Self::Array(None),
            "Dictionary" => Self::Dictionary,
            "Vector2" => Self::Vector2,
            "Callable" => Self::Callable,
            // Godot's global enums; a class's own have a dot.
            "int"
            | "Error"
            | "Key"
            | "KeyLocation"
            | "KeyModifierMask"
            | "MouseButton"
            | "MouseButtonMask"
            | "JoyButton"
            | "JoyAxis"
            | "MIDIMessage"
            | "Side"
            | "Corner"
            | "Orientation"
            | "ClockDirection"
            | "EulerOrder"
            | "HorizontalAlignment"
            | "VerticalAlignment"
            | "InlineAlignment" => Self::Int,
            _ if name.starts_with("Array[") => {
                Self::Array(Some(name["Array[".len()..].trim_end_matches(']')))
            }
            _ if name.contains('.') => Self::Int,
            _ if Self::variant_number(name).is_some() => Self::Opaque(name),
            _ => Self::Object(name),
        }
    }

    pub fn variant_number(name: &str) -> Option<u8> {
        VARIANT_NUMBERS.iter().find(|(known, _)| *known == name).map(|(_, number)| *number)
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Bool | Self::Int | Self::Float)
    }

    /// Whether GDScript takes a value of type `given`, where nil is `Void`, for a parameter of this type.
    pub fn accepts(self, given: Self) -> bool {
        match (self, given) {
            (Self::Any, _) | (_, Self::Any) | (Self::Object(_), Self::Void | Self::Object(_)) => true,
            (Self::Array(_), Self::Array(_)) | (Self::Opaque("Vector2i"), Self::Vector2) => true,
            (Self::Opaque("Color"), Self::String | Self::Int) => true,
            (Self::Opaque(name), Self::Array(_)) => name.starts_with("Packed"),
            _ => self == given || (self.is_numeric() && given.is_numeric()),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Void => "nil",
            Self::Any => "any",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
            Self::String => "String",
            Self::Array(None) => "Array",
            Self::Array(Some(element)) => return write!(f, "Array[{element}]"),
            Self::Dictionary => "Dictionary",
            Self::Vector2 => "Vector2",
            Self::Callable => "Callable",
            Self::Object(name) | Self::Opaque(name) => name,
        })
    }
}
