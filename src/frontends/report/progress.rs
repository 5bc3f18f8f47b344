//! A spinner or a bar on standard error, once a command has run long enough to need one.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::text::count;
use crate::base::threads::locked;
use crate::host::Monitor;

const SHOW_AFTER: Duration = Duration::from_millis(600);
const REDRAW_EVERY: Duration = Duration::from_millis(100);

static SHOWN: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn shown() -> MutexGuard<'static, Option<ProgressBar>> {
    locked(&SHOWN)
}

/// Shows progress until it is dropped.
pub struct Progress(Option<(Sender<()>, std::thread::JoinHandle<()>)>);

impl Progress {
    /// Shows a job's steps, as in `checked 2 of 12 mods`.
    pub fn of(monitor: &Monitor, verb: &'static str, noun: &'static str) -> Self {
        let monitor = monitor.clone();
        Self::start(move || {
            const WIDTH: usize = 24;
            let (done, all) = monitor.progress();
            let bar = "#".repeat(done.min(all) * WIDTH / all.max(1));
            format!("[{bar:<WIDTH$}] {verb} {done} of {}", count(all, noun))
        })
    }

    pub fn start(message: impl Fn() -> String + Send + 'static) -> Self {
        Self(std::io::stderr().is_terminal().then(|| {
            let (running, stopped) = mpsc::channel();
            let spinner = std::thread::spawn(move || {
                let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")
                    .expect("the template is valid")
                    .tick_chars("-\\|/ ");
                let mut wait = SHOW_AFTER;
                while stopped.recv_timeout(std::mem::replace(&mut wait, REDRAW_EVERY))
                    == Err(RecvTimeoutError::Timeout)
                {
                    let mut shown = shown();
                    let bar = shown.get_or_insert_with(|| {
                        ProgressBar::new_spinner().with_style(style.clone()).with_elapsed(SHOW_AFTER)
                    });
                    bar.set_message(message());
                    bar.tick();
                }
            });
            (running, spinner)
        }))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((running, spinner)) = self.0.take() {
            drop(running);
            _ = spinner.join();
            clear();
        }
    }
}

pub(super) fn clear() {
    shown().take().inspect(ProgressBar::finish_and_clear);
}

pub(super) fn hidden_while<R>(print: impl FnOnce() -> R) -> R {
    match &*shown() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
