//! A Callable: a method that is already bound to its object, or a mod's own function.

use super::{Kind, describe_handle, is_untyped};
use crate::game::api::{Member, Type};
use crate::host::bridge::game_cost::Operation;
use crate::host::bridge::raw::Lua;
use crate::host::bridge::state::{Place, raise};
use crate::host::bridge::{Exit, Native, Reply, SandboxState, Stack, StubTarget};
use crate::world::{CallStyle, Callable, Id, Variant, World};
use crate::{Code, Error, Finding, Function, Value};

pub const NATIVES: &[(&str, Native)] =
    &[("__call", call), ("__tostring", describe_handle), ("create", create)];
pub const MOST_ARGUMENTS: usize = 8;

fn create(stack: &mut Stack, state: &SandboxState) -> Reply {
    if !matches!(stack.get(0), Lua::Function) {
        return stack.wrong_type(0, "function");
    }
    Ok(state.push_variant(stack, &state.to_callable(stack, 0)?, false))
}

fn call(stack: &mut Stack, state: &SandboxState) -> Reply {
    let wrapper = Kind::Callable.expect(stack, 0)?;
    let (Variant::Callable(callable), place) = state.handle(stack, wrapper)? else { return Ok(0) };
    if stack.len() > 1 + MOST_ARGUMENTS {
        return raise("GDCallable.__call Too many arguments");
    }
    state.bill(stack, Operation::Call);
    let arguments = state.to_variants(stack, 1..stack.len())?;
    let (result, untyped) = match &*callable {
        Callable::Method(id, method) if !state.shared.world.borrow().is_freed(*id) => {
            // The engine's methods return plain Nodes, whatever they find.
            (call_method(stack, state, *id, method, &arguments, place)?, !method.script)
        }
        Callable::Lua(owner, slot) => (
            state.shared.call_back(*owner, *slot, &arguments, "a Callable".into()).unwrap_or_default(),
            is_untyped(wrapper),
        ),
        other => (state.act(stack, place, |world| world.invoke(other, &arguments, "a Callable"))?, true),
    };
    Ok(state.push_variant(stack, &result, untyped))
}

/// Lua doesn't say whether a colon was used, so this infers it from the first argument and the source line.
fn style(
    state: &SandboxState,
    id: Id,
    method: &Member,
    arguments: &[Variant],
    place: Option<Place>,
) -> CallStyle {
    let passes_itself = arguments.first().and_then(Variant::object) == Some(id);
    let takes_objects = || {
        method
            .signature()
            .and_then(|it| it.parameters().next())
            .is_some_and(|first| matches!(first.ty, Type::Any | Type::Object(_)))
    };
    let spelled_with_dot = |place: Place| {
        state
            .file_at(place)
            .line(place.line)
            .is_some_and(|line| !line.replace(' ', "").contains(&format!(":{}", method.name)))
    };
    if passes_itself && !(takes_objects() && place.is_some_and(spelled_with_dot)) {
        CallStyle::Colon
    } else {
        CallStyle::Dot
    }
}

fn call_method(
    stack: &Stack,
    state: &SandboxState,
    id: Id,
    method: &'static Member,
    arguments: &[Variant],
    place: Option<Place>,
) -> Result<Variant, Exit> {
    let style = style(state, id, method, arguments, place);
    let stub = stub_for(state, id, method);
    let outcome = state.act(stack, place, |world| {
        world.work += 100;
        let Some(arguments) = world.check_arguments(method, arguments, style) else {
            return Ok(World::dropped_result(method));
        };
        world.record(id, method, &arguments);
        match stub {
            Some(stub) => Err((stub, world.export_all(&arguments))),
            None => Ok(world.perform(id, method, &arguments)),
        }
    })?;
    Ok(outcome.unwrap_or_else(|(stub, arguments)| run_stub(state, method, &stub, &arguments)))
}

fn stub_for(state: &SandboxState, id: Id, method: &Member) -> Option<Function> {
    let (stubs, class) = (state.shared.stubs.borrow(), state.shared.world.borrow().class(id));
    let applies = |target: StubTarget| match target {
        StubTarget::Object(object) => object == id,
        StubTarget::Class(name) => class.is_a(name),
    };
    stubs
        .iter()
        .rfind(|stub| stub.method == method.name && applies(stub.target))
        .map(|stub| stub.function.clone())
}

/// A stub that fails is the script's error, not the mod's.
fn run_stub(state: &SandboxState, method: &Member, stub: &Function, arguments: &[Value]) -> Variant {
    let returns = method.signature().map_or(Type::Void, |signature| signature.returns());
    let result = stub.call(arguments).and_then(|results| match results.first() {
        None | Some(Value::Nil) => Ok(Variant::empty(returns)),
        Some(_) if returns == Type::Void => Ok(Variant::Nil),
        Some(result) => state.shared.world.borrow_mut().import(result, returns),
    });
    result.unwrap_or_else(|error| {
        state.shared.report(match error {
            Error::Script(finding) => *finding,
            other => Finding::new(
                Code::LUA_ERROR,
                format!("the stub of `{}` gave a wrong result: {other}", method.name),
            ),
        });
        Variant::empty(returns)
    })
}
