//! What every Godot object can do: reflection, metadata and signals.

use std::rc::Rc;

use crate::api::is_banned_member;
use crate::diagnosis::{self, Access};
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Callable, Found, Id, Variant, World};
use crate::{Code, Finding};

const CONNECT_ONE_SHOT: i64 = 4;
const INVALID_PARAMETER: i64 = 31;
const DERIVED_OF_COLOR: [&str; 7] = ["h", "s", "v", "r8", "g8", "b8", "a8"];

impl World {
    /// `object.get(name)`. Mods use it to test for a member, so a missing one is no finding.
    fn get_by_name(&mut self, id: Id, name: &str) -> Variant {
        match self.find(id, name.as_bytes()) {
            _ if is_banned_member(self.class(id), name.as_bytes()) => {
                self.fault(diagnosis::banned_member(name)).into()
            }
            Found::Value(value) | Found::Property(_, value) => value,
            Found::Nothing => Variant::Nil,
        }
    }

    fn report_unknown(&mut self, id: Id, name: &str, access: Access) {
        self.work += 20_000;
        diagnosis::unknown_member(self.game, self.class(id), name, access)
            .into_iter()
            .for_each(|it| self.report(it));
    }

    fn set_by_name(&mut self, id: Id, name: &str, value: Variant) {
        if !self.write_from_mod(id, name.as_bytes(), value) {
            self.report_unknown(id, name, Access::Write);
        }
    }

    fn method_by_name(&mut self, id: Id, name: &str) -> Option<Rc<Callable>> {
        if let Variant::Callable(method) = self.get_by_name(id, name) {
            return Some(method);
        }
        self.report_unknown(id, name, Access::Read);
        None
    }

    fn call_by_name(&mut self, id: Id, name: &str, arguments: &[Variant]) -> Option<Variant> {
        self.method_by_name(id, name).map(|method| self.invoke(&method, arguments, "call"))
    }

    fn get_indexed(&mut self, id: Id, path: &str) -> Option<Variant> {
        path.split(':').try_fold(id.into(), |value: Variant, step| match value.object() {
            Some(object) if !self.is_freed(object) => Some(self.get_by_name(object, step)),
            _ => value.part(step),
        })
    }

    fn set_indexed(&mut self, id: Id, path: &str, value: Variant) {
        let Some((head, last)) = path.rsplit_once(':') else { return self.set_by_name(id, path, value) };
        match self.get_indexed(id, head).unwrap_or_default() {
            Variant::Object(object) => self.set_by_name(object, last, value),
            Variant::Dictionary(dictionary) => dictionary.set(last.into(), value),
            whole if let Some(changed) = value.number().and_then(|number| whole.with_part(last, number)) => {
                self.set_indexed(id, head, changed);
            }
            Variant::Opaque(opaque)
                if opaque.parts.is_empty() || (opaque.ty == "Color" && DERIVED_OF_COLOR.contains(&last)) =>
            {
                _ = self.unmodelled(&format!("a part of a {}", opaque.ty), false.into())
            }
            Variant::Nil if head.contains('/') => {
                _ = self.unmodelled("a part of a theme's value", false.into())
            }
            _ => {
                let message = format!(
                    "`{}` leads to no number that can be set, so the game drops this write",
                    crate::text::excerpt(path, 80)
                );
                self.report(
                    Finding::new(Code::IGNORED_WRITE, message)
                        .help("write a path such as \"position:x\", and give a number"),
                );
            }
        }
    }
}

fn meta_path(arguments: Arguments) -> String {
    format!("metadata/{}", arguments.text(0))
}

fn is_connected(world: &mut World, this: Id, arguments: Arguments) -> bool {
    world
        .targets(this, arguments.text(0))
        .into_iter()
        .any(|target| Variant::Callable(target) == *arguments.at(1))
}

fn connect(world: &mut World, this: Id, arguments: Arguments) -> i64 {
    let (signal, class) = (arguments.text(0), world.class(this));
    let Variant::Callable(target) = arguments.value(1) else { return INVALID_PARAMETER };
    if is_connected(world, this, arguments) {
        return INVALID_PARAMETER;
    }
    let is_own = world.loose(this, &format!("signals/{signal}")).is_some();
    if !class.has_signal(signal) && !is_own && signal != "timeout" {
        world.report(diagnosis::misspelt_signal(class, signal).unwrap_or_else(|| {
            diagnosis::unmodelled(&format!(
                "the signal `{}` of {}",
                crate::text::excerpt(signal, 60),
                class.name
            ))
        }));
    }
    world.connect(this, arguments.value(0), target, arguments.at(2).int() & CONNECT_ONE_SHOT != 0);
    0
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Object")
        .method("get_class", |world, this, _| world.engine_class_name(this))
        .method("is_class", |world, this, arguments| {
            world.class(this).engine_class().is_a(arguments.text(0))
                || world.engine_class_name(this) == arguments.text(0)
        })
        .method("get_instance_id", |_, this, _| i64::from(this.number()))
        .method("to_string", |world, this, _| world.text_of(&this.into()))
        .method("tr", |_, _, arguments| arguments.value(0))
        .method("free", |world, this, _| world.free(this))
        .method("is_queued_for_deletion", |world, this, _| world.entity(this).queued)
        .method("get", |world, this, arguments| world.get_by_name(this, arguments.text(0)))
        .method("set", |world, this, arguments| {
            world.set_by_name(this, arguments.text(0), arguments.value(1))
        })
        .method("get_indexed", |world, this, arguments| world.get_indexed(this, arguments.text(0)))
        .method("set_indexed", |world, this, arguments| {
            world.set_indexed(this, arguments.text(0), arguments.value(1))
        })
        .method("has_method", |world, this, arguments| {
            world.class(this).member(arguments.text(0)).is_some_and(|member| member.signature().is_some())
        })
        .method("call", |world, this, arguments| {
            world.call_by_name(this, arguments.text(0), arguments.from(1))
        })
        .method("callv", |world, this, arguments| {
            world.call_by_name(this, arguments.text(0), &arguments.at(1).items())
        })
        .method("call_deferred", |world, this, arguments| {
            world.method_by_name(this, arguments.text(0)).map(|method| world.defer(method, arguments.from(1)))
        })
        .method("set_deferred", |world, this, arguments| {
            world.method_by_name(this, "set").map(|set| world.defer(set, arguments.0))
        })
        .method("set_meta", |world, this, arguments| {
            world.set_loose(this, &meta_path(arguments), arguments.value(1))
        })
        .method("remove_meta", |world, this, arguments| {
            world.set_loose(this, &meta_path(arguments), Variant::Nil)
        })
        .method("has_meta", |world, this, arguments| world.loose(this, &meta_path(arguments)).is_some())
        .method("get_meta", |world, this, arguments| {
            world.loose(this, &meta_path(arguments)).unwrap_or_else(|| arguments.value(1))
        })
        .method("add_user_signal", |world, this, arguments| {
            world.set_loose(this, &format!("signals/{}", arguments.text(0)), true.into())
        })
        .method("has_signal", |world, this, arguments| {
            let signal = arguments.text(0);
            match world.class(this).has_signal(signal)
                || world.loose(this, &format!("signals/{signal}")).is_some()
            {
                true => true.into(),
                false => world.unmodelled("the full list of signals", false.into()),
            }
        })
        .method("connect", connect)
        .method("is_connected", is_connected)
        .method("has_connections", |world, this, arguments| {
            !world.targets(this, arguments.text(0)).is_empty()
        })
        .method("disconnect", |world, this, arguments| {
            world.disconnect(this, arguments.text(0), arguments.at(1))
        })
        .method("emit_signal", |world, this, arguments| {
            world.emit(this, arguments.text(0), arguments.from(1));
            0
        });
    behaviours
        .class("RandomNumberGenerator")
        .method("randf", |world, _, _| world.random.unit())
        .method("randi", |world, _, _| world.random.below(u32::MAX as usize))
        .method("randf_range", |world, _, arguments| {
            let (from, to) = (arguments.at(0).float(), arguments.at(1).float());
            from + world.random.unit() * (to - from)
        })
        .method("randi_range", |world, _, arguments| {
            let (from, to) = (arguments.at(0).float(), arguments.at(1).float());
            (from.min(to) + (world.random.unit() * ((to - from).abs() + 1.0)).floor()) as i64
        });
}
