//! The requests that can run in a worker.

use super::Job;
use crate::commands::{check, curve, fix, install, live, simulate, solve, spec};
use crate::host::Monitor;
use crate::{Event, Result};

impl Job for install::Request {
    const NAME: &str = "install";
    type Event = ();
    type Response = install::Response;

    fn run(&self, monitor: &Monitor, _: &mut dyn FnMut(())) -> Result<Self::Response> {
        install::run(self, monitor, |_| {})
    }
}

impl Job for live::tower::Request {
    const NAME: &str = "tower";
    type Event = usize;
    type Response = live::tower::Response;

    fn run(&self, monitor: &Monitor, begin: &mut dyn FnMut(usize)) -> Result<Self::Response> {
        live::tower::run(self, monitor, begin)
    }
}

impl Job for check::Request {
    const NAME: &str = "check";
    type Event = Event;
    type Response = check::Response;

    fn run(&self, monitor: &Monitor, emit: &mut dyn FnMut(Event)) -> Result<Self::Response> {
        check::run(self, monitor, |event| emit(event.clone()))
    }
}

impl Job for fix::Request {
    const NAME: &str = "fix";
    type Event = Event;
    type Response = fix::Response;

    fn run(&self, monitor: &Monitor, emit: &mut dyn FnMut(Event)) -> Result<Self::Response> {
        fix::run(self, monitor, |event| emit(event.clone()))
    }
}

impl Job for curve::Request {
    const NAME: &str = "curve";
    type Event = ();
    type Response = curve::Response;

    fn run(&self, monitor: &Monitor, _: &mut dyn FnMut(())) -> Result<Self::Response> {
        curve::run(self, monitor)
    }
}

impl Job for simulate::Request {
    const NAME: &str = "simulate";
    type Event = ();
    type Response = simulate::Response;

    fn run(&self, monitor: &Monitor, _: &mut dyn FnMut(())) -> Result<Self::Response> {
        simulate::run(self, monitor)
    }
}

impl Job for solve::Request {
    const NAME: &str = "solve";
    type Event = ();
    type Response = solve::Response;

    fn run(&self, monitor: &Monitor, _: &mut dyn FnMut(())) -> Result<Self::Response> {
        solve::run(self, monitor)
    }
}

impl Job for spec::Request {
    const NAME: &str = "spec";
    type Event = spec::Outcome;
    type Response = spec::Response;

    fn run(&self, monitor: &Monitor, emit: &mut dyn FnMut(spec::Outcome)) -> Result<Self::Response> {
        spec::run(self, monitor, emit)
    }
}
