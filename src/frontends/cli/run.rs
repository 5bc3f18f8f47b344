//! `towerhost run`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use super::options::{Mods, Output, Script, Simulation};
use crate::base::threads::locked;
use crate::frontends::report::Changes;
use crate::frontends::report::{Progress, RunReport, out};
use crate::host::Recording;
use crate::host::driver::Scenario;
use crate::{Event, Result};

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    mods: Mods,
    #[command(flatten)]
    script: Script,
    /// Report each hook's calls, time, instructions, bridge calls and heap growth
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    simulation: Simulation,
}

impl Run {
    pub fn execute(self) -> Result<bool> {
        let scenario = self.script.source().map_or_else(|| Ok(Scenario::sample_tower()), |it| it.read())?;
        let shared = Arc::new(Mutex::new(RunReport::new(self.output.report(), self.output.quiet)));
        let with_report = move |act: &mut dyn FnMut(&mut RunReport)| act(&mut locked(&shared));
        let (when_stuck, on_event) = (with_report.clone(), with_report.clone());
        let changes = Rc::<RefCell<Changes>>::default();
        let table = (!self.output.report().is_json()).then(|| changes.clone());
        let host = (self.simulation.setup_for(&self.mods)?.builder(&Default::default()))
            .recording(Recording { quiet: self.output.quiet, profile: self.profile, ..Recording::default() })
            .on_event(move |event| {
                table.iter().for_each(|table| table.borrow_mut().hear(event));
                on_event(&mut |report| report.event(event))
            })
            .on_stuck(move |stuck| {
                when_stuck(&mut |report| {
                    report.event(&Event::Finding(stuck.finding.clone()));
                    report.finish(None);
                    out::exit(1)
                });
            })
            .load(self.mods.paths()?)?;
        let pulse = host.pulse();
        let progress = Progress::start(move || {
            format!("playing the scenario: {} steps", indicatif::HumanCount(pulse.beats()))
        });
        scenario.play(&host)?;
        drop(progress);
        let mut failed = false;
        with_report(&mut |report| failed = report.finish(Some((&host, &changes.borrow()))));
        // The process is about to end, and freeing millions of objects first would only take time.
        std::mem::forget(host);
        Ok(failed)
    }
}
