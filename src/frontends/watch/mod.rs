//! `towerhost watch`: a console on a live world, in a terminal or through a pipe.

pub mod install;
mod pipe;
mod signals;
mod terminal;

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use crate::Result;
use crate::commands::live::{Answer, Plan, Request, Update};
use crate::commands::worker::Live;
use crate::frontends::report::watch::LiveReport;
use crate::frontends::report::{Report, out};

/// Runs the console until the user leaves it. `history` is the file that keeps typed lines.
pub fn run(plan: Plan, report: Report, history: Option<&Path>) -> Result<()> {
    let mut printer = LiveReport::new(report, plan.quiet);
    let start = move || {
        signals::handle();
        Live::start(plan, move |update| {
            printer.update(&update);
            out::flush();
            if matches!(update, Update::Ended(_)) {
                out::exit(2)
            }
        })
    };
    if std::io::stdin().is_terminal() && std::io::stdout().is_terminal() {
        return terminal::interact(start, report, history);
    }
    pipe::read(&Arc::new(start()?));
    Ok(())
}

fn run_line(live: &Arc<Live>, source: String, more_may_follow: bool) -> Answer {
    signals::interrupting(live, || live.ask(&Request::Run { source, more_may_follow }))
}
