//! Writes whose result depends on the order of two mods, which playing both orders proves.

use std::collections::{BTreeMap, BTreeSet};

use super::{Conflict, Pair, Party};
use crate::base::text::{excerpt, number};
use crate::base::threads;
use crate::commands::check::recorder::Recorder;
use crate::commands::check::step::{self, Action, Step};
use crate::commands::check::stock_steps;
use crate::game::api::Hook;
use crate::host::{Monitor, Setup};
use crate::package::{Collection, Package, load_order, settings};
use crate::{Change, Code, Finding, Game, Result, Value};

/// With more suspects than this, all are played together first, to rule out the properties that they only add to.
const MOST_UNSCREENED: usize = 10;

/// The mods' writes in each step of a play. The first step is the start.
type Record = Vec<Vec<Change>>;

/// An object's class, label and floor, and a property. Serial numbers won't do, since they may differ between two plays.
type Slot<'a> = (&'a str, &'a str, Option<i64>, &'a str);

struct Stage<'a> {
    all: &'a Collection,
    setup: &'a Setup,
    game: Game,
    monitor: &'a Monitor,
}

pub(super) fn conflicts<'a>(
    pairs: &[Pair<'a>],
    all: &Collection,
    setup: &Setup,
    monitor: &Monitor,
) -> Result<Vec<(Pair<'a>, Conflict)>> {
    let Some(game) = setup.game else { return Ok(Vec::new()) };
    let stage = Stage { all, setup, game, monitor };
    let mut suspects: Vec<Pair> =
        pairs.iter().filter(|[a, b]| may_affect(a, b) || may_affect(b, a)).copied().collect();
    if suspects.len() > MOST_UNSCREENED {
        let unsettled = stage.unsettled_properties(&suspects)?;
        let writes_one = |party: &Party| party.footprint.writes.iter().any(|(_, it)| unsettled.contains(it));
        suspects.retain(|pair| pair.iter().any(writes_one));
    }
    let proved = threads::map_largest_first(&suspects, |_| 0, |pair| stage.prove(pair));
    let conflicts =
        suspects.into_iter().zip(proved).map(|(pair, conflict)| Ok(conflict?.map(|it| (pair, it))));
    conflicts.filter_map(Result::transpose).collect()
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

    fn play(&self, mods: Collection, steps: &[Step]) -> Result<Record> {
        let mut recorder =
            Recorder::new(mods, &Setup { overrides: Vec::new(), ..self.setup.clone() }, None, self.monitor)?;
        let mut record = vec![recorder.take().changes];
        for line in step::actions(steps) {
            recorder.run(&line);
            let heard = recorder.take();
            if heard.findings.iter().any(|finding| finding.code == Code::LIMIT_EXCEEDED) {
                break;
            }
            record.push(heard.changes);
        }
        Ok(record)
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
            for (one, other) in first.iter().zip(&self.play(self.arranged(&order)?, &playthrough())?) {
                unsettled
                    .extend(differences(one, other).into_iter().map(|(change, _)| change.property.clone()));
            }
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

    fn prove(&self, pair: &Pair) -> Result<Option<Conflict>> {
        let [early, late] = pair.map(|party| party.package);
        let orders = [self.arranged(&[early, late])?, self.arranged(&[late, early])?];
        if self.is_settled(&orders, [&early.id, &late.id]) {
            return Ok(None);
        }
        let first_conflict = |steps: &[Step]| -> Result<_> {
            let (one, other) = (self.play(orders[0].clone(), steps)?, self.play(orders[1].clone(), steps)?);
            let mut both = one.iter().zip(&other).enumerate();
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

fn slot(change: &Change) -> Slot<'_> {
    (change.target.class, &change.label, change.floor, &change.property)
}

/// A value without what order alone changes: the last digits of a sum, serial numbers, and the order of a list.
fn comparable(value: &Value) -> String {
    match value {
        Value::Float(value) => number(format!("{value:.9e}").parse().unwrap_or(*value)),
        Value::Object(object) => object.class().to_owned(),
        Value::List(items) => {
            let mut items: Vec<String> = items.iter().map(comparable).collect();
            items.sort();
            format!("{{{}}}", items.join(", "))
        }
        _ => value.to_string(),
    }
}

/// Each property that two plays of a step leave differently: its first write, and what each play leaves in it.
fn differences<'a>(one: &'a [Change], other: &'a [Change]) -> Vec<(&'a Change, [String; 2])> {
    // Several objects can share a slot, so each play leaves a list of values in it.
    let results = |changes: &'a [Change]| {
        let mut by_object = BTreeMap::<Slot, BTreeMap<&str, &Value>>::new();
        changes.iter().for_each(|it| _ = by_object.entry(slot(it)).or_default().insert(&it.object, &it.to));
        by_object
    };
    let (results, mut seen) = ([results(one), results(other)], BTreeSet::new());
    let differs = |first: &'a Change| {
        let [mut one, mut other] = results.each_ref().map(|results| match results.get(&slot(first)) {
            Some(values) => values.values().map(|value| comparable(value)).collect::<Vec<_>>(),
            None => vec![comparable(&first.from)],
        });
        one.sort();
        other.sort();
        let (one, other) = one.iter().zip(&other).find(|(one, other)| one != other)?;
        Some((first, [one, other].map(|value| excerpt(value, 60))))
    };
    one.iter().chain(other).filter(|change| seen.insert(slot(change))).filter_map(differs).collect()
}
