//! The Secretariat's proposals.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

/// Made-up proposals. The first starts as submitted, and the last depends on the one before it.
const PROPOSALS: [&str; 5] =
    ["Cable Subsidy", "Night Shift", "Remote Backups", "Second Riser", "Third Riser"];

impl World {
    fn proposals(&mut self, controller: Id) -> Vec<Id> {
        self.get(controller, "mods").items().iter().filter_map(Variant::object).collect()
    }

    fn can_be_proposed(&mut self, proposal: Id) -> bool {
        let excluded_by_it = self.get(proposal, "disallow_proposal_if_depends_submitted").is_true();
        let dependency = self.get_through(proposal, "depends_on", "submitted");
        !self.get(proposal, "submitted").is_true()
            && dependency.is_none_or(|submitted| submitted.is_true() != excluded_by_it)
    }

    fn count_proposals(&mut self, controller: Id, flag: &str) -> usize {
        self.proposals(controller).into_iter().filter(|proposal| self.get(*proposal, flag).is_true()).count()
    }

    fn reroll(&mut self, controller: Id) {
        let all = self.proposals(controller);
        let mut open: Vec<Id> =
            all.iter().copied().filter(|proposal| self.can_be_proposed(*proposal)).collect();
        let batch = self.get(controller, "proposals_per_batch").int().max(0) as usize;
        while open.len() > batch {
            open.swap_remove(self.random.below(open.len()));
        }
        self.work += all.len() * all.len();
        all.into_iter()
            .for_each(|proposal| self.set(proposal, "is_active_proposal", open.contains(&proposal)));
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("GameWorld").parts("propmod_controller", |world, this| {
        let controller = world.create_child(this, "PropModController", "PropModController");
        let proposals = PROPOSALS.map(|name| world.create_child(controller, "PropMod", name));
        world.init(proposals[0], "submitted", true);
        world.init(proposals[4], "depends_on", proposals[3]);
        world.init(controller, "mods", Variant::array(Some("PropMod"), proposals));
        controller
    });
    behaviours
        .class("PropModController")
        .starts_as("proposals_per_batch", 3)
        .starts_as("batch_day_interval", 3)
        .derived("current_proposal_count", |world, this| world.count_proposals(this, "is_active_proposal"))
        .derived("history_proposal_count", |world, this| world.count_proposals(this, "submitted"))
        .derived("locked_proposal_count", |world, this| world.count_proposals(this, "locked"))
        .method("reroll_proposals", |world, this, _| world.reroll(this));
    behaviours
        .class("PropMod")
        .starts_as("weight", 1)
        .derived("can_be_proposed", World::can_be_proposed)
        .switch("submit_and_apply", "submitted", true)
        .method("get_proposal_name", |world, this, _| world.name(this))
        .method("test_adhoc_requirements", |_, _, _| ());
}
