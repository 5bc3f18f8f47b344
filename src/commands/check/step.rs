//! The steps of a playthrough, and the scenario that they spell.

use crate::base::text::lua_string;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    /// An option of the restart that begins the scenario, such as `game = "0.10.0"`.
    Start(String),
    /// A value of the configuration block for that restart, such as `factor = 2`.
    Setting(String),
    /// Something done that many times.
    Act(Action, u32),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Action {
    Frame,
    /// A frame that takes a second.
    Second,
    DayEnd,
    /// A day in which the tower grows.
    PlayedDay,
    Lua(String),
}

impl Action {
    pub fn times(self, count: u32) -> Step {
        Step::Act(self, count)
    }

    pub fn lua(&self, count: u32) -> String {
        match (self, count) {
            (Self::Frame, 1) => "game.tick()".into(),
            (Self::Frame, _) => format!("game.tick({count})"),
            (Self::Second, _) => format!("game.tick({count}, 1)"),
            (Self::DayEnd, 1) => "game.end_day()".into(),
            (Self::DayEnd, _) => format!("game.end_day({count})"),
            (Self::PlayedDay, _) => format!("game.play_days({count}, {{frames = 60}})"),
            (Self::Lua(line), 1) => line.clone(),
            (Self::Lua(line), _) => format!("for _ = 1, {count} do {line} end"),
        }
    }
}

impl Step {
    pub fn lua(line: impl Into<String>) -> Self {
        Action::Lua(line.into()).times(1)
    }

    /// A call of `game` with one string, such as `game.press("m")`.
    pub fn call(function: &str, text: &str) -> Self {
        Self::lua(format!("game.{function}({})", lua_string(text)))
    }

    pub fn is_action(&self) -> bool {
        matches!(self, Self::Act(..))
    }

    pub fn is_click(&self) -> bool {
        matches!(self, Self::Act(Action::Lua(line), _) if line.starts_with("game.click("))
    }

    /// The same action, done that many times.
    pub fn times(&self, count: u32) -> Self {
        match self {
            Self::Act(action, _) => Self::Act(action.clone(), count),
            _ => self.clone(),
        }
    }
}

/// The restart that has all the options and settings among `steps`.
pub fn restart(steps: &[Step]) -> String {
    let (mut options, mut settings) = (Vec::new(), Vec::new());
    for step in steps {
        match step {
            Step::Start(option) => options.push(option.clone()),
            Step::Setting(setting) => settings.push(setting.as_str()),
            Step::Act(..) => {}
        }
    }
    if !settings.is_empty() {
        options.push(format!("config = {{{}}}", settings.join(", ")));
    }
    format!("game.restart{{{}}}", options.join(", "))
}

/// The lines that follow the restart.
pub fn actions(steps: &[Step]) -> impl Iterator<Item = String> {
    steps
        .iter()
        .filter_map(|step| if let Step::Act(action, count) = step { Some(action.lua(*count)) } else { None })
}

/// Lua for `towerhost run`, which starts a game by itself.
pub fn scenario(steps: &[Step]) -> String {
    let restart = (!steps.iter().all(Step::is_action)).then(|| restart(steps));
    restart.into_iter().chain(actions(steps)).collect::<Vec<_>>().join("\n")
}
