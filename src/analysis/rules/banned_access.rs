//! Members, classes and standard functions that the game keeps from mods.

use super::Analysis;
use crate::Finding;
use crate::analysis::shape::Shape;
use crate::analysis::wording;
use crate::game::api::is_banned_member;

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    analysis.each_expr(|source, expr| {
        if let Some((object, name)) = expr.as_member()
            && let Shape::Object(class) = source.shape(object)
        {
            return is_banned_member(class, name.as_bytes()).then(|| wording::banned_member(name));
        }
        // A function that the mod has defined itself has a shape.
        let (callee, arguments, _) =
            expr.as_call().filter(|(callee, ..)| source.shape(callee) == Shape::Unknown)?;
        match (callee.as_global(), callee.as_member()) {
            (Some("create_node"), _) => wording::banned_class(analysis.game, arguments.first()?.as_string()?),
            (Some(name), _) => wording::banned_function(name),
            (_, Some((_, "input" | "output"))) if arguments.is_empty() => None,
            (_, Some((library, name))) => {
                wording::banned_function(&format!("{}.{name}", library.as_global()?))
            }
            _ => None,
        }
    })
}
