//! The Secretariat's proposals.

use crate::world::Stream;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

const BATCH_DAYS: i64 = 3;

impl World {
    fn proposals(&mut self, controller: Id) -> Vec<Id> {
        self.get(controller, "mods").items().iter().filter_map(Variant::object).collect()
    }

    fn can_be_proposed(&mut self, proposal: Id) -> bool {
        let today = self.days_passed();
        self.can_be_proposed_on(proposal, today)
    }

    fn can_be_proposed_on(&mut self, proposal: Id, day: i64) -> bool {
        if self.get_stored(proposal, "can_be_proposed_beginning").is_some_and(|first| day < first.int()) {
            return false;
        }
        let excluded_by_it = self.get(proposal, "disallow_proposal_if_depends_submitted").is_true();
        let dependency = self.get_through(proposal, "depends_on", "submitted");
        !self.get(proposal, "submitted").is_true()
            && dependency.is_none_or(|submitted| submitted.is_true() != excluded_by_it)
    }

    fn count_proposals(&mut self, controller: Id, flag: &str) -> usize {
        self.proposals(controller).into_iter().filter(|proposal| self.get(*proposal, flag).is_true()).count()
    }

    /// `draws` picks the batch.
    fn reroll(&mut self, controller: Id, day: i64, mut draws: Stream) {
        let all = self.proposals(controller);
        let mut open: Vec<Id> =
            all.iter().copied().filter(|proposal| self.can_be_proposed_on(*proposal, day)).collect();
        let batch = self.get(controller, "proposals_per_batch").int().max(0) as usize;
        while open.len() > batch {
            open.swap_remove(draws.below(open.len()));
        }
        self.work += all.len() * all.len();
        all.into_iter()
            .for_each(|proposal| self.set(proposal, "is_active_proposal", open.contains(&proposal)));
    }

    /// Offers tomorrow's batch if one is due, and what is forced on that day. Until someone has looked at the
    /// proposals, there is nothing to keep up to date.
    pub(super) fn propose_overnight(&mut self) {
        let stored = self.get_stored(self.game_node(), "propmod_controller");
        let Some(controller) = stored.and_then(Variant::object).filter(|it| !self.is_freed(*it)) else {
            return;
        };
        let tomorrow = self.days_passed().saturating_add(1);
        self.propose(controller, tomorrow);
    }

    fn propose(&mut self, controller: Id, day: i64) {
        if day.checked_rem(self.get(controller, "batch_day_interval").int()) == Some(0) {
            self.reroll(controller, day, Stream::new(self.seed, "/proposals", day as u64));
        }
        for proposal in self.proposals(controller) {
            if self.get_stored(proposal, "force_once_on_day").map(Variant::int) == Some(day)
                && self.can_be_proposed_on(proposal, day)
            {
                self.set(proposal, "is_active_proposal", true);
            }
        }
    }

    /// Makes the proposals as they would stand today, had they been made on the first day.
    fn add_proposals(&mut self, controller: Id) {
        let (rows, today) = (Vec::from_iter(self.content.proposals()), self.days_passed());
        let nodes: Vec<Id> =
            rows.iter().map(|row| self.create_child(controller, "PropMod", row.text("node"))).collect();
        for (row, node) in rows.iter().zip(&nodes) {
            self.furnish_from(*node, row);
            let dependency = rows.iter().position(|other| other.text("node") == row.text("depends_on"));
            self.init(*node, "depends_on", dependency.map(|index| nodes[index]));
        }
        self.init(controller, "mods", Variant::array(Some("PropMod"), nodes));
        (today.saturating_sub(today.rem_euclid(BATCH_DAYS))..=today)
            .for_each(|day| self.propose(controller, day));
    }

    fn proposal_name(&mut self, proposal: Id) -> Variant {
        let node = self.name(proposal);
        let row = self.content.proposals().find(|row| row.text("node") == node.text());
        row.map_or(node, |row| row.text("name").into())
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("GameWorld").parts("propmod_controller", |world, this| {
        let controller = world.create_child(this, "PropModController", "PropModController");
        world.add_proposals(controller);
        controller
    });
    behaviours
        .class("PropModController")
        .simulates("proposals_per_batch batch_day_interval mods")
        .starts_as("proposals_per_batch", 3)
        .starts_as("batch_day_interval", BATCH_DAYS)
        .derived("current_proposal_count", |world, this| world.count_proposals(this, "is_active_proposal"))
        .derived("history_proposal_count", |world, this| world.count_proposals(this, "submitted"))
        .derived("locked_proposal_count", |world, this| world.count_proposals(this, "locked"))
        .method("reroll_proposals", |world, this, _| {
            let (today, salt) = (world.days_passed(), world.random.below(usize::MAX) as u64);
            world.reroll(this, today, Stream::new(world.seed, "/proposals", salt));
        });
    behaviours
        .class("PropMod").simulates("submitted is_active_proposal depends_on can_be_proposed_beginning force_once_on_day disallow_proposal_if_depends_submitted")
        .starts_as("weight", 1)
        .derived("can_be_proposed", World::can_be_proposed)
        .switch("submit_and_apply", "submitted", true)
        .method("get_proposal_name", |world, this, _| world.proposal_name(this))
        .method("test_adhoc_requirements", |_, _, _| ());
}
