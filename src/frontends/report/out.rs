//! Standard output and standard error. Colour is dropped where it isn't wanted.

use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, OnceLock};

use serde::Serialize;

use super::style::{ERROR, WARNING, paint, safe};
use crate::base::escape::without_workflow_commands;
use crate::base::threads::locked;

const FLUSH_AT: usize = 16 << 10;

static PENDING: Mutex<String> = Mutex::new(String::new());
static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::io::stdout().is_terminal());
static DIVERTED: OnceLock<Receiver> = OnceLock::new();
static IS_READ_BY_GITHUB: AtomicBool = AtomicBool::new(false);
static ENDS_WITH_READER: AtomicBool = AtomicBool::new(false);

type Receiver = Box<dyn Fn(String) + Send + Sync>;

fn pending() -> MutexGuard<'static, String> {
    locked(&PENDING)
}

/// From now on, hands each line to `receive` at once, in place of printing it.
pub fn divert(receive: impl Fn(String) + Send + Sync + 'static) {
    DIVERTED.get_or_init(|| Box::new(receive));
}

/// For a command that would never end by itself. Any other goes on to its exit status if the pipe closes.
pub fn end_with_reader() {
    ENDS_WITH_READER.store(true, Relaxed);
}

/// From now on, only [`workflow_command`] can print something that GitHub's runner obeys.
pub fn guard_against_workflow_commands() {
    IS_READ_BY_GITHUB.store(true, Relaxed);
}

fn defused(text: String) -> String {
    if IS_READ_BY_GITHUB.load(Relaxed) { without_workflow_commands(&text) } else { text }
}

/// The runner can't be trusted to see past styles, so they go first.
fn defused_styled(text: String) -> String {
    if IS_READ_BY_GITHUB.load(Relaxed) { defused(without_styles(&text)) } else { text }
}

/// Prints an annotation for GitHub's runner.
pub fn workflow_command(command: impl AsRef<str>) {
    let mut pending = pending();
    write(&mut pending);
    write_now(format!("{}\n", command.as_ref().replace("##[", "##\\[")));
}

/// Prints a line. Any text of a user's in it must have been through [`safe`].
pub fn line(text: impl AsRef<str>) {
    let mut pending = pending();
    pending.extend([text.as_ref(), "\n"]);
    if pending.len() > FLUSH_AT || *IS_TERMINAL || DIVERTED.get().is_some() {
        write(&mut pending);
    }
}

pub fn json(record: &impl Serialize) {
    let text = serde_json::to_string(record).expect("records have only strings for keys");
    // JSON leaves DEL and the C1 controls as they are, and a terminal obeys those.
    let escape = |character: char| {
        if character.is_control() { format!("\\u{:04x}", character as u32) } else { character.into() }
    };
    let text: String =
        if text.contains(char::is_control) { text.chars().map(escape).collect() } else { text };
    // The same JSON, spelled so that GitHub's runner finds no command in it.
    line(if text.contains("##[") { text.replace("##[", "##\\u005b") } else { text });
}

pub fn flush() {
    write(&mut pending());
}

fn write(pending: &mut String) {
    let text = std::mem::take(pending);
    if text.is_empty() {
        return;
    }
    write_now(defused(if text.contains('\x1b') && !wants_colour() { without_styles(&text) } else { text }));
}

fn write_now(text: String) {
    if let Some(receive) = DIVERTED.get() {
        return receive(text);
    }
    let written = super::progress::hidden_while(|| {
        // Only styled text needs the stream that translates styles, which is far slower.
        if text.contains('\x1b') {
            anstream::stdout().write_all(text.as_bytes())
        } else {
            std::io::stdout().write_all(text.as_bytes())
        }
        .and_then(|()| std::io::stdout().flush())
    });
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => {
            if ENDS_WITH_READER.load(Relaxed) {
                std::process::exit(0)
            }
        }
        Err(error) => {
            problem(&format!(
                "standard output can't be written: {}",
                crate::base::error::describe(error.kind())
            ));
            std::process::exit(2)
        }
        Ok(()) => {}
    }
}

fn wants_colour() -> bool {
    anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never
}

fn without_styles(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// One line on standard error.
pub fn problem(message: &str) {
    _ = writeln!(anstream::stderr(), "{} {}", paint(ERROR, "error:"), defused(safe(message).into_owned()));
}

/// One line on standard error, about something that doesn't stop the command.
pub fn warn(message: &str) {
    _ = writeln!(
        anstream::stderr(),
        "{} {}",
        paint(WARNING, "warning:"),
        defused(safe(message).into_owned())
    );
}

/// Ends the process from any thread, with all output written.
pub fn exit(status: u8) -> ! {
    super::progress::clear();
    flush();
    std::process::exit(status.into())
}

/// A finding on standard error, beside output that a program will read.
pub fn aside(finding: &crate::Finding) {
    _ = writeln!(anstream::stderr(), "{}\n", defused_styled(super::diagnostics::render(finding)));
}

pub fn usage_error(styled: &str) -> std::process::ExitCode {
    _ = write!(anstream::stderr(), "{}", defused_styled(styled.to_owned()));
    2.into()
}
