//! Game objects as a script sees them, and the driver calls that run millions of times.

use smallvec::SmallVec;

use super::host_of;
use crate::base::error::refuse;
use crate::game::api::Member;
use crate::game::content::{Product, Profile};
use crate::host::Spawn;
use crate::host::bridge::{Exit, Kind, Lua, Native, Reply, SandboxState, Stack, plain, raise};
use crate::world::{Variant, World};
use crate::{Context, Object, Value};

const OBJECT: &[(&str, Native)] =
    &[("__index", index), ("__newindex", new_index), ("__eq", equals), ("__tostring", to_string)];

const GAME: &[(&str, Native)] = &[
    ("spawn_user", |stack, state| spawn(stack, state, Spawn::User)),
    ("spawn_device", |stack, state| spawn(stack, state, Spawn::Device)),
    ("spawn_location", |stack, state| spawn(stack, state, Spawn::Location)),
    ("spawn_merchant", |stack, state| spawn(stack, state, Spawn::Merchant)),
];

pub fn install(stack: &mut Stack, state: &SandboxState) {
    state.metatables.install(stack, Kind::Object, OBJECT);
    let game = stack.push_field(stack.push_globals(), "game");
    stack.set_natives(game, GAME);
    stack.set_natives(stack.push_table(1), &[("__index", game_field)]);
    stack.set_metatable(game);
}

/// `game.world`, which a restart replaces, and the extensions' calls, made on first use.
fn game_field(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (host, name, sandbox) = (host_of(state)?, stack.text(1)?, state.sandbox());
    if name == "world" {
        plain::push(stack, state, &host.world().into());
        return Ok(1);
    }
    let extension = host.inner.extension(&format!("towerhost.{name}"));
    let calls =
        extension.map(|extension| extension.driver(sandbox.lua(), &Context::new(&host.inner, &sandbox)));
    let Some(calls) = calls.transpose().map_err(crate::Error::from)?.flatten() else {
        let known = plain::read(stack, state, 0)?;
        let names =
            known.entries().unwrap_or_default().iter().filter_map(|(name, _)| name.as_str()).chain(["world"]);
        return raise(format!("game has no `{name}`; {}", crate::base::text::choices(&name, names)));
    };
    stack.push_mlua(sandbox.lua(), mlua::Value::Table(calls)).map_err(crate::Error::from)?;
    stack.push_copy(stack.top());
    stack.set_field(0, &name);
    Ok(1)
}

fn spawn(stack: &mut Stack, state: &SandboxState, kind: Spawn) -> Reply {
    let class = kind.class(&state.shared.world.borrow());
    let (mut floor, mut properties) = (0, SmallVec::<[(&'static Member, Value); 2]>::new());
    let mut real = Vec::new();
    match stack.get(0) {
        Lua::Nil => {}
        Lua::Table if stack.len() == 1 => stack.each_pair(0, |stack, key| {
            let value = match stack.get(key + 1) {
                Lua::Number(number) => Value::number(number),
                _ => plain::read(stack, state, key + 1)?,
            };
            let Lua::String(name) = stack.get(key) else {
                return raise("give properties by name, as in {floor = 5}");
            };
            if name == b"floor" || (kind == Spawn::Location && name == b"floor_num") {
                floor = value
                    .as_i64()
                    .ok_or_else(|| Exit::Error(format!("a floor is a whole number, not {value}").into()))?;
            } else if let (Spawn::User, b"profile") | (Spawn::Device, b"product") = (kind, name) {
                real = real_properties(&state.shared.world.borrow(), kind, &value)?;
            } else {
                let field = class
                    .member(name)
                    .filter(|member| member.field_type().is_some())
                    .map_or_else(|| class.expect_field(&String::from_utf8_lossy(name)), Ok)?;
                properties.push((field, value));
            }
            Ok(())
        })?,
        Lua::Table if matches!(stack.get(1), Lua::Table) => {
            return raise(
                "a spawn takes one table; call it with a dot and no colon, as in game.spawn_user{floor = 5}",
            );
        }
        _ => return raise("a spawn takes one table, as in game.spawn_user{floor = 5}"),
    }
    // Sort, because child objects are numbered in this order and that of `pairs` differs between systems.
    properties.sort_unstable_by_key(|(field, _)| field.name);
    if !real.is_empty() {
        state.meter.charge(500);
        properties.insert_many(0, real);
    }
    state.meter.charge(50);
    let spawned = host_of(state)?.inner.spawn(kind, floor, &properties)?;
    state.push_object(stack, spawned.id, spawned.epoch, false);
    Ok(1)
}

/// What a user of that profile, or a device of that product, starts with.
fn real_properties(world: &World, kind: Spawn, name: &Value) -> crate::Result<Vec<(&'static Member, Value)>> {
    Ok(match (kind, name.as_str()) {
        (Spawn::User, Some(name)) => world.profile_properties(Profile::named(name)?),
        (_, Some(name)) => world.product_properties(Product::named(name)?),
        (Spawn::User, None) => refuse!("a profile is a name, such as \"Blogger Hub\""),
        (_, None) => refuse!("a product is a name, such as \"Blade5\""),
    })
}

fn object(stack: &Stack, state: &SandboxState, slot: usize) -> Result<Object, Exit> {
    let (wrapper, world) = (Kind::Object.expect(stack, slot)?, state.shared.world.borrow());
    Ok(world.handle(world.live(wrapper.first, wrapper.second)?))
}

fn index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let wrapper = Kind::Object.expect(stack, 0)?;
    let mut world = state.shared.world.borrow_mut();
    if let Lua::String(name) = stack.get(1)
        && let Some(Variant::Int(number)) = world.stored_by_name(wrapper.first, wrapper.second, name)
    {
        stack.push_number(*number as f64);
        return Ok(1);
    }
    let id = world.live(wrapper.first, wrapper.second)?;
    let name = stack.text(1)?;
    if world.class(id).expect_member(&name)?.signature().is_some() {
        let bound = stack.push_table(2);
        for (slot, key) in ["object", "name"].into_iter().enumerate() {
            stack.push_copy(slot);
            stack.set_field(bound, key);
        }
        stack.push_native(call_method, Some(bound));
        return Ok(1);
    }
    let value = world.inspect(id, &name)?;
    drop(world);
    plain::push(stack, state, &value);
    Ok(1)
}

/// A script may call with a dot or a colon.
fn call_method(stack: &mut Stack, state: &SandboxState) -> Reply {
    let arguments = plain::read_from(stack, state, 0)?;
    let bound = stack.push_bound();
    let (this, name) = (
        object(stack, state, stack.push_field(bound, "object"))?,
        stack.text(stack.push_field(bound, "name"))?,
    );
    let host = host_of(state)?;
    let result = match arguments.split_first() {
        Some((first, rest)) if first.as_object() == Some(this) => {
            host.call(this, &name, rest).or_else(|error| host.call(this, &name, &arguments).or(Err(error)))
        }
        _ => host.call(this, &name, &arguments),
    };
    state.meter.charge(state.shared.pending_cost.take());
    plain::push(stack, state, &result?);
    Ok(1)
}

fn new_index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (this, name, value) = (object(stack, state, 0)?, stack.text(1)?, plain::read(stack, state, 2)?);
    const MOST_REMEMBERED: usize = 1_000;
    let host = host_of(state)?;
    host.set(this, &name, value)?;
    if host.inner.set_by_scripts.borrow().len() < MOST_REMEMBERED
        && !host.is_quiet()
        && let Ok(value) = host.get(this, &name)
    {
        host.inner.set_by_scripts.borrow_mut().insert((this.id, name), value);
    }
    state.meter.charge(state.shared.pending_cost.take() / 4);
    Ok(0)
}

fn equals(stack: &mut Stack, _: &SandboxState) -> Reply {
    stack.push_bool(Kind::Object.expect(stack, 0)? == Kind::Object.expect(stack, 1)?);
    Ok(1)
}

fn to_string(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (wrapper, world) = (Kind::Object.expect(stack, 0)?, state.shared.world.borrow());
    stack.push_bytes(
        world
            .known(wrapper.first, wrapper.second)
            .map_or("an object of an earlier world".into(), |id| world.handle(id).to_string()),
    );
    Ok(1)
}
