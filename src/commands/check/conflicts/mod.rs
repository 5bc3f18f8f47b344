//! `conflict`: two mods take the same key or command, or their order decides a property's value.

mod order;

use super::play::Footprint;
use super::recorder::Place;
use super::step::{self, Step};
use crate::game::api::keys;
use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package};
use crate::{Code, Finding, Related, Result};

/// A mod that has been played alone.
#[derive(Clone, Copy)]
pub struct Party<'a> {
    pub package: &'a Package,
    pub footprint: &'a Footprint,
}

/// Two mods in load order. A finding is the later one's, and points to the earlier.
type Pair<'a> = [Party<'a>; 2];

struct Conflict {
    finding: Finding,
    /// The line of each mod of the pair.
    places: [Place; 2],
    /// What the earlier mod does at its line.
    there: String,
    steps: Vec<Step>,
}

/// `parties` are in load order. Each scenario begins with `preamble`.
pub fn find(
    parties: &[Party],
    all: &Collection,
    setup: &Setup,
    preamble: &[Step],
    monitor: &Monitor,
) -> Result<Vec<Finding>> {
    let later_ones = parties.iter().enumerate();
    let pairs: Vec<Pair> = later_ones
        .flat_map(|(index, late)| parties[..index].iter().map(move |early| [*early, *late]))
        .collect();
    let shared = pairs
        .iter()
        .flat_map(|pair| same_keys(pair).into_iter().chain(same_commands(pair)).map(|it| (*pair, it)));
    let conflicts = shared.chain(order::conflicts(parties, &pairs, all, setup, monitor)?);
    Ok(conflicts.filter_map(|(pair, conflict)| conflict.into_finding(pair, preamble)).collect())
}

fn same_keys([early, late]: &Pair) -> Vec<Conflict> {
    // Each mod may close its own panel with Escape.
    let mut codes = Vec::from_iter(keys::parse("escape").map(|chord| chord.code));
    let mut conflicts = Vec::new();
    for ours in &late.footprint.shortcuts {
        let theirs = early.footprint.shortcuts.iter().find(|theirs| theirs.chord == ours.chord);
        let Some(theirs) = theirs.filter(|_| !codes.contains(&ours.code)) else { continue };
        codes.push(ours.code);
        let message = format!("{} takes {} too, so one press does both things", early.package.id, ours.chord);
        conflicts.push(Conflict {
            finding: Finding::new(Code::CONFLICT, message)
                .help("give one of them another key")
                .about(&ours.chord),
            places: [theirs.place.clone(), ours.place.clone()],
            there: format!("it takes {} here", ours.chord),
            steps: vec![Step::call("press", &ours.chord)],
        });
    }
    conflicts
}

fn same_commands([early, late]: &Pair) -> Vec<Conflict> {
    let conflict = |(name, ours): (&String, &Place)| {
        let theirs = early.footprint.commands.get(name)?;
        let message =
            format!("{} registers the command `{name}` too, and only one can have it", early.package.id);
        Some(Conflict {
            finding: Finding::new(Code::CONFLICT, message)
                .help("start the name with the mod's own")
                .about(name),
            places: [theirs.clone(), ours.clone()],
            there: format!("it registers `{name}` here"),
            steps: vec![Step::call("command", name)],
        })
    };
    late.footprint.commands.iter().filter_map(conflict).collect()
}

impl Conflict {
    /// `None` if a comment at either line allows it.
    fn into_finding(self, pair: Pair, preamble: &[Step]) -> Option<Finding> {
        let ([early, late], [theirs, ours]) = (pair.map(|party| party.package), self.places);
        early.attribute_unless_allowed(theirs.of(self.finding.clone()))?;
        let mut finding = ours.of(self.finding);
        let shuns = |one: &Package, other: &Package| {
            one.manifest.as_ref().is_some_and(|manifest| manifest.incompatibilities.contains_key(&other.id))
        };
        if shuns(early, late) || shuns(late, early) {
            finding.message += "; the two are declared incompatible";
            finding = finding.help("enable only one of the two");
        }
        // One line can be in conflict with several mods.
        finding.subject = format!("{}.{}", early.id, finding.subject);
        finding.scenario = Some(step::scenario(&[preamble, &self.steps].concat()));
        let mod_id = Some(early.id.clone());
        finding.related.push(Related { mod_id, file: theirs.file, line: theirs.line, message: self.there });
        late.attribute_unless_allowed(finding)
    }
}
