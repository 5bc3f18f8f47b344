//! Reading Lua from a terminal, with editing and F11, or from a pipe.

use std::collections::VecDeque;
use std::io::{BufRead, IsTerminal};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{
    Cmd, CompletionType, ConditionalEventHandler, Config, Editor, Event, EventContext, EventHandler,
    ExternalPrinter, KeyCode, KeyEvent, Modifiers, Movement, RepeatCount,
};

use super::protocol::{Request, Response};
use super::supervisor::Worker;
use crate::report::{Report, out};
use crate::{Error, Result};

/// How long piped input may leave a statement unfinished before that counts as a mistake.
const UNFINISHED_FOR: Duration = Duration::from_secs(2);

/// Runs the console until the user leaves it. `history` is the file that keeps typed lines.
pub fn supervise(report: Report, history: Option<&Path>) -> Result<()> {
    _ = ctrlc::set_handler(|| out::exit(0));
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return interact(report, history)
            .map_err(|error| Error::Request(format!("the console failed: {error}")));
    }
    read_piped(&Worker::start(print)?);
    Ok(())
}

fn print(text: String) {
    out::line(text.strip_suffix('\n').unwrap_or(&text));
    out::flush();
}

fn run(worker: &Worker, source: String, more_may_follow: bool) -> Response {
    worker.ask(&Request::Run { source, more_may_follow })
}

/// Runs each line. At the end of the input it waits for a signal.
fn read_piped(worker: &Worker) {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        for line in std::io::stdin().lock().split(b'\n').map_while(std::io::Result::ok) {
            _ = sender.send(encoding_rs::UTF_8.decode(&line).0.trim_end().to_owned());
        }
        // The sender stays, so that the reader waits and doesn't spin.
        loop {
            std::thread::park();
        }
    });
    let (mut unfinished, mut again) = (Vec::<String>::new(), VecDeque::new());
    loop {
        let wait = if unfinished.is_empty() { Duration::MAX } else { UNFINISHED_FOR };
        let mut response =
            again.pop_front().or_else(|| lines.recv_timeout(wait).ok()).map_or(Response::Malformed, |line| {
                unfinished.push(line);
                run(worker, unfinished.join("\n"), true)
            });
        if matches!(response, Response::Malformed) {
            // The first line was a mistake, and mustn't swallow those after it.
            again = unfinished.drain(1..).chain(again).collect();
            response = run(worker, unfinished.join("\n"), false);
        }
        match response {
            Response::Quit => return,
            Response::Incomplete => {}
            _ => unfinished.clear(),
        }
    }
}

fn interact(report: Report, history: Option<&Path>) -> Result<(), Box<dyn std::error::Error>> {
    let config = Config::builder().completion_type(CompletionType::List).max_history_size(1_000)?.build();
    let mut editor = Editor::<Console, FileHistory>::with_config(config)?;
    // This printer draws the half-typed line again below what it prints. A dumb terminal has none.
    let mut printer = editor.create_external_printer().ok();
    let worker = Worker::start(move |text| match &mut printer {
        Some(printer) => {
            _ = printer.print(if out::wants_colour() { text } else { out::without_styles(&text) })
        }
        None => print(text),
    })?;
    report.notice(
        "Type Lua, such as game.spawn_user{floor = 5}. Tab completes, F11 reloads every mod, Ctrl-D leaves.",
    );
    editor.set_helper(Some(Console(worker.clone())));
    editor.bind_sequence(
        KeyEvent(KeyCode::F(11), Modifiers::NONE),
        EventHandler::Conditional(Box::new(Console(worker.clone()))),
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
            Err(error) => return Err(error.into()),
        }
        let response = match run(&worker, source.clone(), true) {
            Response::Malformed => run(&worker, source.clone(), false),
            response => response,
        };
        if matches!(response, Response::Incomplete) {
            source.push('\n');
            continue;
        }
        editor.add_history_entry(std::mem::take(&mut source))?;
        history.inspect(|path| {
            _ = path.parent().map(std::fs::create_dir_all).map(|_| editor.append_history(path))
        });
        if matches!(response, Response::Quit) {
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

struct Console(Worker);

impl ConditionalEventHandler for Console {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        self.0.tell(&Request::Reload);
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
            Response::Completions(names) => Ok((before_word.len(), names)),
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
