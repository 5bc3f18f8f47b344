//! Ctrl-C stops the line that is running. With none, or a second time, it leaves.

use std::sync::{Arc, Mutex, MutexGuard};

use crate::base::threads::locked;
use crate::commands::worker::Live;
use crate::frontends::report::out;

/// The world in which a line is running.
fn busy() -> MutexGuard<'static, Option<Arc<Live>>> {
    static BUSY: Mutex<Option<Arc<Live>>> = Mutex::new(None);
    locked(&BUSY)
}

pub fn handle() {
    _ = ctrlc::set_handler(|| busy().take().map_or_else(|| out::exit(0), |live| live.interrupt()));
    // That handler gets these signals too, and can't tell them from Ctrl-C.
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP] {
        _ = signal_hook::flag::register_conditional_shutdown(signal, 0, Arc::new(true.into()));
    }
}

/// While `wait` runs, Ctrl-C interrupts `live`.
pub fn interrupting<T>(live: &Arc<Live>, wait: impl FnOnce() -> T) -> T {
    *busy() = Some(live.clone());
    let result = wait();
    *busy() = None;
    result
}
