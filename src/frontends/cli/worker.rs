//! `towerhost worker`, which only towerhost itself starts.

use crate::Result;
use crate::base::error::refuse;
use crate::commands::worker::{Live, Service, Worker, serve};
use crate::commands::{check, curve, diff, fix, install, live, simulate, solve, spec};
use crate::frontends::dap;

const SERVICES: &[(&str, fn())] = &[
    service::<Live>(),
    service::<Worker<install::Request>>(),
    service::<Worker<live::tower::Request>>(),
    service::<Worker<live::tower::running::Request>>(),
    service::<Worker<diff::Request>>(),
    service::<Worker<check::Request>>(),
    service::<Worker<fix::Request>>(),
    service::<Worker<curve::Request>>(),
    service::<Worker<simulate::Request>>(),
    service::<Worker<solve::Request>>(),
    service::<Worker<spec::Request>>(),
    service::<dap::Debuggee>(),
];

const fn service<S: Service>() -> (&'static str, fn()) {
    (S::NAME, serve::<S>)
}

pub fn execute(name: &str) -> Result<bool> {
    let Some((_, serve)) = SERVICES.iter().find(|(known, _)| *known == name) else {
        refuse!("no worker is called `{name}`")
    };
    serve();
    Ok(false)
}
