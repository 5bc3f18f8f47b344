//! Floors, and the users who live on them.

use rustc_hash::FxHashMap;

use super::building::Building;
use super::economy::Accounts;
use super::economy::scaled;
use super::market::Market;
use crate::Game;
use crate::game::api::{Class, Member};
use crate::game::content::Profile;
use crate::world::behaviours::Behaviours;
use crate::world::network::Running;
use crate::world::{Id, Variant, World};

const DEFAULT_RATE: i64 = 100;

pub struct Tower {
    floors: FxHashMap<i64, Id>,
    /// In the order of spawning, and so of ids. Freed users stay, which keeps the others' numbers.
    users: Vec<Id>,
    /// Each user's daily rate before any mod changed it.
    base_rates: Vec<i64>,
    /// The index of the first user who came on each day that brought one, with that day.
    arrivals: Vec<(usize, u64)>,
    /// The users who came with a floor. Two profiles may share a name, so the name won't do.
    pub(super) profiles: FxHashMap<Id, &'static Profile>,
    pub(in crate::world) running: Running,
    pub(in crate::world) devices: Vec<Id>,
    pub(super) building: Building,
    pub(super) market: Market,
    pub(super) accounts: Accounts,
    slots: Slots,
}

/// The class and properties that every spawn uses, looked up once.
#[derive(Clone, Copy)]
struct Slots {
    user: &'static Class,
    location: Option<&'static Member>,
    daily_rate: Option<&'static Member>,
    floor_users: Option<&'static Member>,
    world_users: Option<&'static Member>,
}

impl Tower {
    pub fn new(game: Game) -> Self {
        let field = |class, name| game.class_or_unlisted(class).field(name);
        let slots = Slots {
            user: game.class_or_unlisted("LogicControllerUser"),
            location: field("LogicControllerUser", "location"),
            daily_rate: field("LogicControllerUser", "daily_rate"),
            floor_users: field("Location", "users"),
            world_users: field("GameWorld", "users"),
        };
        Self {
            floors: FxHashMap::default(),
            users: Vec::new(),
            base_rates: Vec::new(),
            arrivals: Vec::new(),
            profiles: FxHashMap::default(),
            running: Running::default(),
            devices: Vec::new(),
            building: Building::default(),
            market: Market::default(),
            accounts: Accounts::default(),
            slots,
        }
    }
}

impl World {
    pub fn user_class(&self) -> &'static Class {
        self.tower.slots.user
    }

    /// The floor of that number, and whether it had to be built.
    pub fn floor(&mut self, number: i64) -> (Id, bool) {
        if let Some(floor) = self.tower.floors.get(&number) {
            return (*floor, false);
        }
        let (world, floor) = (self.game_node(), self.create("Location"));
        self.init(floor, "floor_num", number);
        self.attach(world, floor);
        self.append_if_stored(world, self.class(world).field("locations"), floor);
        self.tower.floors.insert(number, floor);
        (floor, true)
    }

    pub fn top_floor(&mut self) -> Option<i64> {
        self.work += self.tower.floors.len();
        self.tower.floors.keys().copied().max()
    }

    pub fn floors_users_and_devices(&self) -> Vec<Id> {
        let all = self.tower.floors.values().chain(&self.tower.users).chain(&self.tower.devices);
        all.copied().filter(|id| !self.is_freed(*id)).collect()
    }

    pub fn floor_count(&self) -> usize {
        self.tower.floors.len()
    }

    pub fn user_count(&self) -> usize {
        self.tower.users.iter().filter(|user| !self.is_freed(**user)).count()
    }

    /// Moves a user in, without firing the hook.
    pub fn add_user(&mut self, floor: Id) -> Id {
        let slots = self.tower.slots;
        let user = self.create_of(slots.user);
        slots.location.into_iter().for_each(|location| self.init_field(user, location, floor.into()));
        self.attach(floor, user);
        self.append_if_stored(floor, slots.floor_users, user);
        self.append_if_stored(self.game_node(), slots.world_users, user);
        let today = self.accounts().days;
        if self.tower.arrivals.last().is_none_or(|(_, day)| *day != today) {
            self.tower.arrivals.push((self.tower.users.len(), today));
        }
        self.note_tenants_changed();
        self.tower.users.push(user);
        self.tower.base_rates.push(DEFAULT_RATE);
        user
    }

    pub(in crate::world) fn days_lived(&self, user: Id) -> u64 {
        let (arrivals, Ok(index)) = (&self.tower.arrivals, self.tower.users.binary_search(&user)) else {
            return 0;
        };
        self.accounts().days - arrivals[arrivals.partition_point(|(first, _)| *first <= index) - 1].1
    }

    /// The users who are of one of the game's kinds, and so make requests.
    pub(in crate::world) fn users_with_profiles(&mut self) -> Vec<(Id, &'static Profile)> {
        let mut found = Vec::new();
        for (user, _) in self.users_with_base_rates() {
            let known = self.tower.profiles.get(&user).copied();
            let profile = known.or_else(|| Profile::find(self.get_stored(user, "user_profile_name")?.text()));
            self.tower.profiles.extend(profile.map(|it| (user, it)).filter(|_| known.is_none()));
            found.extend(profile.map(|it| (user, it)));
        }
        self.work += found.len() * 100;
        found
    }

    /// From the lowest.
    pub fn numbered_floors(&self) -> Vec<(i64, Id)> {
        let mut floors: Vec<_> = self.tower.floors.iter().map(|(number, floor)| (*number, *floor)).collect();
        floors.sort_unstable();
        floors
    }

    /// Keeps a `daily_rate` or a balance that a scenario sets as the value without mods.
    pub(in crate::world) fn note_base_value(&mut self, id: Id, field: &'static Member, value: &Variant) {
        if self.tower.slots.daily_rate.is_some_and(|rate| std::ptr::eq(rate, field)) {
            let users = &self.tower.users;
            let index =
                if users.last() == Some(&id) { Ok(users.len() - 1) } else { users.binary_search(&id) };
            index.into_iter().for_each(|index| self.tower.base_rates[index] = value.int());
        } else if field.name == "player_cash_balance" && Some(id) == self.roots.game_world {
            self.note_set_balance(value.int());
        }
    }

    pub(super) fn users_with_base_rates(&self) -> Vec<(Id, i64)> {
        let all = self.tower.users.iter().copied().zip(self.tower.base_rates.iter().copied());
        all.filter(|(user, _)| !self.is_freed(*user)).collect()
    }

    /// The users, what they pay for a day of full service, and what they would pay without the mods.
    pub fn daily_income(&mut self) -> (usize, i128, i128) {
        let (mut users, mut with_mods, mut without, multiplier) = (0, 0, 0, self.fee_multiplier());
        let Some(daily_rate) = self.tower.slots.daily_rate else { return (0, 0, 0) };
        for (user, base) in
            self.tower.users.iter().zip(&self.tower.base_rates).filter(|(user, _)| !self.is_freed(**user))
        {
            users += 1;
            with_mods +=
                scaled(self.stored(*user, daily_rate).map_or(DEFAULT_RATE, Variant::int).into(), multiplier);
            without += i128::from(*base);
        }
        self.work += users;
        (users, with_mods, without)
    }

    pub(super) fn live_array(&mut self, element: &'static str, mut objects: Vec<Id>) -> Variant {
        self.work += objects.len();
        objects.retain(|object| !self.is_freed(*object));
        Variant::array(Some(element), objects)
    }

    pub(super) fn users(&mut self, element: &'static str) -> Variant {
        self.live_array(element, self.tower.users.clone())
    }

    pub(super) fn locations(&mut self, element: &'static str) -> Variant {
        let mut floors: Vec<Id> = self.tower.floors.values().copied().collect();
        floors.sort();
        self.live_array(element, floors)
    }

    /// Takes a node that is being freed off the game's own lists.
    pub(in crate::world) fn leave_tower(&mut self, id: Id) {
        self.note_gear_changed(id);
        let list = match self.class(id) {
            class if class.is_a("User") => {
                self.forget_service(id);
                "users"
            }
            class if class.is_a("Location") => "locations",
            class if class.is_a("Merchant") => "device_merchants",
            _ => return,
        };
        if list == "locations" {
            self.tower.floors.retain(|_, floor| *floor != id);
        }
        for holder in self.parent(id).into_iter().chain([self.game_node()]) {
            if let Some(Variant::Array(array)) =
                self.class(holder).field(list).and_then(|field| self.stored(holder, field))
            {
                self.work += array.edit(|items| {
                    items.retain(|item| item.object() != Some(id));
                    items.len() / 8
                });
            }
        }
    }

    /// The floor that an object is on, and its name for a report. A part of a device or user takes that one's name.
    pub fn describe(&mut self, id: Id) -> (Option<i64>, String) {
        let device = self.enclosing(id, "DeviceUnit");
        let floor = device
            .map(|it| (it, "current_floor_num"))
            .or(self.enclosing(id, "Location").map(|it| (it, "floor_num")));
        let label = match (device, self.enclosing(id, "User")) {
            (Some(device), _) => self.get(device, "product_name"),
            (_, Some(user)) => self.get(user, "username"),
            _ => self.name(id),
        };
        let label = if label.text().is_empty() { self.class(id).name } else { label.text() }.to_owned();
        (floor.map(|(object, property)| self.get(object, property).int()), label)
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("GameWorld")
        .starts("users", |world, _| world.users("User"))
        .starts("locations", |world, _| world.locations("Location"))
        .method("get_loc_index", |world, this, arguments| {
            let index =
                world.get(this, "locations").items().iter().position(|floor| floor == arguments.at(0));
            index.map_or(-1, |index| index as i64)
        });
    behaviours
        .class("Location")
        .simulates("floor_num")
        .derived("display_name", |world, this| format!("Floor {}", world.get(this, "floor_num").int()))
        .starts("users", |world, this| {
            let users = world
                .made_children(this)
                .iter()
                .copied()
                .filter(|child| world.is_a(*child, "User"))
                .collect();
            world.live_array("User", users)
        });
    behaviours
        .class("User")
        .simulates("location")
        .derived("username", |world, this| {
            format!("user{}", world.tower.users.binary_search(&this).map_or(0, |index| index + 1))
        })
        .starts_as("location", ())
        .starts_as("user_profile_name", "Resident")
        .starts_as("daily_rate", DEFAULT_RATE);
    behaviours.class("LogicControllerUser").part("logic_controller", "LogicController");
}
