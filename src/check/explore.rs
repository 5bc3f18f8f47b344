//! Playing a mod through what a game would bring, and finding a short scenario for each thing that goes wrong.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::Write;
use crate::api::{Hook, keys};
use crate::finding::Identity;
use crate::host::driver::{Driver, Scenario};
use crate::host::{Monitor, Setup};
use crate::package::block::Setting;
use crate::package::metadata::ParameterType;
use crate::package::{Collection, Package, settings};
use crate::text::lua_string;
use crate::{Code, Event, Finding, Game, Host, Result, Severity};

/// One line of a scenario.
type Step = String;

/// Shortening stops after this many replays of one mod.
const MOST_REPLAYS: usize = 120;
const MOST_CONTROLS: usize = 100;
const MODIFIERS: [&str; 5] = ["", "shift+", "ctrl+", "alt+", "ctrl+shift+"];
/// Cables, power strips, batteries and inert boxes: the hardware classes that compute nothing.
const WITHOUT_LOGIC: [u32; 6] = [5, 6, 11, 13, 14, 15];
const HARDWARE_CLASSES: u32 = 21;

const RESIDENTS: [&str; 6] = [
    "game.spawn_user{floor = 0, daily_rate = 400}",
    "game.spawn_user{floor = 1, daily_rate = 50}",
    "game.spawn_user{floor = 1, daily_rate = 400}",
    "game.spawn_location{floor_num = 2, is_datacenter = true}",
    "game.spawn_user{floor = 60, daily_rate = 400}",
    "game.spawn_merchant{}",
];
const TIME: [&str; 6] = [
    "game.tick(5)",
    "game.tick(12, 1)",
    "game.end_day()",
    "game.input{class = \"InputEventMouseMotion\"}",
    "game.input{class = \"InputEventMouseButton\", button_index = 1, pressed = true}",
    "game.load(game.save())",
];
const FREES: [&str; 2] = ["game.free(game.find(\"User\"))", "game.free(game.find(\"DeviceUnit\"))"];

fn steps(lines: &[&str]) -> Vec<Step> {
    lines.iter().map(|line| (*line).to_owned()).collect()
}

fn click(text: &str) -> Step {
    format!("game.click({})", lua_string(text))
}

fn spawns() -> Vec<Step> {
    let device = |class: u32| {
        let logic = if WITHOUT_LOGIC.contains(&class) { ", logic_controller = false" } else { "" };
        format!("game.spawn_device{{floor = {}, device_hardware_class = {class}{logic}}}", class % 2 * 60)
    };
    steps(&RESIDENTS).into_iter().chain((0..HARDWARE_CLASSES).map(device)).collect()
}

struct Explorer<'a> {
    host: Host,
    driver: Driver,
    package: &'a Package,
    fresh: Rc<RefCell<Vec<Finding>>>,
    /// The steps since the last restart that did something.
    played: Vec<Step>,
    /// Each finding, with the steps that led to it.
    found: Vec<(Finding, Vec<Step>)>,
    seen: HashSet<Identity>,
    replays: HashMap<Vec<Step>, HashSet<Identity>>,
}

pub struct Played {
    pub findings: Vec<Finding>,
    /// The lines that ran, by file.
    pub reached: BTreeMap<String, BTreeSet<u32>>,
    pub writes: Vec<Write>,
}

pub fn explore(
    package: &Package,
    mods: Collection,
    setup: &Setup,
    game: Game,
    monitor: &Monitor,
) -> Result<Played> {
    let writes = Rc::<RefCell<Vec<Write>>>::default();
    let (written, files) = (writes.clone(), package.files.clone());
    let fresh = Rc::<RefCell<Vec<Finding>>>::default();
    let (noted, id) = (fresh.clone(), package.id.clone());
    let listener = move |event: &Event| match event {
        // Dependencies are judged against all the mods, not the few that are loaded here.
        Event::Finding(finding)
            if finding.mod_id.as_ref() == Some(&id) && finding.code != Code::DEPENDENCY =>
        {
            noted.borrow_mut().push(finding.clone())
        }
        Event::Change(change)
            if change.mod_id == id
                && let (Some(file), Some(line)) = (&change.file, change.line) =>
        {
            let mut written = written.borrow_mut();
            let is_here = |it: &&Write| it.line == line && it.file == *file && it.property == change.property;
            if written.iter().filter(is_here).count() < 3 {
                written.push(Write {
                    path: files.root.join(file),
                    file: file.clone(),
                    line,
                    property: change.property.clone(),
                    hook: change.hook.clone(),
                    label: change.label.clone(),
                    floor: change.floor,
                    from: change.from.to_string(),
                    to: change.to.to_string(),
                });
            }
        }
        _ => {}
    };
    let overrides = settings::relevant(&mods.packages, &setup.overrides);
    let host = Setup { game: Some(game), overrides, quiet: false, coverage: true, ..setup.clone() }
        .builder(monitor)
        .on_event(listener)
        .start(mods, Vec::new())?;
    let driver = Driver::new(&host, Vec::new())?;
    let (played, found, seen, replays) = Default::default();
    let mut explorer = Explorer { host, driver, package, fresh, played, found, seen, replays };
    explorer.collect();
    explorer.play_everything();
    let found = std::mem::take(&mut explorer.found);
    let (writes, mut reached) = (writes.take(), BTreeMap::<String, BTreeSet<u32>>::new());
    for (file, lines) in explorer.host.take_coverage().unwrap_or_default().into_values() {
        if file.path.starts_with(&package.files.root) {
            reached.entry(file.name.clone()).or_default().extend(lines.keys());
        }
    }
    let findings = found.into_iter().map(|(finding, steps)| explorer.with_scenario(finding, steps)).collect();
    Ok(Played { findings, reached, writes })
}

impl Explorer<'_> {
    fn play_everything(&mut self) {
        let (spawns, time) = (spawns(), steps(&TIME));
        self.play(&[&spawns[..], &time].concat());
        let inputs = self.discover_inputs();
        let session = [&time[..], &inputs].concat();
        self.episode(&session);
        self.episode(&[&spawns[..], &steps(&FREES), &session].concat());
        self.episode(&[&spawns[..], &steps(&["game.reload()"]), &spawns, &session].concat());
        for restart in self.parameter_extremes() {
            self.episode(&[&[restart], &spawns[..], &session].concat());
        }
    }

    /// Tries every key, then each command and button twice. Returns the steps that the mod answered.
    fn discover_inputs(&mut self) -> Vec<Step> {
        let listens = self.host.has_hook(Hook::INPUT);
        let names = keys::all().map(|(name, _)| name).filter(|_| listens);
        let presses = names.flat_map(|name| {
            MODIFIERS.map(|held| format!("game.press({})", lua_string(&format!("{held}{name}"))))
        });
        let (mut answered, mut tried) = (Vec::new(), HashSet::new());
        for press in presses {
            if !self.step(&press) {
                self.played.pop();
            } else if answered.len() < MOST_CONTROLS {
                self.step(&press);
                answered.push(press);
            }
        }
        // A click may build more buttons.
        while let Some(control) = self
            .controls()
            .into_iter()
            .find(|control| tried.len() < MOST_CONTROLS && !tried.contains(control))
        {
            let was_shown = self.is_shown(&control);
            self.step(&control);
            // A button that hides itself can be clicked again only once something brings it back.
            let mut earlier = answered.iter();
            let is_hidden = |this: &Self| was_shown && !this.is_shown(&control);
            while let Some(step) = earlier.next().filter(|_| is_hidden(self)) {
                self.step(step);
            }
            if !is_hidden(self) {
                self.step(&control);
            }
            tried.insert(control.clone());
            answered.push(control);
        }
        answered
    }

    fn controls(&self) -> Vec<Step> {
        let commands =
            self.host.commands().into_iter().map(|name| format!("game.command({})", lua_string(&name)));
        commands.chain(self.host.buttons().iter().map(|button| click(&button.text))).collect()
    }

    /// Whether the step clicks a button that a player could see.
    fn is_shown(&self, step: &Step) -> bool {
        self.host.buttons().iter().any(|button| button.is_visible && click(&button.text) == *step)
    }

    /// A restart for each parameter at its minimum, its maximum and each of its options.
    fn parameter_extremes(&self) -> Vec<Step> {
        let Ok(block) = self.package.block() else { return Vec::new() };
        let mut restarts = Vec::new();
        for key in self.package.keys() {
            let (current, parameter) =
                (block.entry(&key).map(|entry| &entry.value), self.package.parameter(&key));
            let is_switch = matches!(current, Some(Setting::Bool(_)))
                || parameter.is_some_and(|it| it.ty == Some(ParameterType::Boolean));
            let switches = [true, false].into_iter().filter(|_| is_switch).map(Setting::Bool);
            let bounds = parameter.into_iter().flat_map(|it| [it.min, it.max]).flatten().map(Setting::Number);
            let options = parameter.into_iter().flat_map(|it| &it.options).cloned().map(Setting::Text);
            let values = switches.chain(bounds).chain(options).filter(|value| current != Some(value));
            restarts.extend(
                values.map(|value| format!("game.restart{{config = {{{key} = {}}}}}", value.literal(false))),
            );
        }
        restarts
    }

    /// A mod that runs away would do so at every step, and take its whole budget each time.
    fn has_run_away(&self) -> bool {
        self.found
            .iter()
            .any(|(finding, _)| finding.code == Code::LIMIT_EXCEEDED && finding.subject != "depth")
    }

    fn restart(&mut self) {
        _ = self.host.restart();
        self.played.clear();
    }

    fn episode(&mut self, steps: &[Step]) {
        if !self.has_run_away() {
            self.restart();
            self.play(steps);
        }
    }

    fn play(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| _ = self.step(step));
    }

    /// A step may fail, as when its button is gone; that is the playthrough's problem, not the mod's.
    fn run(&self, step: &Step) -> bool {
        self.driver.run(&Scenario::inline("step", step).file, "the playthrough").is_ok()
    }

    /// Returns whether the mod did anything.
    fn step(&mut self, step: &Step) -> bool {
        let before = self.host.activity();
        if !self.has_run_away() && self.run(step) {
            self.played.push(step.clone());
        }
        self.collect() || self.host.activity() != before
    }

    fn collect(&mut self) -> bool {
        let before = self.found.len();
        let new = self.fresh.take().into_iter().filter(|finding| self.seen.insert(finding.identity()));
        self.found.extend(new.map(|finding| (finding, self.played.clone())));
        self.found.len() > before
    }

    fn reproduces(&mut self, steps: &[Step], finding: &Identity) -> bool {
        if !self.replays.contains_key(steps) && self.replays.len() < MOST_REPLAYS {
            self.restart();
            let all_ran = steps.iter().all(|step| self.run(step));
            let found = self.fresh.take().iter().filter(|_| all_ran).map(Finding::identity).collect();
            self.replays.insert(steps.to_vec(), found);
        }
        self.replays.get(steps).is_some_and(|found| found.contains(finding))
    }

    fn with_scenario(&mut self, finding: Finding, mut steps: Vec<Step>) -> Finding {
        if finding.severity == Severity::Note || steps.is_empty() {
            return finding;
        }
        let identity = finding.identity();
        let usual = [1, 2].map(|count| steps[steps.len().saturating_sub(count)..].to_vec());
        let slow = finding.code == Code::LIMIT_EXCEEDED;
        match usual.into_iter().find(|tail| self.reproduces(tail, &identity)) {
            Some(tail) => steps = tail,
            None if slow => {}
            None => {
                // Drops ever smaller stretches, keeping the last step, while the finding still comes.
                let mut stretch = steps.len() / 2;
                while stretch > 0 {
                    let mut start = 0;
                    while start + 1 < steps.len() {
                        let shorter =
                            [&steps[..start], &steps[(start + stretch).min(steps.len() - 1)..]].concat();
                        if self.reproduces(&shorter, &identity) { steps = shorter } else { start += stretch }
                    }
                    stretch /= 2;
                }
            }
        }
        Finding { scenario: Some(steps.join("\n")), ..finding }
    }
}
