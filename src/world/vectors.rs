//! Vector2's methods, and the parts of vectors and colours that `get_indexed` reaches.

use super::Variant;
use super::behaviours::Arguments;
use super::variant::Opaque;

pub fn call((x, y): (f32, f32), method: &str, arguments: Arguments) -> Option<Variant> {
    let (other_x, other_y) = if let Variant::Vector2(x, y) = *arguments.at(0) { (x, y) } else { (0.0, 0.0) };
    let number = |value: f32| Variant::Float(value.into());
    let each = |change: fn(f32) -> f32| Variant::Vector2(change(x), change(y));
    let length = (x * x + y * y).sqrt();
    Some(match method {
        "length" => number(length),
        "length_squared" => number(x * x + y * y),
        "angle" => number(pxfm::f_atan2f(y, x)),
        "dot" => number(x * other_x + y * other_y),
        "distance_to" => number(((other_x - x).powi(2) + (other_y - y).powi(2)).sqrt()),
        "normalized" if length == 0.0 => Variant::Vector2(0.0, 0.0),
        "normalized" => Variant::Vector2(x / length, y / length),
        "lerp" => {
            let weight = arguments.at(1).float() as f32;
            Variant::Vector2(x + (other_x - x) * weight, y + (other_y - y) * weight)
        }
        "abs" => each(f32::abs),
        "floor" => each(f32::floor),
        "ceil" => each(f32::ceil),
        "round" => each(f32::round),
        _ => return None,
    })
}

impl Variant {
    /// The part that follows the colon in a path such as `position:x`.
    pub fn part(&self, name: &str) -> Option<Self> {
        match (self, name) {
            (Self::Vector2(value, _), "x") | (Self::Vector2(_, value), "y") => Some(f64::from(*value).into()),
            (Self::Opaque(opaque), _) => {
                opaque.parts.iter().find(|(part, _)| *part == name).map(|(_, value)| (*value).into())
            }
            (Self::Dictionary(dictionary), _) => dictionary.get(&name.into()),
            _ => None,
        }
    }

    /// A copy of a vector or a colour with one part changed.
    pub fn with_part(&self, name: &str, value: f64) -> Option<Self> {
        self.part(name)?;
        match self {
            Self::Vector2(_, y) if name == "x" => Some(Self::Vector2(value as f32, *y)),
            Self::Vector2(x, _) => Some(Self::Vector2(*x, value as f32)),
            Self::Opaque(opaque) => {
                let value = if opaque.ty.ends_with('i') { value.trunc() } else { value };
                let parts = opaque
                    .parts
                    .iter()
                    .map(|&(part, old)| (part, if part == name { value } else { old }))
                    .collect();
                Some(Self::Opaque(Opaque { ty: opaque.ty, parts }.into()))
            }
            _ => None,
        }
    }
}
