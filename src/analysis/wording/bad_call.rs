//! `bad-call`: what Godot does with a call of the wrong shape.

use crate::base::text::count;
use crate::game::api::{Member, is_variadic};
use crate::{Code, Finding};

pub enum Argument {
    /// Of the right type, or of one that isn't known.
    Fits,
    /// With what it is instead.
    Misfit(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CallOutcome {
    Runs,
    Dropped,
    Crashes,
}

/// Judges a call. With `colon`, the first of `arguments` is the object that Lua put there.
pub fn bad_call(method: &Member, arguments: &[Argument], colon: bool) -> Option<(Finding, CallOutcome)> {
    let (name, signature) = (method.name, method.signature()?);
    let (least, most) = signature.arity();
    let too_many = arguments.len() > most && !is_variadic(method);
    let misfit =
        arguments.iter().zip(signature.parameters()).find_map(|(argument, parameter)| match argument {
            Argument::Misfit(given) => {
                Some(format!("`{name}` takes {} for `{}` and is given {given}", parameter.ty, parameter.name))
            }
            Argument::Fits => None,
        });
    let too_few = arguments.len() < least;
    let fits = misfit.is_none();
    let wrong = too_many || too_few || !fits;
    // A native method ignores extra arguments, so there a colon is harmless when it takes none. As the index of a
    // text field's caret, the object becomes 0, which is the caret that was meant.
    let needs_none = signature.parameters().all(|it| it.optional && it.name == "caret_index");
    if (!wrong && !colon)
        || (colon && !method.script && needs_none && arguments.len() == 1 && !is_variadic(method))
    {
        return None;
    }
    let (outcome, consequence) = match (method.script, wrong) {
        (true, true) => (CallOutcome::Dropped, "so the game drops the call without a word"),
        (false, _) if too_few => (CallOutcome::Crashes, "which crashes the game"),
        _ if colon => (CallOutcome::Runs, "so every argument moves one place on"),
        _ if misfit.is_some() => (CallOutcome::Runs, "which the game forces to that type"),
        _ => (CallOutcome::Runs, "and the game ignores the rest"),
    };
    let expected =
        if least == most { count(most, "argument") } else { format!("{least} to {most} arguments") };
    let (cause, help) = match misfit {
        _ if colon => (
            format!("the colon passes the object itself as an extra first argument of `{name}`"),
            format!("use a dot: .{name}{signature}"),
        ),
        Some(misfit) if !too_few && !too_many => (misfit, format!("call it as {name}{signature}")),
        _ => (
            format!("`{name}` takes {expected} and is given {}", arguments.len()),
            format!("call it as {name}{signature}"),
        ),
    };
    let is_harmless = !method.script && !colon && too_many && fits;
    let finding = Finding::new(Code::BAD_CALL, format!("{cause}, {consequence}")).help(help).about(name);
    Some((finding.note_if(is_harmless), outcome))
}
