//! What every Godot object can do: reach its members by name, and keep metadata.

use std::rc::Rc;

use crate::analysis::wording::{self, Access};
use crate::game::api::is_banned_member;
use crate::world::behaviours::{Arguments, Behaviours};
use crate::world::{Callable, Found, Id, Variant, World};
use crate::{Code, Finding};

const METADATA: &str = "metadata/";
const DERIVED_OF_COLOR: [&str; 7] = ["h", "s", "v", "r8", "g8", "b8", "a8"];

impl World {
    /// `object.get(name)`. Mods use it to test for a member, so a missing one is no finding.
    fn get_by_name(&mut self, id: Id, name: &str) -> Variant {
        match self.find(id, name.as_bytes()) {
            _ if is_banned_member(self.class(id), name.as_bytes()) => {
                self.fault(wording::banned_member(name)).into()
            }
            Found::Value(value) | Found::Property(_, value) => value,
            Found::Nothing => Variant::Nil,
        }
    }

    fn report_unknown(&mut self, id: Id, name: &str, access: Access) {
        self.work += 20_000;
        wording::unknown_member(self.game, self.class(id), name, access)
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
        path.trim_start_matches(':').split(':').try_fold(id.into(), |value: Variant, step| {
            match value.object() {
                Some(object) if !self.is_freed(object) => Some(self.get_by_name(object, step)),
                _ => value.part(step),
            }
        })
    }

    fn set_indexed(&mut self, id: Id, path: &str, value: Variant) {
        let path = path.trim_start_matches(':');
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
                    crate::base::text::excerpt(path, 80)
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
    format!("{METADATA}{}", arguments.text(0))
}

fn set_meta(world: &mut World, this: Id, arguments: Arguments) {
    let name = arguments.text(0);
    let is_word = name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_word || !name.starts_with(|first: char| !first.is_ascii_digit()) {
        let help = "use only letters, digits and _, and don't start with a digit";
        return world.refuse_call("set_meta", "the name isn't an identifier", help);
    }
    world.set_loose(this, &meta_path(arguments), arguments.value(1));
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours
        .class("Object")
        .method("get_class", |world, this, _| world.engine_class_name(this))
        .method("is_class", |world, this, arguments| {
            world.class(this).engine_class().is_a(arguments.text(0))
                || world.engine_class_name(this) == arguments.text(0)
        })
        .method("get_instance_id", |world, this, _| world.instance_id(this))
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
        .method("set_meta", set_meta)
        .method("remove_meta", |world, this, arguments| {
            world.set_loose(this, &meta_path(arguments), Variant::Nil)
        })
        .method("has_meta", |world, this, arguments| world.loose(this, &meta_path(arguments)).is_some())
        .method("get_meta", |world, this, arguments| {
            world.loose(this, &meta_path(arguments)).unwrap_or_else(|| arguments.value(1))
        })
        .method("get_meta_list", |world, this, _| {
            Variant::array(Some("StringName"), world.loose_names(this, METADATA))
        });
}
