//! Members, classes and standard functions that the game keeps from mods.

use super::super::shape::Shape;
use super::{Analysis, as_call, as_member};
use crate::api::is_banned_member;
use crate::{Finding, diagnosis};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    analysis.each_expr(|_, expr| {
        if let Some((object, name)) = as_member(expr)
            && let Shape::Object(class) = analysis.types.shape(object)
        {
            return is_banned_member(class, name.as_bytes()).then(|| diagnosis::banned_member(name));
        }
        // A function that the mod has defined itself has a shape.
        let (callee, arguments, _) =
            as_call(expr).filter(|(callee, ..)| analysis.types.shape(callee) == Shape::Unknown)?;
        match (callee.as_global(), as_member(callee)) {
            (Some("create_node"), _) => {
                diagnosis::banned_class(analysis.game, arguments.first()?.as_string()?)
            }
            (Some(name), _) => diagnosis::banned_function(name),
            (_, Some((_, "input" | "output"))) if arguments.is_empty() => None,
            (_, Some((library, name))) => {
                diagnosis::banned_function(&format!("{}.{name}", library.as_global()?))
            }
            _ => None,
        }
    })
}
