//! The requests that can run in a worker.

use super::Job;
use crate::commands::diff;
use crate::commands::live::tower::running;
use crate::commands::{check, curve, fix, install, live, simulate, solve, spec};
use crate::host::Monitor;
use crate::{Event, Result};

/// Each line has a command's module, its event, and how it runs.
macro_rules! jobs {
    ($($module:ident, $event:ty, |$request:ident, $monitor:ident, $emit:tt| $run:expr;)*) => {$(
        impl Job for $module::Request {
            const NAME: &str = stringify!($module);
            type Event = $event;
            type Response = $module::Response;
            type Kept = ();

            fn run(&self, (): &mut (), $monitor: &Monitor, $emit: &mut dyn FnMut($event)) -> Result<Self::Response> {
                let $request = self;
                $run
            }
        }
    )*};
}

jobs! {
    check, Event, |request, monitor, emit| check::run(request, monitor, |event| emit(event.clone()));
    curve, (), |request, monitor, _| curve::run(request, monitor);
    diff, (), |request, monitor, _| diff::run(request, monitor);
    fix, Event, |request, monitor, emit| fix::run(request, monitor, |event| emit(event.clone()));
    install, (), |request, monitor, _| install::run(request, monitor, |_| {});
    running, (), |request, monitor, _| running::run(request, monitor);
    simulate, (), |request, monitor, _| simulate::run(request, monitor);
    solve, (), |request, monitor, _| solve::run(request, monitor);
    spec, spec::Outcome, |request, monitor, emit| spec::run(request, monitor, emit);
}

impl Job for live::tower::Request {
    const NAME: &str = "tower";
    type Event = usize;
    type Response = live::tower::Response;
    type Kept = Option<live::tower::Tower>;

    fn run(
        &self,
        kept: &mut Self::Kept,
        monitor: &Monitor,
        begin: &mut dyn FnMut(usize),
    ) -> Result<Self::Response> {
        live::tower::run(self, kept, monitor, begin)
    }
}
