//! Asking an object what members it has.

use crate::game::api::{Member, Type};
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Id, Variant, World};

/// Godot's `PROPERTY_USAGE_` flags.
const USAGE_DEFAULT: i64 = 6;
const USAGE_SCRIPT_VARIABLE: i64 = 4096;
const METHOD_FLAG_NORMAL: i64 = 1;

/// Godot's `Variant.Type`. A StringName and a NodePath count as a String, as they do in the typings.
fn type_number(ty: Type) -> i64 {
    match ty {
        Type::Void | Type::Any => 0,
        Type::Bool => 1,
        Type::Int => 2,
        Type::Float => 3,
        Type::String => 4,
        Type::Vector2 => 5,
        Type::Object(_) => 24,
        Type::Callable => 25,
        Type::Dictionary => 27,
        Type::Array(_) => 28,
        Type::Opaque(name) => Type::variant_number(name).map_or(0, i64::from),
    }
}

fn describe(name: &str, ty: Type, usage: i64) -> Variant {
    let class = if let Type::Object(class) = ty { class } else { "" };
    Variant::record([
        ("name", name.into()),
        ("class_name", class.into()),
        ("type", type_number(ty).into()),
        ("hint", 0.into()),
        ("hint_string", "".into()),
        ("usage", usage.into()),
    ])
}

fn describe_property(member: &Member) -> Option<Variant> {
    let usage = if member.script { USAGE_SCRIPT_VARIABLE } else { USAGE_DEFAULT };
    Some(describe(member.name, member.field_type()?, usage))
}

fn describe_method(member: &Member) -> Option<Variant> {
    let signature = member.signature()?;
    let parameters = signature.parameters().map(|it| describe(it.name, it.ty, USAGE_DEFAULT));
    Some(Variant::record([
        ("name", member.name.into()),
        ("args", Variant::array(Some("Dictionary"), parameters)),
        ("flags", METHOD_FLAG_NORMAL.into()),
        ("return", describe("", signature.returns(), USAGE_DEFAULT)),
    ]))
}

/// The members that `describe` takes, those of the bases first, and by name within a class.
fn list(world: &mut World, this: Id, describe: fn(&Member) -> Option<Variant>) -> Variant {
    let class = world.class(this);
    if !class.current {
        world.note_unmodelled(&format!("the full list of {}'s members", class.name));
    }
    let mut members: Vec<&Member> = class.members().collect();
    members.sort_by_cached_key(|member| {
        (std::cmp::Reverse(class.lineage().position(|it| it.name == member.owner)), member.name)
    });
    world.work += members.len() * 200;
    Variant::array(Some("Dictionary"), members.into_iter().filter_map(describe))
}

fn has_method(world: &mut World, this: Id, arguments: Arguments) -> Variant {
    let class = world.class(this);
    match class.member(arguments.text(0)) {
        None if !class.current => {
            world.unmodelled(&format!("the full list of {}'s members", class.name), false.into())
        }
        member => member.is_some_and(|member| member.signature().is_some()).into(),
    }
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Object")
        .method("has_method", has_method)
        .method("get_property_list", |world, this, _| list(world, this, describe_property))
        .method("get_method_list", |world, this, _| list(world, this, describe_method));
}
