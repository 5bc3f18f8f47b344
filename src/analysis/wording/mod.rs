//! The wording and the judgement of findings that both a run and a static check can make.

mod bad_call;
pub mod builtin;
mod dead_hook;
mod globals;
mod guess;
mod members;
pub mod modules;
mod syntax_error;
mod writes;

pub use bad_call::{Argument, CallOutcome, bad_call};
pub use dead_hook::dead_hook;
pub use globals::{banned_function, is_standard, missing_function, never_defined, undefined_global};
pub use guess::letters;
pub use members::{
    Access, banned_class, banned_member, differs_by_version, misspelt_class, misspelt_signal, part_with,
    slip_of, unknown_member, unlisted_class,
};
pub use syntax_error::{
    NO_BREAK_SPACE, NOTHING_RUNS, foreign_letter, split_position, syntax_error, utf16_source,
};
pub use writes::ignored_write;

use crate::{Code, Finding, Game};

pub fn unmodelled(what: &str) -> Finding {
    Finding::new(Code::UNMODELLED, format!("towerhost doesn't simulate {what}"))
        .help("what depends on it may differ in the game; a spec can fill in a method with game.stub")
        .about(what)
}

/// For a name that our tables lack although the game may have it. `claim` ends the sentence "… whether".
pub fn cannot_tell(claim: &str) -> Finding {
    Finding::new(Code::UNMODELLED, format!("towerhost can't tell whether {claim}"))
.help("its tables don't cover this, so check the spelling; --typings reads your game version's own classes")
.about(claim)
}

/// `game 0.10.11 and 0.12.7`, or `None` if no built-in version passes `test`.
fn versions_with(test: impl Fn(Game) -> bool) -> Option<String> {
    let versions: Vec<&str> = Game::known().filter(|game| test(*game)).map(Game::version).collect();
    let (last, others) = versions.split_last()?;
    Some(if others.is_empty() {
        format!("game {last}")
    } else {
        format!("game {} and {last}", others.join(", "))
    })
}

pub fn handed_twice() -> Finding {
    let message = "this function is handed to the game a second time, which is undefined behaviour in its bridge; the hook is abandoned";
    let help = "hand over a new closure each time: function(...) return handler(...) end";
    Finding::new(Code::ONE_SHOT_CALLBACK, message).help(help).about("twice")
}
