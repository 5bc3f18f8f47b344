//! Curve: the request of `towerhost curve`, and the curves to compare its answer with.

use serde::Serialize;

use super::{Computed, Downloads, Part, Run, Slot, errors_among, has_new_error};
use crate::base::error::refuse;
use crate::base::threads::locked;
use crate::commands::curve::{self, Grid, Series};
use crate::commands::worker::Failure;
use crate::frontends::report;
use crate::frontends::ui::app::App;
use crate::frontends::ui::workspace::Revisions;
use crate::host::Monitor;
use crate::{Finding, Result};

/// The page has this many kinds of dashed line for pinned curves.
const MOST_PINS: usize = 4;
const BEFORE_SAVE: &str = "Before the last save";

#[derive(Serialize)]
pub struct Curves {
    /// The current one first.
    lines: Vec<Line>,
    remarks: Vec<String>,
    #[serde(skip)]
    measured: Measured,
}

#[derive(Serialize)]
struct Line {
    role: &'static str,
    #[serde(flatten)]
    series: Series,
}

/// What the next result and a download need of this one.
struct Measured {
    grid: Grid,
    stamp: u64,
    configuration: Vec<(String, String)>,
    errors: Vec<Finding>,
    /// The curve without the drafts.
    in_file: Option<Series>,
    before_save: Option<Series>,
    /// The configuration of the first curve of these mods.
    at_first: Vec<(String, String)>,
    /// How the settings differ from that, in words.
    pin_name: String,
}

impl Part for Curves {
    type Job = curve::Request;

    fn revision(revisions: &Revisions) -> u64 {
        revisions.curve
    }

    fn compute(Run { workspace, worker, last, .. }: Run<Self>) -> Result<Computed<Self>, Failure> {
        let (range, setup) = (workspace.range, workspace.tuned_setup());
        let floors = (range.first_floor..=range.last_floor).collect();
        let grid = Grid::usual(floors, range.base);
        let mut measure = |setup| {
            let (sources, grid) = (workspace.sources(), grid.clone());
            let request = curve::Request { sources, setup, grid, compare: None, expressions: Vec::new() };
            worker.run(&request, &Monitor::default(), drop)
        };
        let drafts: Vec<String> =
            setup.overrides.iter().map(|it| format!("{} = {}", it.key, it.value)).collect();
        let mut response = measure(setup)?;
        let errors = errors_among(&response.findings);
        let is_broken = has_new_error(&errors, last.map(|last| &last.measured.errors[..]));
        let Some(current) = response.series.pop().filter(|_| !is_broken) else {
            return Ok(Computed { result: None, errors });
        };

        let at_first =
            last.map_or_else(|| response.configuration.clone(), |last| last.measured.at_first.clone());
        let changed = response.configuration.iter().filter(|it| !at_first.contains(it));
        let changed: Vec<String> = changed
            .map(|(key, value)| format!("{} = {value}", key.rsplit('.').next().unwrap_or(key)))
            .collect();
        let last = last.filter(|last| last.measured.grid.bases == grid.bases);
        let of_same_files =
            last.map(|last| &last.measured).filter(|last| last.stamp == workspace.files_stamp);
        let in_file = match of_same_files.filter(|last| last.grid.floors == grid.floors) {
            _ if drafts.is_empty() => Some(current.clone()),
            Some(last) => last.in_file.clone(),
            None => measure(workspace.setup.clone())?.series.pop(),
        };
        let before_save = match of_same_files {
            Some(last) => {
                last.before_save.clone().filter(|_| workspace.dismissed_save != Some(workspace.files_stamp))
            }
            // After the page's own Save, only the file's curve was another.
            None => last
                .into_iter()
                .flat_map(|last| {
                    [
                        Some(&last.lines[0].series),
                        last.measured.in_file.as_ref().filter(|_| drafts.is_empty()),
                    ]
                })
                .flatten()
                .find(|it| it.points != current.points)
                .cloned(),
        };

        let line = |role, name: &str, series: &Series| Line {
            role,
            series: Series { name: name.into(), ..series.clone() },
        };
        let mut lines =
            vec![line("current", if drafts.is_empty() { "As saved" } else { "With your changes" }, &current)];
        lines.extend(in_file.iter().filter(|_| !drafts.is_empty()).map(|it| line("file", "As saved", it)));
        lines.extend(before_save.iter().map(|it| line("before_save", BEFORE_SAVE, it)));
        lines.extend(
            workspace
                .pins
                .iter()
                .filter(|it| it.points[0].base == range.base)
                .map(|it| line("pinned", &it.name, it)),
        );
        let measured = Measured {
            grid,
            stamp: workspace.files_stamp,
            configuration: response.configuration,
            errors: errors.clone(),
            in_file,
            before_save,
            at_first,
            pin_name: Some(changed.join(", "))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| "the first settings".into()),
        };
        // Each remark starts with its series' name, which the page's title has already.
        let unnamed = |remark: &String| {
            remark.strip_prefix(&format!("{}: ", current.name)).unwrap_or(remark).to_owned()
        };
        let result =
            Self { lines, remarks: curve::remarks(&current).iter().map(unnamed).collect(), measured };
        Ok(Computed { result: Some(result), errors })
    }
}

impl Curves {
    pub fn downloads(&self) -> Downloads {
        let Measured { grid, configuration, .. } = &self.measured;
        let within_grid = |line: &Line| {
            let mut series = line.series.clone();
            series.points.retain(|point| grid.floors.contains(&point.floor));
            series
        };
        let series: Vec<Series> = self.lines.iter().map(within_grid).collect();
        Downloads::of(&report::curve::chart(&series, &[], grid, configuration.clone()))
    }
}

impl Slot<Curves> {
    pub fn pin(&self, app: &App) -> Result<()> {
        app.change(|workspace| {
            let Some(curves) = locked(&self.shown).result.clone() else {
                refuse!("there is no curve to pin yet")
            };
            if workspace.pins.iter().filter(|it| it.points[0].base == workspace.range.base).count()
                == MOST_PINS
            {
                refuse!("{MOST_PINS} curves are pinned; remove one first");
            }
            let is_taken = |start: &String| workspace.pins.iter().any(|pin| pin.name.starts_with(start));
            let start = (1..=workspace.pins.len() + 1)
                .map(|number| format!("Pin {number}: "))
                .find(|start| !is_taken(start));
            let name = start.unwrap_or_default() + &curves.measured.pin_name;
            workspace.pins.push(Series { name, ..curves.lines[0].series.clone() });
            workspace.revisions.curve += 1;
            Ok(())
        })
    }

    pub fn unpin(&self, app: &App, name: &str) {
        app.change(|workspace| {
            if name == BEFORE_SAVE {
                workspace.dismissed_save = Some(workspace.files_stamp);
            }
            workspace.pins.retain(|pin| pin.name != name);
            workspace.revisions.curve += 1;
        });
    }
}
