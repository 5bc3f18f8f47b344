//! What the mods did or offered that no figure reflects.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::commands::check;
use crate::game::api::Hook;
use crate::host::{Host, Monitor, Setup};
use crate::package::Collection;

/// A member that a mod wrote or called, and that no figure depends on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Uncounted {
    #[serde(rename = "mod")]
    pub mod_id: String,
    pub class: String,
    pub member: String,
}

impl std::fmt::Display for Uncounted {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}.{}", self.class, self.member)
    }
}

#[derive(Default)]
pub struct Omissions {
    pub uncounted: BTreeSet<Uncounted>,
    /// Each key, command and button, after the word for its kind.
    offered: BTreeSet<(&'static str, String)>,
    used: BTreeSet<String>,
    takes_keys: bool,
}

impl Omissions {
    /// Call it after a tower's last day.
    pub fn of(host: &Host) -> Self {
        let named = |(mod_id, class, member): (&str, &str, &str)| Uncounted {
            mod_id: mod_id.into(),
            class: class.into(),
            member: member.into(),
        };
        let commands = host.commands().into_iter().map(|name| ("command", name));
        Self {
            uncounted: host.with_world(|world| world.uncounted().map(named).collect()),
            offered: commands
                .chain(host.buttons().into_iter().map(|button| ("button", button.text)))
                .collect(),
            used: host.used_inputs().into_iter().collect(),
            takes_keys: host.has_hook(Hook::INPUT),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.uncounted.extend(other.uncounted);
        self.offered.extend(other.offered);
        self.used.extend(other.used);
        self.takes_keys |= other.takes_keys;
    }

    /// Only pressing keys shows which of them a mod answers, and `check` does that.
    pub fn find_keys(&mut self, mods: &Collection, setup: &Setup, monitor: &Monitor) -> Result<()> {
        if self.takes_keys {
            let request = check::Request { setup: setup.clone(), play: true, ..check::Request::default() };
            let checked = check::run_on(mods, &request, monitor, |_| {})?.mods;
            self.offered.extend(checked.into_iter().flat_map(|it| it.shortcuts).map(|chord| ("key", chord)));
        }
        Ok(())
    }

    /// Such as `the key shift+m`.
    pub fn unused(&self) -> Vec<String> {
        let unused = self.offered.iter().filter(|(_, name)| !self.used.contains(name));
        unused.map(|(kind, name)| format!("the {kind} {}", crate::base::text::excerpt(name, 30))).collect()
    }
}
