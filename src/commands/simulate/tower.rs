//! Playing one tower.

use std::cell::RefCell;
use std::rc::Rc;

use super::Request;
use super::figures::Figures;
use super::frames::{COARSE, Lines};
use super::impact::Impact;
use super::omissions::Omissions;
use crate::base::text::lua_string;
use crate::host::bridge::Label;
use crate::host::driver::{Driver, Scenario};
use crate::host::{LineRecording, Recording};
use crate::host::{Monitor, Player, Setup};
use crate::package::Collection;
use crate::package::settings::Override;
use crate::{Code, Error, Event, Finding, Host, Result, Severity};

const MOST_PRINTS: usize = 1000;
const PLAYER: &str = "the --each-day file";

/// The player's file is written for the mods. Without them, what it asks of a mod does nothing.
const WITHOUT_MODS: &str = "local function nothing() end
game.command, game.click = nothing, nothing
function game.mod(id) return { id = id, call = nothing, require = nothing } end";

/// The mods of one series, with their settings applied.
pub struct SeriesSetup<'a> {
    pub name: String,
    pub mods: Collection,
    pub compared: Vec<Override>,
    pub setup: &'a Setup,
    pub player: Option<&'a Scenario>,
}

pub struct Played {
    pub figures: Figures,
    pub impact: Impact,
    pub findings: Vec<Finding>,
    pub prints: Vec<String>,
    pub omissions: Omissions,
    /// Some frame could reach a mod, if only by a timer.
    pub uses_frames: bool,
    /// Each frame could.
    pub was_heard: bool,
    pub random_draws: u128,
    /// The mods' lines that ran. They are recorded only with coarse frames.
    pub lines: Lines,
    /// A mod or the player couldn't run, so the tower was given up.
    pub is_broken: bool,
}

#[derive(Default)]
struct Heard {
    /// 0 while the mods load.
    day: u32,
    findings: Vec<(u32, Finding)>,
    prints: Vec<String>,
    is_broken: bool,
}

impl Heard {
    fn event(&mut self, event: &Event) {
        match event {
            Event::Finding(finding) => {
                let stops_code = [Code::SYNTAX_ERROR, Code::LIMIT_EXCEEDED].contains(&finding.code);
                let is_players = finding.mod_id.is_none() && finding.hook.as_deref() == Some(PLAYER);
                self.is_broken |= finding.severity == Severity::Error && (stops_code || is_players);
                self.findings.push((self.day, finding.clone()));
            }
            Event::Print { text, .. } if self.prints.len() < MOST_PRINTS => self.prints.push(text.clone()),
            _ => {}
        }
    }
}

impl SeriesSetup<'_> {
    fn has_mods(&self) -> bool {
        !self.mods.packages.is_empty()
    }

    pub fn play(&self, request: &Request, run: u32, is_coarse: bool, monitor: &Monitor) -> Result<Played> {
        let pace =
            Player { frames: if is_coarse { Some(COARSE) } else { request.pace.frames }, ..request.pace };
        let lines = is_coarse.then_some(LineRecording::Reached);
        let (seed, heard) = (request.seed(run), Rc::new(RefCell::new(Heard::default())));
        let listener = heard.clone();
        let host = Setup { seed, ..self.setup.clone() }
            .builder(monitor)
            .recording(Recording { quiet: true, lines, ..Recording::default() })
            .on_event(move |event| listener.borrow_mut().event(event))
            .start(self.mods.clone(), Vec::new())?;
        let driver = self.player.map(|player| self.driver(player, &host)).transpose()?;
        let (mut figures, mut impact, mut was_heard) = (Figures::default(), Impact::default(), false);
        for day in 1..=request.days {
            if heard.borrow().is_broken {
                break;
            }
            heard.borrow_mut().day = day;
            let played = pace.play_day(&host, || {
                if let Some((driver, player)) = driver.as_ref().zip(self.player) {
                    let arguments = [i64::from(day).into(), self.has_mods().into()];
                    let result = driver.sandbox.run_file(&player.file, &Label::Borrowed(PLAYER), &arguments);
                    match result.map_err(Error::from) {
                        Ok(_) => {}
                        Err(Error::Script(finding)) => {
                            heard.borrow_mut().is_broken = true;
                            host.report(*finding);
                        }
                        Err(error) => return Err(error),
                    }
                }
                Ok(())
            })?;
            impact.note_day(day, seed, &played);
            figures.add(&played);
            was_heard |= played.was_heard;
            monitor.finish_step();
        }
        host.with_world(|world| figures.close(world));
        if self.has_mods() {
            host.with_world(|world| impact.note_tower(world));
        }
        let files = host.coverage().unwrap_or_default().into_values();
        let lines =
            files.flat_map(|(file, lines)| lines.into_keys().map(move |line| (file.path.clone(), line)));
        let Heard { findings, prints, is_broken, .. } = heard.take();
        let findings =
            findings.into_iter().map(|(day, finding)| self.repeatable(finding, request, seed, day));
        let prints = if run == 0 { prints } else { Vec::new() };
        Ok(Played {
            figures,
            impact,
            findings: findings.collect(),
            prints,
            omissions: Omissions::of(&host),
            uses_frames: host.hears_frames(),
            was_heard,
            random_draws: host.random_draws(),
            lines: lines.collect(),
            is_broken,
        })
    }

    fn driver(&self, player: &Scenario, host: &Host) -> Result<Driver> {
        let driver = player.driver(host)?;
        if !self.has_mods() {
            driver.run(&Scenario::inline("no mods", WITHOUT_MODS).file, PLAYER)?;
        }
        Ok(driver)
    }

    /// Adds a scenario for `run` that leads to the finding. With a player's file, only `simulate` itself does.
    fn repeatable(&self, finding: Finding, request: &Request, seed: u64, day: u32) -> Finding {
        if day == 0 && finding.hook.is_none() {
            return finding;
        }
        let when = if day == 0 { "before day 1".into() } else { format!("day {day}") };
        let series = if self.has_mods() { String::new() } else { ", in the tower with no mods".into() };
        // A Lua number can't hold every seed.
        let scenario = if self.player.is_some() || seed >= 1 << 53 {
            let set = self.compared.iter().map(|compared| format!(" --set {compared}")).collect::<String>();
            format!(
                "-- seed {seed}, {when}{series}: simulate with --seed {seed} --runs 1 --days {}{set}",
                day.max(1)
            )
        } else {
            format!("-- seed {seed}, {when}\n{}", self.replay(request, seed, day))
        };
        Finding { scenario: Some(scenario), ..finding }
    }

    fn replay(&self, request: &Request, seed: u64, day: u32) -> String {
        let settings: Vec<String> = (request.setup.overrides.iter().chain(&self.compared))
            .filter(|it| {
                self.compared.iter().all(|compared| {
                    compared == *it || (&compared.owner, &compared.key) != (&it.owner, &it.key)
                })
            })
            .map(|it| {
                let owner = it.owner.iter().map(|owner| format!("{owner}.")).collect::<String>();
                format!("[{}] = {}", lua_string(&(owner + &it.key)), lua_string(&it.value))
            })
            .collect();
        let config = if settings.is_empty() {
            String::new()
        } else {
            format!(", config = {{{}}}", settings.join(", "))
        };
        let world = self.setup.world.name();
        let game = request.setup.game.map(|game| format!(", game = \"{game}\"")).unwrap_or_default();
        let pinned: Vec<String> = self.setup.assumptions.iter().map(ToString::to_string).collect();
        let assume =
            if pinned.is_empty() { String::new() } else { format!(", assume = {{{}}}", pinned.join(", ")) };
        let restart = format!("game.restart{{world = \"{world}\", seed = {seed}{game}{config}{assume}}}");
        let Player { floor_every, buys, frames } = request.pace;
        let frames = frames.map(|frames| format!(", frames = {frames}")).unwrap_or_default();
        match day {
            0 => restart,
            _ if request.pace == Player::DEFAULT => format!("{restart}\ngame.play_days({day})"),
            _ => format!(
                "{restart}\ngame.play_days({day}, {{floor_every = {floor_every}, buys = {buys}{frames}}})"
            ),
        }
    }
}
