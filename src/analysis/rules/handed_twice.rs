//! One function that two places hand to the game. Running shows it only if both are reached.

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::Finding;
use crate::analysis::{Shape, wording};

const TAKERS: [&str; 3] = ["connect", "register_cmd", "callable_args_to_array"];

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut first_taker = FxHashMap::default();
    analysis.each_expr(|source, expr| {
        let (callee, arguments, _) = expr.as_call()?;
        let (_, taker) = callee.as_member().filter(|(object, name)| {
            TAKERS.contains(name) && !matches!(source.shape(object), Shape::Table(_))
        })?;
        // A global is one function. A local may be a new closure each time.
        let name = arguments
            .last()?
            .as_global()
            .filter(|_| matches!(source.shape(&arguments[arguments.len() - 1]), Shape::Function(_)))?;
        let (first, file, line) =
            *first_taker.entry(name).or_insert((taker, source.file.name.as_str(), expr.line));
        // The same call twice may be a fallback, of which only one runs.
        (first != taker)
            .then(|| wording::handed_twice().related(file, line, format!("`{name}` is handed over here too")))
    })
}
