//! Reading and writing properties.

use super::behaviours::{BEHAVIOURS, Property, Writer};
use super::{Callable, Effect, Id, Variant, World};
use crate::analysis::wording;
use crate::game::api::{Kind, Member, Start, Type};

/// What a name means on an object.
pub enum Found {
    Value(Variant),
    /// A stored or declared property, which a bridge may hand over as a live proxy.
    Property(&'static Member, Variant),
    Nothing,
}

impl World {
    /// A declared property by name; nil if this game version lacks it.
    pub fn get(&mut self, id: Id, name: &str) -> Variant {
        let Some((field, behaviour)) = self.fields.field(self.class(id), name) else { return Variant::Nil };
        self.stored(id, field).cloned().unwrap_or_else(|| self.read_unset(id, field, behaviour))
    }

    #[inline]
    fn property_named(&mut self, id: Id, name: &str) -> Option<&'static Member> {
        self.fields.field(self.class(id), name).map(|(field, _)| field)
    }

    pub fn stored(&self, id: Id, field: &'static Member) -> Option<&Variant> {
        self.entity(id)
            .properties
            .iter()
            .find(|(known, _)| std::ptr::eq(*known, field))
            .map(|(_, value)| value)
    }

    /// A stored property of the object behind a handle; a freed object has none. Few are stored, so comparing their
    /// names is quicker than looking the name up in the class.
    #[inline(always)]
    pub fn stored_by_name(&self, number: u32, epoch: u32, name: &[u8]) -> Option<&Variant> {
        let entity = self.entities.get(number).filter(|entity| epoch == self.epoch && !entity.freed)?;
        entity.properties.iter().find(|(field, _)| field.name.as_bytes() == name).map(|(_, value)| value)
    }

    /// A property by name, if it is stored. Unlike [`get`](Self::get), it makes no default and no note.
    pub(super) fn get_stored(&self, id: Id, name: &str) -> Option<&Variant> {
        self.stored_by_name(id.number(), self.epoch, name.as_bytes())
    }

    pub fn read(&mut self, id: Id, field: &'static Member) -> Variant {
        match self.stored(id, field) {
            Some(value) => value.clone(),
            None => self.read_unset(id, field, BEHAVIOURS.property(field)),
        }
    }

    fn read_unset(&mut self, id: Id, field: &'static Member, behaviour: Option<&Property>) -> Variant {
        let ty = field.field_type().unwrap_or(Type::Void);
        let first = match (behaviour, ty) {
            (Some(Property::Derived(read)), _) => return read(self, id),
            (Some(Property::Starts(first)), _) => self.making_parts(id, field.name, |world| first(world, id)),
            (None, _)
                if !field.script
                    && let Some(start) = self.class(id).start_of(field) =>
            {
                return match start {
                    Start::Value(text) => self.parse(text, ty),
                    Start::Unknown => self.unmodelled(&path(field), Variant::empty(ty)),
                };
            }
            (None, Type::Object(class)) if field.script => {
                self.making_parts(id, field.name, |world| world.placeholder(id, field, class))
            }
            (None, Type::Any) if field.script => return self.unmodelled(&path(field), Variant::Nil),
            (None, Type::Array(_) | Type::Dictionary) => Variant::empty(ty),

            (None, _) => return Variant::empty(ty),
        };
        self.init_field(id, field, first.clone());
        first
    }

    /// A stand-in for an object property that isn't simulated: an ancestor of that class, or else a blank object.
    fn placeholder(&mut self, id: Id, field: &'static Member, class: &str) -> Variant {
        // A link to the object's own class stays nil. Blanks would never end a mod's `while it.next do` loop.
        if self.is_a(id, class) {
            return Variant::Nil;
        }
        let is_specific = self.game.class(class).is_some_and(|class| class.script);
        if let Some(enclosing) = self.enclosing(id, class).filter(|_| is_specific) {
            return enclosing.into();
        }
        let blank = self.create(class);
        if self.is_a(id, "Node") && self.is_a(blank, "Node") && !self.game.is_unlisted(self.class(blank)) {
            self.attach(id, blank);
        }
        self.unmodelled(&path(field), blank.into())
    }

    /// A container is stored at its first read, so it counts as unwritten while it is empty.
    fn is_unwritten(&self, id: Id, field: &'static Member) -> bool {
        self.stored(id, field).is_none_or(|value| match value {
            Variant::Array(array) => array.items().is_empty(),
            Variant::Dictionary(dictionary) => dictionary.len() == 0,
            _ => false,
        })
    }

    /// Takes back a write, so that the property is worked out again.
    pub(in crate::world) fn forget(&mut self, id: Id, name: &str) {
        self.entity_mut(id).properties.retain(|(field, _)| field.name != name);
    }

    /// Any member, as Godot's `get` finds it.
    pub fn find(&mut self, id: Id, name: &[u8]) -> Found {
        let class = self.class(id);
        let Some(member) = class.member(name) else {
            let name = String::from_utf8_lossy(name);
            return match self.loose(id, &name) {
                Some(value) => Found::Value(value),
                None if class.current
                    || (!self.game.is_unlisted(class) && wording::slip_of(class, &name).is_some()) =>
                {
                    Found::Nothing
                }
                None => self.find_unknown(id, name.into_owned()),
            };
        };
        Found::Value(match member.kind {
            Kind::Field(ty) => {
                // An object or an untyped value gets its own note.
                let is_plain = !matches!(ty, Type::Object(_) | Type::Any);
                if is_plain
                    && self.actor.is_some()
                    && self.is_unwritten(id, member)
                    && BEHAVIOURS.is_placeholder(member)
                {
                    self.effects.push(Effect::Placeholder(member));
                }
                return Found::Property(member, self.read(id, member));
            }
            Kind::Method(_) => Callable::Method(id, member).into(),
            Kind::Constant(ty, text) => self.parse(text, ty),
            Kind::Enum(pairs) => Variant::dictionary(
                pairs
                    .split(',')
                    .filter_map(|pair| pair.split_once('='))
                    .map(|(key, value)| (key.into(), value.parse::<i64>().ok().into())),
            ),
        })
    }

    /// A name that the game may have although the table lacks it. An error that comes of it isn't the mod's.
    fn find_unknown(&mut self, id: Id, name: String) -> Found {
        let is_unlisted = self.game.is_unlisted(self.class(id));
        let class = if is_unlisted { self.engine_class_name(id) } else { self.class(id).name.to_owned() };
        let what = format!("{class}.{}", crate::base::text::excerpt(&name, 60));
        if !is_unlisted {
            self.effects.push(Effect::UnmodelledNil(what));
            return Found::Nothing;
        }
        // Nothing says whether it is a method or a property, so it is given as one that can be called.
        self.unmodelled(&what, Variant::Nil);
        Found::Value(Callable::Unlisted(id, name).into())
    }

    /// A value as the API tables spell it.
    fn parse(&mut self, text: &str, ty: Type) -> Variant {
        let names = if ty == Type::Opaque("Color") { "r g b a" } else { "x y z" };
        match ty {
            Type::Bool => (text == "true").into(),
            Type::Vector2 | Type::Opaque(_) => {
                let set =
                    |whole: Variant, (name, part): (&str, &str)| whole.with_part(name, part.parse().ok()?);
                let parsed = names.split(' ').zip(text.split(',')).try_fold(Variant::empty(ty), set);
                parsed.unwrap_or_else(|| Variant::empty(ty))
            }
            _ => self.force(text.into(), ty),
        }
    }

    /// Stores a property of an object that is being built. It converts nothing and reports no change.
    #[inline(always)]
    pub fn init_field(&mut self, id: Id, field: &'static Member, value: Variant) {
        let properties = &mut self.entity_mut(id).properties;
        match properties.iter_mut().find(|(known, _)| std::ptr::eq(*known, field)) {
            Some((_, slot)) => *slot = value,
            None => properties.push((field, value)),
        }
    }

    /// [`init_field`](Self::init_field) by name. A property that this game version lacks is passed over.
    pub fn init(&mut self, id: Id, name: &str, value: impl Into<Variant>) {
        if let Some(field) = self.property_named(id, name) {
            self.init_field(id, field, value.into());
        }
    }

    /// Changes a property on behalf of whoever is acting.
    pub fn set(&mut self, id: Id, name: &str, value: impl Into<Variant>) {
        if let Some(field) = self.property_named(id, name) {
            self.set_field(id, field, value.into());
        }
    }

    #[inline]
    pub fn set_field(&mut self, id: Id, field: &'static Member, value: Variant) {
        let writer = if field.script { None } else { BEHAVIOURS.writer(field) };
        self.write_through(id, field, value, writer);
    }

    /// Like [`set`](Self::set), without the property's own setter.
    pub(super) fn store(&mut self, id: Id, name: &str, value: impl Into<Variant>) {
        if let Some(field) = self.property_named(id, name) {
            self.write_through(id, field, value.into(), None);
        }
    }

    /// Like [`init`](Self::init), and says whether the value has changed. It is for setters.
    pub(super) fn replace(&mut self, id: Id, name: &str, value: impl Into<Variant>) -> bool {
        let value = value.into();
        let changed = self.get(id, name) != value;
        self.init(id, name, value);
        changed
    }

    #[inline]
    fn write_through(&mut self, id: Id, field: &'static Member, value: Variant, writer: Option<&Writer>) {
        match writer {
            _ if self.actor.is_some() => self.set_and_announce(id, field, value, writer),
            Some(write) => write(self, id, value),
            None => self.store_written(id, field, value),
        }
    }

    #[inline]
    fn store_written(&mut self, id: Id, field: &'static Member, value: Variant) {
        self.init_field(id, field, value);
        self.note_write(id, field);
    }

    fn set_and_announce(&mut self, id: Id, field: &'static Member, value: Variant, writer: Option<&Writer>) {
        let (before, earlier_effects) = (self.read_quietly(id, field), self.effects.len());
        match writer {
            Some(write) => write(self, id, value),
            None => self.store_written(id, field, value),
        }
        let after = self.read_quietly(id, field);
        if before != after {
            self.note_touched(id, field);
        }
        // The change comes before the signals that it has caused.
        self.effects.insert(
            earlier_effects,
            Effect::Changed { object: id, property: field.name, from: before, to: after },
        );
    }

    /// A read that no mod asked for, so the notes that it causes are dropped.
    pub fn read_quietly(&mut self, id: Id, field: &'static Member) -> Variant {
        let effects = self.effects.len();
        let value = self.read(id, field);
        self.effects.truncate(effects);
        value
    }

    pub(super) fn announce(&mut self, object: Id, property: &'static str, from: Variant, to: Variant) {
        if self.actor.is_some() {
            self.effects.push(Effect::Changed { object, property, from, to });
        }
    }

    /// A mod's write, with Godot's conversions and refusals. False if the object has no such member.
    pub fn write_from_mod(&mut self, id: Id, name: &[u8], value: Variant) -> bool {
        let class = self.class(id);
        match class.member(name) {
            Some(field @ Member { kind: Kind::Field(ty), .. }) => {
                if let Some(value) = self.convert_for_write(field, *ty, value) {
                    self.set_field(id, field, value);
                }
            }
            Some(member) => self.report(wording::ignored_write(member, "")),
            None if name.starts_with(b"towerhost/") => return false,
            // Godot has properties with paths for names, such as theme_override_colors/font_color.
            None if name.contains(&b'/') || self.game.is_unlisted(class) => {
                self.set_loose(id, &String::from_utf8_lossy(name), value);
            }
            None => return false,
        }
        true
    }

    /// Appends to an Array property that is stored already. One that isn't will be built whole on its first read.
    #[inline]
    pub(super) fn append_if_stored(&mut self, id: Id, field: Option<&'static Member>, item: Id) {
        if let Some(Variant::Array(array)) = field.and_then(|field| self.stored(id, field)) {
            array.edit(|items| items.push(item.into()));
        }
    }
}

/// `Class.member`.
pub fn path(member: &Member) -> String {
    format!("{}.{}", member.owner, member.name)
}
