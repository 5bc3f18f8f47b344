//! A game object: unknown members read as nil, and writes convert or are dropped.

use super::{Kind, is_untyped};
use crate::analysis::wording::{self, Access};
use crate::game::api::{Class, is_banned_member};
use crate::host::bridge::game_cost::Operation;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::state::Place;
use crate::host::bridge::state::raise;
use crate::host::bridge::{Exit, Native, Reply, SandboxState, Stack, Wrapper};
use crate::world::{Found, Id, Variant, World};
use crate::{Code, Finding};

pub const NATIVES: &[(&str, Native)] =
    &[("__index", index), ("__newindex", new_index), ("__tostring", to_string)];

const NO_LONGER_VALID: &str = "Attempt to index object that is no longer valid.";

#[inline]
fn alive(world: &World, wrapper: Wrapper) -> Option<Id> {
    world.id(wrapper.first).filter(|id| wrapper.second == world.epoch && !world.is_freed(*id))
}

fn freed(outcome: &str) -> Finding {
    Finding::new(Code::FREED_OBJECT, format!("this object has been freed, so {outcome}"))
        .help("keep its get_instance_id() and look it up with Mod.instance_from_id_(), which gives nil once it is gone")
}

pub fn receiver(stack: &Stack, state: &SandboxState, wrapper: Wrapper) -> Result<Id, Exit> {
    let id = alive(&state.shared.world.borrow(), wrapper);
    id.ok_or_else(|| state.explained_error(stack, freed("using it raises an error"), NO_LONGER_VALID))
}

pub fn as_argument(stack: &Stack, state: &SandboxState, wrapper: Wrapper) -> Result<Id, Exit> {
    let id = alive(&state.shared.world.borrow(), wrapper);
    id.ok_or_else(|| {
        state.fault(freed("the game faults with std::bad_cast and abandons the hook"), state.here(stack))
    })
}

#[inline]
fn reading(value: &Variant) -> Operation {
    if value.object().is_some() { Operation::ReadObject } else { Operation::Read }
}

fn index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let wrapper = Kind::Object.expect(stack, 0)?;
    // A stored int or object, the common case, has no effects to carry out.
    if let (Lua::String(name), world) = (stack.get(1), state.shared.world.borrow())
        && let Some(value) = world.stored_by_name(wrapper.first, wrapper.second, name)
        && let Variant::Int(_) | Variant::Object(_) = value
    {
        state.bridge_calls.set(state.bridge_calls.get() + 1);
        state.bill(stack, reading(value));
        match value.object() {
            Some(object) => state.push_object(stack, object.number(), world.epoch, false),
            None => stack.push_number(value.int() as f64),
        }
        return Ok(1);
    }
    look_up(stack, state, wrapper)
}

#[inline(never)]
fn look_up(stack: &Stack, state: &SandboxState, wrapper: Wrapper) -> Reply {
    let id = receiver(stack, state, wrapper)?;
    let class = state.shared.world.borrow().class(id);
    let Ok(name) = stack.text(1) else { return Ok(0) };
    if name == "is" && state.game().has_object_is() {
        stack.push_native(is, None);
        return Ok(1);
    }
    if is_banned_member(class, name.as_bytes()) {
        return Err(state.explained_error(
            stack,
            wording::banned_member(&name),
            &format!("Banned property accessed: {name}"),
        ));
    }
    let found = state.act(stack, None, |world| world.find(id, name.as_bytes()))?;
    state.bill(stack, if let Found::Property(_, value) = &found { reading(value) } else { Operation::Read });
    match found {
        Found::Property(field, Variant::Vector2(..))
            if state.game().bridge().converts_dictionaries_and_vectors =>
        {
            super::vector::push_proxy(stack, state, id, field);
            Ok(1)
        }
        Found::Property(_, value) | Found::Value(value) => Ok(state.push_variant(stack, &value, false)),
        Found::Nothing => {
            unknown(stack, state, class, &name, is_untyped(wrapper), Access::Read);
            Ok(0)
        }
    }
}

/// `object:is(name)`. It is the bridge's own function, so unlike a method it needs the colon.
fn is(stack: &mut Stack, state: &SandboxState) -> Reply {
    if !matches!(stack.get(0), Lua::Wrapper(_)) || stack.len() < 2 {
        let finding = Finding::new(
            Code::BAD_CALL,
            "`is` is called without its object or a class, which raises an error",
        )
        .help("use a colon, as in user:is(\"User\")");
        let message = match stack.get(0) {
            Lua::Wrapper(_) => "bad argument #1 to 'is' (string expected, got no value)".into(),
            other => format!("bad argument #1 to 'is' (GDObject expected, got {})", other.type_name()),
        };
        return Err(state.explained_error(stack, finding.about("is"), &message));
    }
    let (id, target) = (receiver(stack, state, Kind::Object.expect(stack, 0)?)?, state.to_variant(stack, 1)?);
    stack.push_bool(state.act(stack, None, |world| world.is_of_class(id, &target))?);
    Ok(1)
}

fn unknown(
    stack: &Stack,
    state: &SandboxState,
    class: &'static Class,
    name: &str,
    untyped: bool,
    access: Access,
) {
    let (place, game) = (state.naming(stack, name), state.game());
    state.meter.charge(200);
    let is_probe =
        |here: &Place| state.file_at(*here).syntax().is_ok_and(|it| it.accessors().is_probe(here.line));
    let probe = state.here(stack).filter(|here| {
        access == Access::Read && is_probe(here) && wording::differs_by_version(class.name, name)
    });
    // The mod is testing whether the member exists, so a pcall that catches this error hides no fault.
    state.note_gap(name.to_owned(), probe);
    state.judge_once(place, Code::UNKNOWN_MEMBER, name.as_bytes(), || {
        // Asking an event or a found node for another class's member is how a mod learns what it has.
        let family = if class.is_a("InputEvent") { Some("InputEvent") } else { untyped.then_some("Node") };
        if access == Access::Read && family.is_some_and(|family| game.subclass_has(family, name)) {
            return None;
        }
        let running = state.here(stack).map(|place| (state.file_at(place), place.line));
        let is_tested = running.as_ref().is_some_and(|(file, line)| file.expects_absence(*line, name));
        let tries_names =
            access == Access::Read && running.is_some_and(|(file, line)| file.tries_names(line, name));
        let access =
            if (is_tested || probe.is_some()) && access == Access::Read { Access::Probe } else { access };
        // The same line may serve several classes, which only reading the mod can rule out.
        let tells_classes_apart = access == Access::Probe
            && game.subclass_has("Object", name)
            && wording::part_with(game, class, name).is_none();
        Some(wording::unknown_member(game, class, name, access)?.note_if(tells_classes_apart || tries_names))
    });
}

fn new_index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let id = receiver(stack, state, Kind::Object.expect(stack, 0)?)?;
    let spelled;
    let name = match stack.get(1) {
        Lua::String(name) => name,
        Lua::Number(_) => {
            spelled = stack.text(1)?;
            spelled.as_bytes()
        }
        other => {
            return raise(format!(
                "GDObject.__newindex only supports string keys but got {}",
                other.type_name()
            ));
        }
    };
    if name == b"script" {
        return Err(banned_write(stack, state));
    }
    state.bill(stack, Operation::Write);
    let value = state.to_variant(stack, 2)?;
    if !state.act(stack, None, |world| world.write_from_mod(id, name, value))? {
        let class = state.shared.world.borrow().class(id);
        unknown(stack, state, class, &String::from_utf8_lossy(name), false, Access::Write);
    }
    Ok(0)
}

#[cold]
fn banned_write(stack: &Stack, state: &SandboxState) -> Exit {
    let finding = |outcome: &str| {
        let message = format!("the game bans setting `script`: {outcome}");
        Finding::new(Code::BANNED_ACCESS, message).help("a mod can't attach GDScript").about("script")
    };
    match state.game().has_object_is() {
        true => state.explained_error(
            stack,
            finding("that raises an error"),
            "Banned property assignment: script",
        ),
        false => state
            .fault(finding("it abandons the hook with \"Banned property set: script\""), state.here(stack)),
    }
}

fn to_string(stack: &mut Stack, state: &SandboxState) -> Reply {
    let resolve = if state.game().bridge().raises_on_freed_text { receiver } else { as_argument };
    let id = resolve(stack, state, Kind::Object.expect(stack, 0)?)?;
    let text = state.act(stack, None, |world| world.text_of(&id.into()))?;
    stack.push_bytes(format!("GDObject: '{text}'"));
    Ok(1)
}
