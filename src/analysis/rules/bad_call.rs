//! Calls of the game's methods or Lua's libraries with a colon, or with the wrong number or type of arguments.

use super::{Analysis, Source};
use crate::analysis::shape::Shape;
use crate::analysis::wording::{self, Argument, builtin};
use crate::game::api::GlobalKind;
use crate::game::api::{Member, Type};
use crate::package::syntax::{Expr, ExprKind, Span};
use crate::{Code, Finding};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    analysis.each_expr(|source, expr| {
        let (callee, arguments, colon) = expr.as_call()?;
        let open_ended = arguments.last().is_some_and(Expr::is_open_ended);
        let shape = |expr| source.shape(expr);
        match (shape(callee), callee.as_member(), callee.as_global()) {
            (Shape::Method(method), member, _) => {
                let object = member.filter(|_| colon).map(|(object, _)| object);
                let finding = judge_method(analysis, source, method, object, arguments, open_ended)?;
                // With a dot, a call that lacks an argument of a native method would crash the game.
                let is_short = arguments.len() < method.signature()?.arity().0 && !open_ended;
                let edit =
                    separator(source, callee, ":").filter(|_| colon).map(|span| source.file.edit(span, "."));
                Some(finding.offer("Call it with a dot", edit).safe_if(!is_short))
            }
            (_, Some((array, name)), _)
                if matches!(shape(array), Shape::Array(_)) && builtin::has_method("Array", name) =>
            {
                match colon {
                    true => builtin::bad_call("Array", name, Some(arguments.len()).filter(|_| !open_ended)),
                    false => arguments
                        .first()
                        .is_none_or(|first| matches!(shape(first), Shape::Plain(_) | Shape::Object(_)))
                        .then(|| {
                            let edit = separator(source, callee, ".").map(|span| source.file.edit(span, ":"));
                            // Through pcall, the Array has to become an argument instead.
                            let is_direct = expr.focus == callee.focus;
                            builtin::dot_call(name)
                                .offer("Call it with a colon", edit.filter(|_| is_direct))
                                .safe_if(true)
                        }),
                }
            }
            (Shape::Unknown, Some(_), _) if colon => library_colon(analysis, source, callee),
            (_, _, Some(name @ ("ipairs" | "pairs")))
                if matches!(shape(arguments.first()?), Shape::Array(_)) =>
            {
                let array = arguments.first()?;
                let is_simple =
                    matches!(array.kind, ExprKind::Local(_) | ExprKind::Index(..) | ExprKind::Call { .. });
                let edits = [
                    source.file.edit(Span { start: callee.span.start, end: array.span.start }, ""),
                    source.file.edit(Span { start: array.span.end, end: expr.span.end }, ":iter()"),
                ];
                Some(
                    Finding::new(
                        Code::BAD_CALL,
                        format!("`{name}` raises an error on a game Array, which isn't a table"),
                    )
                    .help("loop with `for i, item in array:iter() do`")
                    .offer(
                        "Loop with :iter(), which counts from 0",
                        edits.into_iter().filter(|_| is_simple && expr.span.start == callee.span.start),
                    )
                    .about(name),
                )
            }
            (Shape::Unknown, _, Some(name @ "create_node")) if arguments.len() < 2 && !open_ended => Some(
                Finding::new(Code::BAD_CALL, "`create_node` raises an error without both a class and a name")
                    .help("write create_node(\"Label\", \"MyLabel\")")
                    .about(name),
            ),
            (Shape::Unknown, _, Some("create_node")) => {
                wording::misspelt_class(analysis.game, arguments.first()?.as_string()?)
            }
            (Shape::Unknown, _, Some(name))
                if analysis.game.global(name).is_some_and(|it| it.kind == GlobalKind::Table) =>
            {
                let finding = Finding::new(
                    Code::BAD_CALL,
                    format!("`{name}` is a table, so calling it raises an error"),
                );
                Some(finding.help(format!("write {name}.create(), and then fill it in")).about(name))
            }
            _ => None,
        }
    })
}

/// For `string:format(...)`, where `callee` is called with a colon.
fn library_colon(analysis: &Analysis, source: &Source, callee: &Expr) -> Option<Finding> {
    let (object, name) = callee.as_member()?;
    let library = object.as_global().filter(|library| matches!(*library, "math" | "string" | "table"))?;
    let is_replaced = analysis
        .sources
        .iter()
        .any(|it| it.syntax.globals.dynamic || it.syntax.globals.assigned.contains_key(library));
    // A mod's own `function math:random()` expects the colon.
    let is_own = analysis
        .assignments()
        .any(|(_, target, _)| target.as_member().is_some_and(|(_, known)| known == name));
    if is_replaced || is_own || wording::missing_function(library, name).is_some() {
        return None;
    }
    let message = format!("the colon passes the table `{library}` as an extra first argument of `{name}`");
    let finding = Finding::new(Code::BAD_CALL, message).help(format!("use a dot: {library}.{name}(...)"));
    let edit = separator(source, callee, ":").map(|span| source.file.edit(span, "."));
    Some(finding.about(name).offer("Call it with a dot", edit).safe_if(true))
}

/// The `.` or the `:` of a member, unless a comment stands beside it.
fn separator(source: &Source, member: &Expr, mark: &str) -> Option<Span> {
    let between = Span { start: member.as_member()?.0.span.end, end: member.focus.start };
    let start = between.start + source.text(between).find(mark)? as u32;
    (source.text(between).trim() == mark).then_some(Span { start, end: start + 1 })
}

fn judge_method(
    analysis: &Analysis,
    source: &Source,
    method: &Member,
    object: Option<&Expr>,
    arguments: &[Expr],
    open_ended: bool,
) -> Option<Finding> {
    let signature = method.signature()?;
    let certain = &arguments[..arguments.len() - usize::from(open_ended)];
    let declared = signature.parameters().map(|parameter| parameter.ty).chain(std::iter::repeat(Type::Any));
    let mut described: Vec<Argument> = object
        .into_iter()
        .chain(certain)
        .zip(declared)
        .map(|(given, ty)| describe(analysis, source, given, ty))
        .collect();
    if open_ended {
        described.resize_with(described.len().max(signature.arity().0), || Argument::Fits);
    }
    Some(wording::bad_call(method, &described, object.is_some())?.0)
}

fn describe(analysis: &Analysis, source: &Source, given: &Expr, declared: Type) -> Argument {
    let (fits, name) = match (source.shape(given), declared) {
        _ if matches!(given.kind, ExprKind::Nil) => (declared.accepts(Type::Void), "nil"),
        (Shape::Table(_), _) => (declared.accepts(Type::Void), "a table, which arrives as nil"),
        (Shape::Object(class), Type::Object(wanted)) => (
            class.is_a(wanted) || analysis.game.class(wanted).is_none_or(|wanted| wanted.is_a(class.name)),
            class.name,
        ),
        (Shape::Object(class), _) => (declared == Type::Any, class.name),
        (Shape::Plain(Type::String), _) => (declared.accepts(Type::String), "a string"),
        // A boolean goes over as an int.
        (Shape::Plain(ty), _) => {
            (declared.accepts(Type::Int), if ty == Type::Bool { "a boolean" } else { "a number" })
        }
        (Shape::Array(_), _) => (declared.accepts(Type::Array(None)), "Array"),
        (Shape::Function(_) | Shape::Method(_), _) => (declared.accepts(Type::Callable), "Callable"),
        (Shape::Unset | Shape::Unknown, _) => (true, ""),
    };
    if fits { Argument::Fits } else { Argument::Misfit(name.to_owned()) }
}
