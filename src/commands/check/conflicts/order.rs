//! Writes whose result depends on the order of two mods, which playing both orders proves.

use std::collections::{BTreeMap, BTreeSet};

use super::{Conflict, Pair, Party};
use crate::base::text::excerpt;
use crate::base::threads;
use crate::commands::check::step::{Action, Step};
use crate::commands::check::stock_steps;
use crate::commands::check::trace::{Trace, comparable, differences, slot};
use crate::game::api::Hook;
use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package, load_order, settings};
use crate::{Change, Code, Finding, Game, Result};

/// This many mods that write one property get one finding together, and not one for each pair.
const SMALLEST_GROUP: usize = 4;
/// With more suspects than this, all are played together first, to rule out the properties that they only add to.
const MOST_UNSCREENED: usize = 10;

struct Stage<'a> {
    all: &'a Collection,
    setup: &'a Setup,
    game: Game,
    monitor: &'a Monitor,
}

pub(super) fn conflicts<'a>(
    parties: &[Party<'a>],
    pairs: &[Pair<'a>],
    all: &Collection,
    setup: &Setup,
    monitor: &Monitor,
) -> Result<Vec<(Pair<'a>, Conflict)>> {
    let Some(game) = setup.game else { return Ok(Vec::new()) };
    let stage = Stage { all, setup, game, monitor };
    let mut suspects: Vec<Pair> =
        pairs.iter().filter(|[a, b]| may_affect(a, b) || may_affect(b, a)).copied().collect();
    let (mut writers, mut conflicts) = (BTreeMap::<&String, Vec<Party>>::new(), Vec::new());
    for party in parties {
        let properties: BTreeSet<_> = party.footprint.writes.iter().map(|(_, property)| property).collect();
        properties.into_iter().for_each(|property| writers.entry(property).or_default().push(*party));
    }
    writers.retain(|_, group| group.len() >= SMALLEST_GROUP);
    if suspects.len() > MOST_UNSCREENED || !writers.is_empty() {
        let unsettled = stage.unsettled_properties(&suspects)?;
        let writes_one = |party: &Party| party.footprint.writes.iter().any(|(_, it)| unsettled.contains(it));
        suspects.retain(|pair| pair.iter().any(writes_one));
        for (property, group) in writers.into_iter().filter(|(property, _)| unsettled.contains(*property)) {
            let Some(conflict) = stage.prove_group(property, &group)? else { continue };
            conflicts.push(conflict);
            suspects.retain(|pair| {
                !pair.iter().all(|party| party.footprint.writes.iter().any(|(_, it)| it == property))
            });
        }
    }
    let proved = threads::map_largest_first(&suspects, |_| 0, |pair| stage.prove(pair));
    for (pair, conflict) in suspects.into_iter().zip(proved) {
        conflicts.extend(conflict?.map(|it| (pair, it)));
    }
    Ok(conflicts)
}

/// Whether `writer` writes, in some hook, a property that `other` writes or may read in that hook.
fn may_affect(writer: &Party, other: &Party) -> bool {
    // Each mod's entry file and `on_mod_load` run before the next mod's.
    let moment =
        |hook: &str| if hook == "the entry file" { Hook::MOD_LOAD.name.to_owned() } else { hook.to_owned() };
    let meets = |(hook, property): &(String, String)| {
        let mut theirs = other.footprint.writes.iter().filter(|(theirs, _)| moment(theirs) == moment(hook));
        theirs.any(|(_, written)| written == property || other.footprint.reads.contains(property))
    };
    writer.footprint.writes.iter().filter(|(hook, _)| hook != Hook::INPUT.name).any(meets)
}

fn playthrough() -> Vec<Step> {
    let later = [stock_steps::settling(), Action::PlayedDay.times(2)];
    [&stock_steps::users()[..], &stock_steps::devices(), &stock_steps::a_while(), &later].concat()
}

impl Stage<'_> {
    /// The mods and those that they need, in folders that sort in the given order. Manifests still come first.
    fn arranged(&self, order: &[&Package]) -> Result<Collection> {
        let mut mods = Collection { native: self.all.native.clone(), ..Collection::default() };
        for package in
            order.iter().copied().cloned().chain(order.iter().flat_map(|it| self.all.needed_by(it).packages))
        {
            if mods.packages.iter().all(|known| known.id != package.id) {
                mods.packages.push(package);
            }
        }
        mods.packages =
            settings::apply(&mods.packages, &settings::relevant(&mods.packages, &self.setup.overrides))?;
        for (index, package) in mods.packages.iter_mut().enumerate() {
            package.folder = format!("{index:05}-{}", package.folder);
        }
        Ok(mods)
    }

    fn play(&self, mods: Collection, steps: &[Step]) -> Result<Trace> {
        Trace::of(mods, &Setup { overrides: Vec::new(), ..self.setup.clone() }, steps, self.monitor)
    }

    /// The properties that end differently when all these mods play in their order, in reverse, and from the middle.
    fn unsettled_properties(&self, pairs: &[Pair]) -> Result<BTreeSet<String>> {
        let by_id: BTreeMap<_, _> =
            pairs.iter().flatten().map(|party| (&party.package.id, party.package)).collect();
        let mut order: Vec<&Package> = by_id.into_values().collect();
        let (first, mut unsettled) = (self.play(self.arranged(&order)?, &playthrough())?, BTreeSet::new());
        let middle = order.len() / 2;
        order.reverse();
        for turn in [0, middle] {
            order.rotate_left(turn);
            let other = self.play(self.arranged(&order)?, &playthrough())?;
            unsettled.extend(first.differences(&other).map(|(change, _)| change.property.clone()));
        }
        Ok(unsettled)
    }

    /// Whether the manifests ask for the order that the pair loads in. The first game version reads no manifest, so
    /// there the folders' names must agree with them.
    fn is_settled(&self, orders: &[Collection; 2], [early, late]: [&String; 2]) -> bool {
        let reader = Game::known().next_back().unwrap_or(self.game);
        orders.iter().all(|mods| {
            let order = load_order(&mods.packages, reader).0;
            order.iter().position(|it| it.id == *early) < order.iter().position(|it| it.id == *late)
        })
    }

    /// The first two neighbours in load order that clash over `property` stand for the whole group.
    fn prove_group<'a>(&self, property: &str, group: &[Party<'a>]) -> Result<Option<(Pair<'a>, Conflict)>> {
        for pair in group.array_windows::<2>() {
            if let Some(mut conflict) = self.prove(pair)?.filter(|it| it.finding.subject == property) {
                let ids: Vec<&str> = group.iter().map(|party| party.package.id.as_str()).collect();
                conflict.finding.message +=
                    &format!("; {} mods write it: {}", ids.len(), excerpt(&ids.join(", "), 400));
                return Ok(Some((*pair, conflict)));
            }
        }
        Ok(None)
    }

    fn prove(&self, pair: &Pair) -> Result<Option<Conflict>> {
        let [early, late] = pair.map(|party| party.package);
        let orders = [self.arranged(&[early, late])?, self.arranged(&[late, early])?];
        if self.is_settled(&orders, [&early.id, &late.id]) {
            return Ok(None);
        }
        let first_conflict = |steps: &[Step]| -> Result<_> {
            let (one, other) = (self.play(orders[0].clone(), steps)?, self.play(orders[1].clone(), steps)?);
            let mut both = one.steps.iter().zip(&other.steps).enumerate();
            Ok(both.find_map(|(index, (one, other))| Some((index, self.explain(pair, one, other)?))))
        };
        let steps = playthrough();
        let Some((index, conflict)) = first_conflict(&steps)? else { return Ok(None) };
        let alone = steps[index.saturating_sub(1)..index].to_vec();
        Ok(Some(match first_conflict(&alone)? {
            Some((_, conflict)) => Conflict { steps: alone, ..conflict },
            None => Conflict { steps: steps[..index].to_vec(), ..conflict },
        }))
    }

    /// The conflict in one step, given its writes with the earlier mod first and with the later one first.
    fn explain(&self, pair: &Pair, one: &[Change], other: &[Change]) -> Option<Conflict> {
        let ids = pair.map(|party| &party.package.id);
        let writes_of =
            |side: usize| one.iter().chain(other).filter(move |change| change.mod_id == *ids[side]);
        let differences = differences(one, other);
        let with_places = |(change, values): &(&Change, [String; 2])| {
            let own = |side| writes_of(side).find(|it| slot(it) == slot(change));
            // A mod that doesn't write the property has changed something that the writer reads.
            let feeding = |side: usize| {
                let is_read =
                    |it: &&Change| it.from != it.to && pair[1 - side].footprint.reads.contains(&it.property);
                writes_of(side).find(is_read).filter(|_| change.is_to_the_game(self.game))
            };
            own(0).or(own(1))?.field(self.game)?;
            Some((
                [own(0).or_else(|| feeding(0))?, own(1).or_else(|| feeding(1))?],
                (*change).clone(),
                values.clone(),
            ))
        };
        let mut proved = differences.iter().filter_map(with_places);
        let ([theirs, ours], change, [if_early, if_late]) = proved.next()?;
        let others: BTreeSet<String> = proved
            .filter(|it| it.1.property != change.property)
            .map(|it| format!("`{}`", it.1.property))
            .collect();
        let likewise = if others.is_empty() {
            String::new()
        } else {
            format!(" (likewise {})", Vec::from_iter(others).join(", "))
        };
        let message = format!(
            "the load order decides `{}` of {}{likewise}: {} becomes {if_early} if {} is first, and {if_late} if {} is",
            change.property,
            change.label,
            comparable(&change.from),
            ids[0],
            ids[1],
        );
        let mut help =
            format!("to settle the order, put \"{}\" in load_after or load_before in mod.jsonc", ids[0]);
        if !self.game.bridge().reads_manifests {
            help += "; this version goes by the folders' names, so make those agree";
        }
        Some(Conflict {
            finding: Finding::new(Code::CONFLICT, message).help(help).about(&ours.property),
            places: [theirs.place()?, ours.place()?],
            there: format!("it writes `{}` here", theirs.property),
            steps: Vec::new(),
        })
    }
}
