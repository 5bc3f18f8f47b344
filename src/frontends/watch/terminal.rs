//! Reading the console's lines from a terminal, with editing, completion and F11.

use std::path::Path;
use std::sync::{Arc, Mutex};

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{
    Cmd, CompletionType, ConditionalEventHandler, Config, Editor, Event, EventContext, EventHandler,
    ExternalPrinter, KeyCode, KeyEvent, Modifiers, Movement, RepeatCount,
};

use super::run_line;
use crate::base::threads::locked;
use crate::commands::live::{Answer, Request};
use crate::commands::worker::Live;
use crate::frontends::report::{Report, out};
use crate::{Error, Result};

fn failed(error: ReadlineError) -> Error {
    Error::Request(format!("the console failed: {error}"))
}

/// `start` starts the world, once its output can be printed above the prompt.
pub fn interact(start: impl FnOnce() -> Result<Live>, report: Report, history: Option<&Path>) -> Result<()> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(1_000);
    let mut editor =
        Editor::<Console, FileHistory>::with_config(config.map_err(failed)?.build()).map_err(failed)?;
    // This printer draws the half-typed line again below what it prints. A dumb terminal has none.
    if let Ok(printer) = editor.create_external_printer().map(Mutex::new) {
        out::divert(move |text| _ = locked(&printer).print(text));
    }
    let live = Arc::new(start()?);
    report.notice(
        "Type Lua, such as game.spawn_user{floor = 5}. Tab completes, F11 reloads every mod, Ctrl-D leaves.",
    );
    editor.set_helper(Some(Console(live.clone())));
    editor.bind_sequence(
        KeyEvent(KeyCode::F(11), Modifiers::NONE),
        EventHandler::Conditional(Box::new(Console(live.clone()))),
    );
    editor.bind_sequence(KeyEvent::ctrl('C'), EventHandler::Conditional(Box::new(DropLine)));
    // History is a convenience, so a folder that can't be written is no reason to stop.
    history.inspect(|path| _ = editor.load_history(path));
    let mut source = String::new();
    loop {
        match editor.readline(if source.is_empty() { "> " } else { ">> " }) {
            Ok(line) => source.push_str(&line),
            Err(ReadlineError::Interrupted) if !source.is_empty() => source.clear(),
            Err(ReadlineError::Interrupted | ReadlineError::Eof) => return Ok(()),
            Err(error) => return Err(failed(error)),
        }
        let answer = match run_line(&live, source.clone(), true) {
            Answer::Malformed => run_line(&live, source.clone(), false),
            answer => answer,
        };
        if matches!(answer, Answer::Incomplete) {
            source.push('\n');
            continue;
        }
        editor.add_history_entry(std::mem::take(&mut source)).map_err(failed)?;
        history.inspect(|path| {
            _ = path.parent().map(std::fs::create_dir_all).map(|_| editor.append_history(path))
        });
        if matches!(answer, Answer::Quit) {
            return Ok(());
        }
    }
}

/// Makes Ctrl-C drop a half-typed line, and interrupt only on an empty one.
struct DropLine;

impl ConditionalEventHandler for DropLine {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        (!context.line().is_empty()).then_some(Cmd::Kill(Movement::WholeBuffer))
    }
}

struct Console(Arc<Live>);

impl ConditionalEventHandler for Console {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        // The editor prints what the reload says only after this returns, so this thread mustn't wait for it.
        let live = self.0.clone();
        std::thread::spawn(move || _ = live.ask(&Request::Reload));
        Some(Cmd::Noop)
    }
}

impl rustyline::completion::Completer for Console {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let before_word =
            line[..cursor].trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
        match self.0.ask(&Request::Complete(line[..cursor].to_owned())) {
            Answer::Completions(names) => Ok((before_word.len(), names)),
            _ => Ok((cursor, Vec::new())),
        }
    }
}

impl rustyline::hint::Hinter for Console {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Console {}
impl rustyline::validate::Validator for Console {}
impl rustyline::Helper for Console {}
