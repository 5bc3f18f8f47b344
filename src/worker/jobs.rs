//! The requests that can run in a worker.

use super::Job;
use crate::host::Monitor;
use crate::{Event, Result, check, curve};

impl Job for check::Request {
    const NAME: &str = "check";
    type Event = Event;
    type Response = check::Response;

    fn run(&self, monitor: &Monitor, emit: &mut dyn FnMut(Event)) -> Result<Self::Response> {
        check::run(self, monitor, |event| emit(event.clone()))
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
