//! Which members a playthrough's figures depend on, and which others the mods have written or called.

use rustc_hash::FxHashMap;

use crate::game::api::Member;
use crate::package::syntax::is_getter;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, Owner, World};

const COUNTED: &[(&str, &str)] = &[
    (
        "GameWorld",
        "player_cash_balance modify_player_cash days_in_debt trigger_game_over n_days add_location",
    ),
    ("GameWorld", "admin_fee_mult power_fee_mult link_fee_mult time_mult update_server_timescale"),
    ("PlayOptions", "user_fee_payment_multiplier daily_admin_expenses waive_power_fee max_days_in_debt"),
    (
        "PlayOptions",
        "user_grace_days_multiplier user_sla_breach_time_factor_multiplier floor_build_maximum_floors",
    ),
    (
        "PlayOptions",
        "device_malfunction_occurrence_rate power_outage_occurrence_rate power_surge_occurrence_rate",
    ),
    ("PlayOptions", "device_warranty_period_multiplier"),
    (
        "DayCycleController",
        "day_period day_clock paused force_day_clock force_normal_clock pause_timer resume_timer",
    ),
    ("FloorBuilder", "build_floor_with_sfp execute_random_build_option"),
    ("Location", "surge_immunity outage_immunity power_immunity"),
    ("User", "daily_rate base_use_period active_time_float inactive_time_float fulfilment_penalty_factor"),
    (
        "User",
        "satiety_ratio lowest_satiety_ratio usage_fulfilment_today max_satiety_decay_ratio eagerness_factor",
    ),
    ("User", "satiety_sla_ratio downtime_sla_seconds init_grace_days grace_days_left"),
    ("LogicControllerUser", "payment_today payment_calculation_method"),
    (
        "DeviceUnit",
        "device_hardware_class current_floor_num condition warranty_period_remaining remove_and_free_object",
    ),
    (
        "LogicController",
        "installed_nbw installed_cpu installed_mem power_load os_running boot_os reboot_os shutdown_os",
    ),
    ("PowerController", "functional disabled break_circuit close_circuit"),
    ("TowerNetworkLink", "installed_nbw daily_cost active"),
    ("RandomEvent", "enabled occurence_rate min_trial_period_seconds max_trial_period_seconds start pause"),
    ("PowerOutageController", "min_outage_seconds max_outage_seconds"),
    ("DeviceMerchant", "price_multiplier price_add_constant entry_max_stocks restock submit_order"),
    (
        "DeviceListing",
        "price stock available listed_on_day delisted_on_day warranty_period max_stock_override restock",
    ),
];

/// The classes by which a mod looks after itself.
const HOUSEKEEPING: [&str; 7] =
    ["Mod", "ModLua", "ModApiV1", "ModFileSystem", "ModFileAccess", "SemVerVersion", "DebugLayer"];

/// The game's members that mods have written or called, by the mod's state, the member's address and the object's class.
#[derive(Default)]
pub struct Touched {
    members: FxHashMap<(u32, usize, usize), (Id, &'static Member)>,
    pub(in crate::world) mod_ids: Vec<(Owner, String)>,
}

impl World {
    #[inline]
    pub(in crate::world) fn note_touched(&mut self, id: Id, member: &'static Member) {
        if let Some(Owner(owner)) = self.actor.filter(|_| member.script) {
            let key = (owner, std::ptr::from_ref(member).addr(), std::ptr::from_ref(self.class(id)).addr());
            self.touched.members.entry(key).or_insert((id, member));
        }
    }

    /// Each mod's id with a class and a member that it has written or called, and that no figure depends on.
    pub fn uncounted(&self) -> impl Iterator<Item = (&str, &'static str, &'static str)> {
        self.touched.members.iter().filter_map(|((owner, ..), (id, member))| {
            let (_, mod_id) = self.touched.mod_ids.iter().find(|(known, _)| known.0 == *owner)?;
            let is_listed = |(class, names): &(&str, &str)| {
                *class == member.owner && names.split(' ').any(|it| it == member.name)
            };
            let only_asks =
                member.signature().is_some() && (is_getter(member.name) || member.name == "lookup_domain");
            // There are no worms, and a user's own controller is no hop.
            let class = match member.owner {
                "RandomEvent" if self.is_a(*id, "WormSpawnController") => self.class(*id).name,
                "LogicController" if self.enclosing(*id, "User").is_some() => member.owner,
                _ if COUNTED.iter().any(is_listed) => return None,
                owner => owner,
            };
            (!only_asks && !HOUSEKEEPING.contains(&class)).then_some((mod_id.as_str(), class, member.name))
        })
    }
}

pub fn register(behaviours: &mut Behaviours) {
    COUNTED.iter().for_each(|(class, names)| _ = behaviours.class(class).simulates(names));
}
