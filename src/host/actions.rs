//! What a player or the game itself does: spawns, calls, commands and clicks. Scripts and embedders share these.

use super::{Host, HostInner};
use crate::base::error::refuse;
use crate::base::text::choices;
use crate::game::api::{Class, Hook, Member, Type};
use crate::game::content::Profile;
use crate::world::{Id, Variant, World};
use crate::{Object, Result, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spawn {
    User,
    Device,
    Location,
    Merchant,
}

impl Spawn {
    pub fn class(self, world: &World) -> &'static Class {
        match self {
            Self::User => world.user_class(),
            Self::Device => world.game.class_or_unlisted("DeviceUnit"),
            Self::Location => world.game.class_or_unlisted("Location"),
            Self::Merchant => world.game.class_or_unlisted("DeviceMerchant"),
        }
    }
}

impl HostInner {
    /// Runs the queued hooks and callbacks, and then, unless a mod's call is under way, the deferred work.
    #[inline]
    pub fn finish(&self) {
        self.shared.run_effects();
        if self.shared.mod_calls.get() == 0 {
            // A mod's budget ends a chain of deferred calls. This bound ends one that no mod is charged for.
            let mut rounds = 0..1_000_000;
            while self.shared.world.borrow().has_deferred_work() && rounds.next().is_some() {
                self.shared.world.borrow_mut().end_frame();
                self.shared.run_effects();
            }
            self.shared.end_step();
        }
    }

    #[inline]
    fn world_with_room(&self) -> Result<std::cell::RefMut<'_, World>> {
        self.shared.ensure_uninterrupted()?;
        match self.shared.world.borrow_mut() {
            world if world.is_full() => {
                refuse!("the world has reached its limit of {} objects", World::MOST_OBJECTS)
            }
            world => Ok(world),
        }
    }

    #[inline]
    pub fn ensure_world(&self) -> Result<()> {
        if self.shared.world.borrow().roots.is_in_menu {
            refuse!("the game is in its menu; game.new_world() starts a world");
        }
        Ok(())
    }

    /// Runs `action` on the world, then the hooks and callbacks that it has queued.
    pub fn step<R>(&self, action: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
        let mut world = self.world_with_room()?;
        world.work = 0;
        let result = action(&mut world);
        self.shared.pending_cost.set(self.shared.pending_cost.get() + 200 + world.work);
        drop(world);
        self.finish();
        result
    }

    pub fn spawn(&self, kind: Spawn, floor: i64, properties: &[(&'static Member, Value)]) -> Result<Object> {
        self.ensure_world()?;
        let mut world = self.world_with_room()?;
        let (mut location, built) = world.floor(floor);
        if built && kind != Spawn::Location {
            drop(world);
            self.shared.fire(Hook::LOCATION_SPAWNED, &location.into());
            world = self.shared.world.borrow_mut();
            // Look the floor up again, because the hook may have freed it.
            location = world.floor(floor).0;
        }
        let (id, hook) = match kind {
            Spawn::User => (world.add_user(location), Hook::USER_SPAWNED),
            Spawn::Device => (world.add_device(floor), Hook::DEVICE_SPAWNED),
            Spawn::Location => (location, Hook::LOCATION_SPAWNED),
            Spawn::Merchant => (world.add_merchant(), Hook::MERCHANT_SPAWNED),
        };
        if let Err(error) =
            properties.iter().try_for_each(|(field, value)| world.write_from_script(id, field, value))
        {
            if kind != Spawn::Location || built {
                world.discard(id);
            }
            return Err(error);
        }
        let object = world.handle(id);
        let is_watched = world.has_listeners() && (kind != Spawn::Location || built);
        if is_watched {
            world.announce_entry(id);
        }
        drop(world);
        if is_watched {
            self.shared.run_effects();
        }
        self.shared.fire(hook, &id.into());
        self.finish();
        Ok(object)
    }

    /// Fires a save hook with a Dictionary, and gives that back as the mods left it.
    pub fn exchange_save(&self, hook: &'static Hook, data: &Value) -> Result<Value> {
        self.ensure_world()?;
        let data = self.step(|world| world.import(data, Type::Dictionary))?;
        self.shared.fire(hook, &data);
        self.step(|world| world.export_whole(&data))
    }
}

pub fn live(world: &World, object: Object) -> Result<Id> {
    world.live(object.id, object.epoch)
}

fn import_all(world: &mut World, values: &[Value]) -> Result<Vec<Variant>> {
    values.iter().map(|value| world.import(value, Type::Any)).collect()
}

/// Each of these returns [`Error::Request`](crate::Error::Request) for an unknown name, a value of the wrong type,
/// or an object that is freed or from before a restart.
#[allow(clippy::missing_errors_doc, reason = "said once, above")]
impl Host {
    fn spawn(&self, kind: Spawn, floor: i64, properties: &[(&str, Value)]) -> Result<Object> {
        let class = kind.class(&self.inner.shared.world.borrow());
        let fields: Result<Vec<_>> =
            properties.iter().map(|(name, value)| Ok((class.expect_field(name)?, value.clone()))).collect();
        self.inner.spawn(kind, floor, &fields?)
    }

    /// Moves a user in and fires `on_user_spawned`. The floor is built first if need be.
    pub fn spawn_user(&self, floor: i64, properties: &[(&str, Value)]) -> Result<Object> {
        self.spawn(Spawn::User, floor, properties)
    }

    /// As [`spawn_user`](Self::spawn_user), for one of the game's kinds of user with another rate.
    pub(crate) fn spawn_resident(&self, floor: i64, profile: &Profile, daily_rate: i64) -> Result<Object> {
        let (mut properties, class) =
            self.with_world(|world| (world.profile_properties(profile), world.user_class()));
        properties.push((class.expect_field("daily_rate")?, daily_rate.into()));
        self.inner.spawn(Spawn::User, floor, &properties)
    }

    /// Places a device and fires `on_device_spawned`. A map sets a child's properties, and `false` leaves it out.
    pub fn spawn_device(&self, floor: i64, properties: &[(&str, Value)]) -> Result<Object> {
        self.spawn(Spawn::Device, floor, properties)
    }

    /// Builds a floor, unless it stands already, and fires `on_location_spawned`.
    pub fn spawn_location(&self, floor: i64, properties: &[(&str, Value)]) -> Result<Object> {
        self.spawn(Spawn::Location, floor, properties)
    }

    /// Makes an object of any class. No hook fires.
    pub fn create(&self, class: &str, properties: &[(&str, Value)]) -> Result<Object> {
        self.inner.step(|world| {
            let class = world.expect_class(class)?;
            let id = world.create_of(class);
            properties.iter().try_for_each(|(name, value)| {
                world.write_from_script(id, class.expect_field(name)?, value)
            })?;
            Ok(world.handle(id))
        })
    }

    /// The `GameWorld`.
    pub fn world(&self) -> Object {
        let world = self.inner.shared.world.borrow();
        world.handle(world.roots.game_world.unwrap_or(world.roots.root))
    }

    /// The first node in the tree of that class or name. One of Godot's own control classes, such as `Label`, finds
    /// only a control that a mod or a script has made.
    pub fn find(&self, class_or_name: &str) -> Option<Object> {
        let search = |world: &mut World| {
            let matches = |world: &mut World, node| {
                world.is_found_as(node, class_or_name)
                    || world.name(node).text() == class_or_name
                    || world.is_a(node, "User") && world.get(node, "username").text() == class_or_name
            };
            Ok(world.search(world.roots.root, matches).map(|node| world.handle(node)))
        };
        self.inner.step(search).ok().flatten()
    }

    /// Reads a property.
    pub fn get(&self, object: Object, property: &str) -> Result<Value> {
        let world = &mut *self.inner.shared.world.borrow_mut();
        let id = live(world, object)?;
        world.inspect(id, property)
    }

    /// Writes a property.
    pub fn set(&self, object: Object, property: &str, value: impl Into<Value>) -> Result<()> {
        let value = value.into();
        self.inner.step(|world| {
            let id = live(world, object)?;
            world.write_from_script(id, world.class(id).expect_field(property)?, &value)
        })
    }

    /// Calls a method.
    pub fn call(&self, object: Object, method: &str, arguments: &[Value]) -> Result<Value> {
        self.inner.step(|world| {
            let result = world.call_strictly(live(world, object)?, method, arguments)?;
            world.export_whole(&result)
        })
    }

    /// Fires one of an object's signals.
    pub fn emit(&self, object: Object, signal: &str, arguments: &[Value]) -> Result<()> {
        self.inner.step(|world| {
            let arguments = import_all(world, arguments)?;
            live(world, object).map(|id| world.emit(id, signal, &arguments))
        })
    }

    /// Frees a node and all below it.
    pub fn free(&self, object: Object) -> Result<()> {
        self.inner.step(|world| live(world, object).map(|id| world.free(id)))
    }

    /// Runs a console command that a mod has registered.
    pub fn command(&self, name: &str, arguments: &[Value]) -> Result<()> {
        self.note_used(name);
        self.inner.step(|world| {
            let commands = &world.screen.commands;
            let Some((_, target)) = commands.iter().rfind(|(known, _)| known.text() == name).cloned() else {
                refuse!(
                    "no console command `{name}` is registered; {}",
                    choices(name, commands.iter().map(|(known, _)| known.text()))
                );
            };
            let arguments = import_all(world, arguments)?;
            world.invoke(&target, &arguments, &format!("command {name}"));
            Ok(())
        })
    }

    /// Clicks the newest button in the tree that has that text.
    pub fn click(&self, text: &str) -> Result<()> {
        self.note_used(text);
        self.inner.step(|world| {
            let buttons = world.buttons();
            match buttons.iter().filter(|(_, known)| known == text).map(|(button, _)| *button).max() {
                Some(button) => {
                    world.click(button);
                    Ok(())
                }
                None => refuse!(
                    "no button says `{text}`; {}",
                    choices(text, buttons.iter().map(|(_, known)| known.as_str()))
                ),
            }
        })
    }
}
