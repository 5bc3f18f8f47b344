//! How well each user is served, what that does to its satiety, and what it pays.

use rustc_hash::FxHashMap;

use super::TICK;
use super::flow::HOURS;
use crate::Result;
use crate::base::error::refuse;
use crate::game::api::Member;
use crate::world::behaviours::Behaviours;
use crate::world::tower::economy::scaled;
use crate::world::{Id, Variant, World};

/// A value of `LogicControllerUser.PaymentCalculationMethod`. The other method pays by the day's fulfilment.
const BY_LOWEST_SATIETY: i64 = 1;
/// In seconds. A mod can write any period, and a shorter one would mean endless traffic.
const SHORTEST_PERIOD: f64 = 0.01;
/// Writes to these hold until the day's end.
const DAILY: [&str; 3] = ["payment_today", "usage_fulfilment_today", "lowest_satiety_ratio"];

/// Only users who aren't fully served and satisfied have a [`Service`], so a calm tower costs nothing.
#[derive(Default)]
pub(super) struct Services {
    of_user: FxHashMap<Id, Service>,
    is_calm: bool,
    /// How many of today's ticks fell in each hour.
    ticks: [u32; HOURS],
    hour: usize,
}

struct Service {
    /// What the network serves, and what a scenario has put in its place.
    share: f64,
    forced_share: Option<f64>,
    satiety: f64,
    lowest_satiety: f64,
    /// The unserved shares of today's ticks, added up.
    unserved: f64,
    /// How long satiety has been at or below the agreed level.
    seconds_down: f64,
    terms: Terms,
}

#[derive(Clone, Copy)]
struct Terms {
    hours: u32,
    /// The most that satiety moves in a tick.
    fall: f64,
    rise: f64,
    agreed_satiety: f64,
    /// Infinite during the days of grace.
    seconds_to_breach: f64,
}

impl Service {
    fn is_calm(&self) -> bool {
        self.forced_share.unwrap_or(self.share) == 1.0
            && self.satiety == 1.0
            && self.terms.agreed_satiety < 1.0
    }

    /// Returns whether the agreement was breached in this tick.
    fn tick(&mut self) -> bool {
        let (share, terms) = (self.forced_share.unwrap_or(self.share), self.terms);
        self.satiety = share.max(self.satiety - terms.fall).min(self.satiety + terms.rise);
        self.lowest_satiety = self.lowest_satiety.min(self.satiety);
        self.unserved += 1.0 - share;
        let is_down = self.satiety <= terms.agreed_satiety && terms.seconds_to_breach.is_finite();
        self.seconds_down = if is_down { self.seconds_down + TICK } else { 0.0 };
        let is_breach = is_down && self.seconds_down >= terms.seconds_to_breach;
        if is_breach {
            self.seconds_down = 0.0;
        }
        is_breach
    }
}

impl Services {
    pub fn begin_day(&mut self) {
        self.ticks = [0; HOURS];
        self.of_user.values_mut().for_each(|it| (it.lowest_satiety, it.unserved) = (it.satiety, 0.0));
    }

    fn fulfilment(&self, user: Id) -> Option<f64> {
        let service = self.of_user.get(&user)?;
        let online: u32 =
            (0..HOURS).filter(|hour| service.terms.hours >> hour & 1 == 1).map(|hour| self.ticks[hour]).sum();
        (online > 0).then(|| (1.0 - service.unserved / f64::from(online)).max(0.0))
    }
}

impl World {
    pub(super) fn periods_per_tick(&mut self, user: Id) -> f64 {
        TICK / self.get(user, "base_use_period").float().max(SHORTEST_PERIOD)
    }

    /// A bit for each hour whose middle lies in the user's time online, which may wrap past midnight.
    pub(super) fn online_hours(&mut self, user: Id) -> u32 {
        let [from, until] =
            ["active_time_float", "inactive_time_float"].map(|name| self.get(user, name).float());
        let is_online = |hour: &usize| {
            let time = (*hour as f64 + 0.5) / HOURS as f64;
            if from <= until { from <= time && time < until } else { from <= time || time < until }
        };
        (0..HOURS).filter(is_online).map(|hour| 1 << hour).sum()
    }

    fn read_terms(&mut self, user: Id) -> Terms {
        let [decay, eagerness, agreed_satiety] =
            ["max_satiety_decay_ratio", "eagerness_factor", "satiety_sla_ratio"]
                .map(|name| self.get(user, name).float());
        let fall = (decay * self.periods_per_tick(user)).max(0.0);
        Terms {
            hours: self.online_hours(user),
            fall,
            rise: (fall * eagerness).max(0.0),
            agreed_satiety,
            seconds_to_breach: self.seconds_to_breach(user),
        }
    }

    fn seconds_to_breach(&mut self, user: Id) -> f64 {
        match self.get(user, "grace_days_left").int() {
            1.. => f64::INFINITY,
            _ => {
                self.get(user, "downtime_sla_seconds").float()
                    * self.play_option("user_sla_breach_time_factor_multiplier").float()
            }
        }
    }

    /// The user's service, made if it had none.
    fn service(&mut self, user: Id) -> &mut Service {
        if !self.tower.running.services.of_user.contains_key(&user) {
            let terms = self.read_terms(user);
            let fresh = Service {
                share: 1.0,
                forced_share: None,
                satiety: 1.0,
                lowest_satiety: 1.0,
                unserved: 0.0,
                seconds_down: 0.0,
                terms,
            };
            self.tower.running.services.of_user.insert(user, fresh);
        }
        let services = &mut self.tower.running.services;
        services.is_calm = false;
        services.of_user.get_mut(&user).expect("it was just made")
    }

    /// Serves that share of a user's requests from now on, whatever the network does.
    pub fn serve(&mut self, user: Id, share: f64) -> Result<()> {
        if !self.is_a(user, "User") {
            refuse!("{} isn't a user", self.handle(user));
        }
        self.service(user).forced_share = Some(share);
        Ok(())
    }

    /// `shares` has one for each of `users`. `None` means that all are fully served.
    pub(super) fn set_shares(&mut self, users: &[Id], shares: Option<&[f64]>) {
        let services = &mut self.tower.running.services;
        if !services.is_calm {
            services.of_user.values_mut().for_each(|service| service.share = 1.0);
        }
        for (user, share) in users.iter().zip(shares.unwrap_or_default()).filter(|(_, share)| **share < 1.0) {
            self.service(*user).share = *share;
        }
    }

    pub(super) fn serve_users(&mut self, hour: usize) {
        let super::Running { services, today, .. } = &mut self.tower.running;
        services.ticks[hour] += 1;
        services.hour = hour;
        if std::mem::replace(&mut services.is_calm, true) {
            return;
        }
        for service in services.of_user.values_mut().filter(|service| !service.is_calm()) {
            today.breaches += u32::from(service.terms.hours >> hour & 1 == 1 && service.tick());
            services.is_calm = false;
        }
    }

    pub(super) fn note_service_write(&mut self, user: Id, field: &'static Member) {
        let written = self.stored(user, field).map_or(0.0, Variant::float);
        if field.name == "satiety_ratio" {
            // It goes on moving from the written value.
            self.forget(user, field.name);
            let service = self.service(user);
            service.satiety = if written.is_nan() { 0.0 } else { written.clamp(0.0, 1.0) };
            service.lowest_satiety = service.lowest_satiety.min(service.satiety);
        } else if DAILY.contains(&field.name)
            || field.name == "grace_days_left"
            || (field.name == "satiety_sla_ratio" && written >= 1.0)
            || self.tower.running.services.of_user.contains_key(&user)
        {
            self.service(user).terms = self.read_terms(user);
        }
    }

    pub(in crate::world) fn forget_service(&mut self, user: Id) {
        self.tower.running.services.of_user.remove(&user);
        self.note_tenants_changed();
    }

    /// Call it once the day's payments are made, and it has been counted.
    pub(super) fn end_service_day(&mut self) {
        let services = &mut self.tower.running.services;
        let users: Vec<Id> = services.of_user.keys().copied().collect();
        self.work += users.len() * 10;
        for user in users {
            DAILY.iter().for_each(|name| self.forget(user, name));
            let written_grace = self.get_stored(user, "grace_days_left").map(Variant::int);
            written_grace.into_iter().for_each(|days| self.init(user, "grace_days_left", days.max(1) - 1));
            // The other terms change only by a write, which renews them.
            let seconds_to_breach = self.seconds_to_breach(user);
            let service = self.service(user);
            service.terms.seconds_to_breach = seconds_to_breach;
            let has_nothing_to_tell =
                service.unserved == 0.0 && service.lowest_satiety == 1.0 && service.forced_share.is_none();
            if service.is_calm() && has_nothing_to_tell && written_grace.is_none() {
                self.tower.running.services.of_user.remove(&user);
            }
        }
    }

    /// What a user pays for today.
    fn payment(&mut self, user: Id) -> i128 {
        if let Some(written) = self.get_stored(user, "payment_today") {
            return written.int().into();
        }
        let is_by_satiety = self.get(user, "payment_calculation_method").int() == BY_LOWEST_SATIETY;
        let served = self
            .get(user, if is_by_satiety { "lowest_satiety_ratio" } else { "usage_fulfilment_today" })
            .float();
        let share = match served {
            1.0 => 1.0,
            _ => (1.0 - self.get(user, "fulfilment_penalty_factor").float() * (1.0 - served)).max(0.0),
        };
        let rate = self.get(user, "daily_rate").int();
        scaled(rate.into(), self.fee_multiplier() * share)
    }

    /// What today's payments fall short of those for full service.
    pub(in crate::world) fn unpaid_today(&mut self) -> i128 {
        let users: Vec<Id> = self.tower.running.services.of_user.keys().copied().collect();
        users.into_iter().map(|user| self.full_payment(user) - self.payment(user)).sum()
    }

    fn of_service(&self, user: Id, figure: fn(&Service) -> f64) -> f64 {
        self.tower.running.services.of_user.get(&user).map_or(1.0, figure)
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("User")
        .starts_as("base_use_period", 10.0)
        .starts_as("init_grace_days", 3)
        .starts_as("eagerness_factor", 1)
        .starts_as("downtime_sla_seconds", 120)
        .starts_as("max_satiety_decay_ratio", 0.2)
        .starts_as("satiety_sla_ratio", 0.5)
        .starts_as("inactive_time_float", 1.0)
        .starts_as("fulfilment_penalty_factor", 2.0)
        .derived("satiety_ratio", |world, this| world.of_service(this, |it| it.satiety))
        .derived("average_satiety_ratio_last_tick", |world, this| world.of_service(this, |it| it.satiety))
        .derived("lowest_satiety_ratio", |world, this| world.of_service(this, |it| it.lowest_satiety))
        .derived("usage_fulfilment_today", |world, this| {
            world.tower.running.services.fulfilment(this).unwrap_or(1.0)
        })
        .derived("is_active", |world, this| {
            world.online_hours(this) >> world.tower.running.services.hour & 1 == 1
        })
        .derived("grace_days_left", |world, this| {
            let at_first = world.get(this, "init_grace_days").float()
                * world.play_option("user_grace_days_multiplier").float();
            (at_first.round() as i64).saturating_sub_unsigned(world.days_lived(this)).max(0)
        });
    behaviours
        .class("LogicControllerUser")
        .derived("payment_today", |world, this| world.payment(this) as i64);
    behaviours
        .class("PlayOptions")
        .starts_as("user_grace_days_multiplier", 1.0)
        .starts_as("user_sla_breach_time_factor_multiplier", 1.0);
}
