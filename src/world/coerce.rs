//! Godot's conversions between types, for writes and for arguments.

use super::properties::path;
use super::variant::Opaque;
use super::{Variant, World};
use crate::analysis::wording;
use crate::base::text;
use crate::game::api::{Member, Type};
use crate::{Code, Finding};

/// The int that x86-64 gives for NaN, infinity and any other number out of range.
const UNDEFINED_INT: i64 = i64::MIN;

const DEEPEST_TEXT: usize = 100;
const LONGEST_TEXT: usize = 1 << 20;

fn fits_int(number: f64) -> bool {
    number.abs() < i64::MAX as f64
}

/// The number that a string starts with, as Godot reads it.
fn leading_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let numeric =
        text.bytes().take(64).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    (1..=numeric).rev().find_map(|length| text[..length].parse().ok())
}

impl World {
    /// Whether GDScript takes `value` for a parameter of type `ty`.
    pub(super) fn fits(&self, value: &Variant, ty: Type) -> bool {
        match (value, ty) {
            (Variant::Object(id), Type::Object(class)) => {
                self.is_a(*id, class)
                    || self.game.class(class).is_none()
                    || self.game.is_unlisted(self.class(*id))
            }
            _ => ty.accepts(value.ty()),
        }
    }

    /// Forces a value to a type, as a native method does.
    pub(super) fn force(&mut self, value: Variant, ty: Type) -> Variant {
        let number = |value: &Variant| value.number().or_else(|| leading_number(value.text())).unwrap_or(0.0);
        match (ty, &value) {
            (Type::Any, _) | (Type::Int, Variant::Int(_)) | (Type::String, Variant::Text(_)) => value,
            (Type::Bool, _) => value.is_true().into(),
            (Type::Int, _) => Some(number(&value))
                .filter(|number| fits_int(*number))
                .map_or(UNDEFINED_INT, |it| it as i64)
                .into(),
            (Type::Float, _) => number(&value).into(),
            (Type::String, _) => self.text_of(&value).into(),
            (Type::Opaque(ty @ "Vector2i"), Variant::Vector2(x, y)) => Variant::Opaque(
                Opaque { ty, parts: vec![("x", x.trunc().into()), ("y", y.trunc().into())] }.into(),
            ),
            (Type::Opaque(_), _) if value.ty() != ty => Variant::empty(ty),
            _ if self.fits(&value, ty) => value,
            _ => Variant::empty(ty),
        }
    }

    /// Reports `bad-number` if converting `value` to `ty` loses it: NaN into an int, or a word into a number.
    pub(super) fn check_number(&mut self, value: &Variant, ty: Type, target: impl FnOnce() -> String) {
        let (given, result, help) = match (ty, value) {
            (Type::Int, Variant::Float(number)) if !fits_int(*number) => (
                text::number(*number),
                UNDEFINED_INT,
                "cap the value with math.min, and check for a division by zero",
            ),
            (Type::Int | Type::Float, Variant::Text(_)) if leading_number(value.text()).is_none() => {
                (text::lua_string(&text::excerpt(value.text(), 40)), 0, "give a number")
            }
            _ => return,
        };
        let target = target();
        let message = format!("{given} doesn't fit the {ty} `{target}`, which becomes {result}");
        self.report(Finding::new(Code::BAD_NUMBER, message).help(help).about(target));
    }

    /// The value that a write stores, or `None` if the game keeps the old one.
    pub(super) fn convert_for_write(
        &mut self,
        field: &'static Member,
        ty: Type,
        value: Variant,
    ) -> Option<Variant> {
        if let (Type::Int, Variant::Float(number)) = (ty, &value)
            && fits_int(*number)
        {
            return Some(Variant::Int(*number as i64));
        }
        let is_of_other_class =
            matches!((ty, &value), (Type::Object(_), Variant::Object(_))) && !self.fits(&value, ty);
        if field.takes(value.ty()) && !is_of_other_class {
            self.check_number(&value, ty, || path(field));
            return Some(self.force(value, ty));
        }
        self.report(wording::ignored_write(field, &self.type_name(&value)));
        None
    }

    pub(super) fn type_name(&self, value: &Variant) -> String {
        match value {
            Variant::Object(id) => self.class(*id).name.to_owned(),
            Variant::Float(_) => "a number".to_owned(),
            Variant::Text(_) => "a string".to_owned(),
            _ => value.ty().to_string(),
        }
    }

    /// Godot's `str()`.
    pub fn text_of(&mut self, value: &Variant) -> String {
        let float =
            |number: f64| if number.fract() == 0.0 { format!("{number:.1}") } else { text::number(number) };
        match value {
            Variant::Nil => "<null>".into(),
            Variant::Bool(value) => value.to_string(),
            Variant::Int(value) => value.to_string(),
            Variant::Float(value) => float(*value),
            Variant::Text(_) => value.text().to_owned(),
            Variant::Object(id) if self.is_freed(*id) => "<Freed Object>".into(),
            Variant::Object(id) => {
                let name = if self.is_a(*id, "Node") {
                    format!("{}:", self.get(*id, "name").text())
                } else {
                    String::new()
                };
                format!("{name}<{}#{}>", self.engine_class_name(*id), self.instance_id(*id))
            }
            Variant::Vector2(x, y) => format!("({}, {})", float((*x).into()), float((*y).into())),
            Variant::Array(_) | Variant::Dictionary(_) => {
                let mut text = String::new();
                self.write_nested(value, 0, &mut text);
                self.work += text.len();
                text
            }
            Variant::Opaque(opaque) if !opaque.parts.is_empty() => {
                let part = |(_, part): &(_, f64)| {
                    if opaque.ty.ends_with('i') { text::number(*part) } else { float(*part) }
                };
                format!("({})", opaque.parts.iter().map(part).collect::<Vec<_>>().join(", "))
            }
            Variant::Callable(_) | Variant::Opaque(_) => {
                self.note_unmodelled(&format!("a {} as text", value.ty()));
                format!("<{}>", value.ty())
            }
        }
    }

    /// Inside a container, a string has quotes. A container can hold itself, so the text is cut short at some point.
    fn write_nested(&mut self, value: &Variant, depth: usize, text: &mut String) {
        let (items, open, close) = match value {
            Variant::Array(array) => (array.items(), "[", "]"),
            Variant::Dictionary(dictionary) => (dictionary.0.items(), "{ ", " }"),
            Variant::Text(_) => return text.extend(["\"", value.text(), "\""]),
            _ => return text.push_str(&self.text_of(value)),
        };
        text.push_str(open);
        for (index, item) in items.iter().enumerate() {
            if depth == DEEPEST_TEXT || text.len() > LONGEST_TEXT {
                text.push_str("...");
                break;
            }
            let is_value = index % 2 == 1 && matches!(value, Variant::Dictionary(_));
            text.push_str(if is_value {
                ": "
            } else if index > 0 {
                ", "
            } else {
                ""
            });
            self.write_nested(item, depth + 1, text);
        }
        text.push_str(close);
    }
}
