//! Reading the console's lines from a pipe.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use super::run_line;
use crate::commands::live::Answer;
use crate::commands::worker::Live;

/// How long piped input may leave a statement unfinished before that counts as a mistake.
const UNFINISHED_FOR: Duration = Duration::from_secs(2);

/// Runs each line. At the end of the input it waits for a signal.
pub fn read(live: &Arc<Live>) {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        for line in std::io::stdin().lock().split(b'\n').map_while(std::io::Result::ok) {
            _ = sender.send(encoding_rs::UTF_8.decode(&line).0.trim_end().to_owned());
        }
        // Dropping the sender would make `recv_timeout` return at once, and the loop below would spin.
        loop {
            std::thread::park();
        }
    });
    let (mut unfinished, mut again) = (Vec::<String>::new(), VecDeque::new());
    loop {
        let wait = if unfinished.is_empty() { Duration::MAX } else { UNFINISHED_FOR };
        let mut answer =
            again.pop_front().or_else(|| lines.recv_timeout(wait).ok()).map_or(Answer::Malformed, |line| {
                unfinished.push(line);
                run_line(live, unfinished.join("\n"), true)
            });
        if matches!(answer, Answer::Malformed) {
            // The first line was a mistake, and mustn't swallow those after it.
            again = unfinished.drain(1..).chain(again).collect();
            answer = run_line(live, unfinished.join("\n"), false);
        }
        match answer {
            Answer::Quit => return,
            Answer::Incomplete => {}
            _ => unfinished.clear(),
        }
    }
}
