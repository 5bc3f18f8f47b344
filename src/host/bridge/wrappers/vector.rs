//! A Vector2, and the live proxy that a Vector2 property reads as. Only the newest bridge has them.

use super::array::push_method;
use super::{Kind, object};
use crate::base::text::number;
use crate::game::api::Member;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::{Exit, Native, Reply, SandboxState, Stack, Wrapper};
use crate::world::{Id, Variant};
use crate::{Code, Finding};

pub const NATIVES: &[(&str, Native)] = &[
    ("__index", index),
    ("__newindex", new_index),
    ("__tostring", to_string),
    ("clone", clone),
    ("create", create),
];

pub fn push_proxy(stack: &Stack, state: &SandboxState, id: Id, field: &'static Member) {
    let proxied = &mut state.handles.borrow_mut().proxied;
    let index = proxied.iter().position(|known| std::ptr::eq(*known, field)).unwrap_or_else(|| {
        proxied.push(field);
        proxied.len() - 1
    });
    stack
        .push_wrapper(Kind::Proxy.wrap(id.number(), index as u32, false), state.metatables.of(Kind::Proxy).0);
}

/// The object and the property that a proxy stands for; `None` for a plain Vector2.
fn target(
    stack: &Stack,
    state: &SandboxState,
    wrapper: Wrapper,
) -> Result<Option<(Id, &'static Member)>, Exit> {
    if Kind::of(wrapper) != Some(Kind::Proxy) {
        return Ok(None);
    }
    let epoch = state.shared.world.borrow().epoch;
    let id = object::receiver(stack, state, Kind::Object.wrap(wrapper.first, epoch, false))?;
    Ok(Some((id, state.handles.borrow().proxied[wrapper.second as usize])))
}

pub fn current(stack: &Stack, state: &SandboxState, wrapper: Wrapper) -> Result<Variant, Exit> {
    match target(stack, state, wrapper)? {
        Some((id, field)) => state.act(stack, None, |world| world.read(id, field)),
        None => Ok(Variant::Vector2(f32::from_bits(wrapper.first), f32::from_bits(wrapper.second))),
    }
}

fn this(stack: &Stack) -> Result<Wrapper, Exit> {
    Kind::Proxy.expect(stack, 0).or_else(|_| Kind::Vector2.expect(stack, 0))
}

/// The bridge ignores its arguments.
fn create(stack: &mut Stack, state: &SandboxState) -> Reply {
    if (0..stack.len()).any(|slot| stack.as_number(slot).is_some_and(|number| number != 0.0)) {
        let finding = Finding::new(Code::BAD_CALL, "Vector2.create ignores its arguments and gives (0, 0)");
        state.report(finding.help("set .x and .y afterwards").about("create"), state.here(stack));
    }
    state.push_vector(stack, 0.0, 0.0);
    Ok(1)
}

fn clone(stack: &mut Stack, state: &SandboxState) -> Reply {
    Ok(state.push_variant(stack, &current(stack, state, this(stack)?)?, false))
}

fn index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let vector = current(stack, state, this(stack)?)?;
    match stack.get(1) {
        Lua::String(name @ (b"x" | b"y")) => Ok(state.push_variant(
            stack,
            &vector.part(&String::from_utf8_lossy(name)).unwrap_or_default(),
            false,
        )),
        _ => push_method(stack, state, Kind::Vector2),
    }
}

fn new_index(stack: &mut Stack, state: &SandboxState) -> Reply {
    let (wrapper, name, value) = (this(stack)?, stack.text(1)?, stack.number(2)?);
    let lost = |message: String, help: &str| {
        state.report(Finding::new(Code::IGNORED_WRITE, message).help(help).about(&name), state.here(stack))
    };
    let Some(changed @ Variant::Vector2(x, y)) =
        current(stack, state, wrapper)?.with_part(&name, value.trunc())
    else {
        lost(
            format!("a Vector2 has no `{}`, so the write is dropped", crate::base::text::excerpt(&name, 60)),
            "its parts are x and y",
        );
        return Ok(0);
    };
    if value.fract() != 0.0 {
        lost(
            format!("the bridge drops the fraction of {} when it sets `{name}`", number(value)),
            "set_indexed(\"position:x\", value) on the object keeps it",
        );
    }
    match target(stack, state, wrapper)? {
        Some((id, field)) => state.act(stack, None, |world| world.set_field(id, field, changed))?,
        None => stack.replace_wrapper(0, Kind::Vector2.wrap(x.to_bits(), y.to_bits(), false)),
    }
    Ok(0)
}

fn to_string(stack: &mut Stack, state: &SandboxState) -> Reply {
    let wrapper = this(stack)?;
    let vector = current(stack, state, wrapper)?;
    let [x, y] = ["x", "y"].map(|name| number(vector.part(name).unwrap_or_default().float()));
    stack.push_bytes(match target(stack, state, wrapper)? {
        Some((id, field)) => state.act(stack, None, |world| {
            format!(
                "GDPropertyProxy: '{}'['{}']: {}",
                world.text_of(&id.into()),
                field.name,
                world.text_of(&vector)
            )
        })?,
        None => format!("GDVector2({x}, {y})"),
    });
    Ok(1)
}
