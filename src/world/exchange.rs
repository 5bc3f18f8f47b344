//! Copies plain values into and out of the world, for scenarios and embedders. A mistake is an error here, where a
//! mod would get the game's silent failure.

use super::{Found, Id, Variant, World};
use crate::api::{Class, Member, Type};
use crate::error::refuse;
use crate::text::{choices, excerpt, nearest};
use crate::{Object, Result, Value};

/// Containers can hold themselves, so a copy stops at this depth, and at this many containers.
const DEEPEST_COPY: usize = 16;
const MOST_CONTAINERS: usize = 10_000;
const DEEPEST_PARTS: usize = 2;

impl Class {
    /// The member of that name, or an error that names the nearest.
    pub fn expect_member(&'static self, name: &str) -> Result<&'static Member> {
        if let Some(member) = self.member(name) {
            return Ok(member);
        }
        let near = nearest(name, self.members().map(|member| member.name));
        let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        refuse!("{} has no member `{}`{hint}", self.name, excerpt(name, 60))
    }

    pub fn expect_method(&'static self, name: &str) -> Result<&'static Member> {
        match self.expect_member(name)? {
            method if method.signature().is_some() => Ok(method),
            _ => refuse!("{}.{name} isn't a method", self.name),
        }
    }

    pub fn expect_field(&'static self, name: &str) -> Result<&'static Member> {
        match self.expect_member(name)? {
            field if field.field_type().is_some() => Ok(field),
            _ => refuse!("{}.{name} isn't a property", self.name),
        }
    }
}

impl World {
    pub fn expect_class(&self, name: &str) -> Result<&'static Class> {
        match self.game.class(name) {
            Some(class) => Ok(class),
            None => {
                let mut names: Vec<_> = self.game.classes().map(|class| class.name).collect();
                names.sort_unstable();
                refuse!("game {} has no class `{name}`; {}", self.game, choices(name, names))
            }
        }
    }

    pub fn handle(&self, id: Id) -> Object {
        Object { id: id.number(), epoch: self.epoch, class: self.class(id).name }
    }

    /// The object behind a handle, freed or not.
    #[inline]
    pub fn known(&self, number: u32, epoch: u32) -> Result<Id> {
        match self.id(number).filter(|_| epoch == self.epoch) {
            Some(id) => Ok(id),
            None => {
                refuse!("this object is from an earlier world: each test and each restart begins a fresh one")
            }
        }
    }

    #[inline]
    pub fn live(&self, number: u32, epoch: u32) -> Result<Id> {
        match self.known(number, epoch)? {
            id if self.is_freed(id) => refuse!("{} has been freed", self.handle(id)),
            id => Ok(id),
        }
    }

    /// Reads a property or a constant. Unlike a mod's read, this reports no `unmodelled` finding.
    pub fn inspect(&mut self, id: Id, name: &str) -> Result<Value> {
        if self.class(id).expect_member(name)?.signature().is_some() {
            refuse!("{}.{name} is a method", self.class(id).name);
        }
        let effects = self.effects.len();
        let found = self.find(id, name.as_bytes());
        self.effects.truncate(effects);
        Ok(match found {
            Found::Value(value) | Found::Property(_, value) => self.export(&value),
            Found::Nothing => Value::Nil,
        })
    }

    /// The booleans, numbers and strings that differ from a new object's, sorted by name. A child that a property
    /// holds is listed as a record of its own changes.
    pub fn changed_properties(&mut self, id: Id) -> Vec<(&'static str, Value)> {
        self.changed_from(&mut Self::new(self.game, 0), id, DEEPEST_PARTS)
    }

    fn changed_from(&self, scratch: &mut Self, id: Id, depth: usize) -> Vec<(&'static str, Value)> {
        let blank = scratch.create_of(self.class(id));
        let mut changed = Vec::new();
        for (field, value) in &self.entity(id).properties {
            let shown = match value {
                Variant::Object(part) if depth > 0 && self.parent(*part) == Some(id) => {
                    let inner = self.changed_from(scratch, *part, depth - 1);
                    (!inner.is_empty()).then(|| Value::record(inner))
                }
                Variant::Bool(_) | Variant::Int(_) | Variant::Float(_) | Variant::Text(_) => {
                    (*value != scratch.read(blank, field)).then(|| self.export(value))
                }
                _ => None,
            };
            // Skip `name`: the host sets it on the children that it makes, so it would always differ.
            changed.extend(shown.filter(|_| field.name != "name").map(|shown| (field.name, shown)));
        }
        changed.sort_by_key(|(name, _)| *name);
        changed
    }

    pub fn export(&self, value: &Variant) -> Value {
        self.copy(value, 0, &mut 0)
    }

    fn copy(&self, value: &Variant, depth: usize, containers: &mut usize) -> Value {
        if matches!(value, Variant::Array(_) | Variant::Dictionary(_)) {
            *containers += 1;
            if depth > DEEPEST_COPY || *containers > MOST_CONTAINERS {
                return "<too deep>".into();
            }
        }
        let mut inner = |value: &Variant| self.copy(value, depth + 1, containers);
        match value {
            Variant::Nil => Value::Nil,
            Variant::Bool(value) => (*value).into(),
            Variant::Int(value) => (*value).into(),
            Variant::Float(value) => (*value).into(),
            Variant::Text(_) => value.text().into(),
            Variant::Object(id) => self.handle(*id).into(),
            Variant::Array(array) => Value::List(array.items().iter().map(inner).collect()),
            Variant::Dictionary(dictionary) => Value::Map(
                dictionary.entries().iter().map(|(key, value)| (inner(key), inner(value))).collect(),
            ),
            Variant::Vector2(x, y) => {
                Value::record([("x", f64::from(*x).into()), ("y", f64::from(*y).into())])
            }
            Variant::Callable(_) => "<Callable>".into(),
            Variant::Opaque(opaque) => {
                Value::record(opaque.parts.iter().map(|(name, part)| (*name, (*part).into())))
            }
        }
    }

    /// `value` as a `ty`. The error says what was expected.
    pub fn import(&mut self, value: &Value, ty: Type) -> Result<Variant> {
        Ok(match (ty, value) {
            (Type::Any | Type::Object(_) | Type::Callable, Value::Nil) => Variant::Nil,
            (Type::Any | Type::Bool, Value::Bool(value)) => (*value).into(),
            (Type::Any | Type::Int, _) if let Some(number) = value.as_i64() => number.into(),
            (Type::Any | Type::Float, _) if let Some(number) = value.as_f64() => number.into(),
            (Type::Any | Type::String, Value::String(text)) => text.as_str().into(),
            (Type::Any | Type::Object(_), Value::Object(object)) => {
                match self.live(object.id, object.epoch)?.into() {
                    fitting if self.fits(&fitting, ty) => fitting,
                    _ => refuse!("expected {ty}, got {object}"),
                }
            }
            (Type::Object(class), _) if let Some(properties) = value.entries() => {
                let id = self.create(class);
                self.write_all_from_script(id, properties)?;
                id.into()
            }
            (Type::Any | Type::Array(_), Value::List(items)) => {
                let element = if let Type::Array(element) = ty { element } else { None };
                let items =
                    items.iter().map(|item| self.import(item, element.map_or(Type::Any, Type::parse)));
                Variant::array(element, items.collect::<Result<Vec<_>>>()?)
            }
            (Type::Any | Type::Dictionary, _) if let Some(entries) = value.entries() => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| Ok((self.import(key, Type::Any)?, self.import(value, Type::Any)?)));
                Variant::dictionary(entries.collect::<Result<Vec<_>>>()?)
            }
            (Type::Vector2 | Type::Opaque(_), _) if let Some(parts) = value.entries() => {
                let set = |vector: Variant, (name, part): &(Value, Value)| {
                    vector.with_part(name.as_str()?, part.as_f64()?)
                };
                match parts.iter().try_fold(Variant::empty(ty), set) {
                    Some(vector) => vector,
                    None => refuse!(
                        "expected {ty}, as a table of its parts, got {}",
                        excerpt(&value.to_string(), 60)
                    ),
                }
            }
            _ => refuse!("expected {ty}, got {}", excerpt(&value.to_string(), 60)),
        })
    }

    /// Sets one property. For one that holds an object, a table sets that child's properties and `false` removes it.
    pub fn write_from_script(&mut self, id: Id, field: &'static Member, value: &Value) -> Result<()> {
        let ty = field.field_type().unwrap_or(Type::Void);
        let value = match (ty, value) {
            (Type::Int, Value::Int(number)) => Variant::Int(*number),
            (Type::Object(_), Value::Bool(false)) => {
                if let Some(part) = self
                    .stored(id, field)
                    .and_then(Variant::object)
                    .filter(|part| self.parent(*part) == Some(id))
                {
                    self.free(part);
                }
                Variant::Nil
            }
            (Type::Object(_), _)
                if let Some(properties) = value.entries()
                    && let Some(child) = self.read(id, field).object() =>
            {
                return self.write_all_from_script(child, properties);
            }
            _ => self.import(value, ty).map_err(|cause| {
                crate::Error::Request(format!("{}.{}: {cause}", self.class(id).name, field.name))
            })?,
        };
        self.note_base_rate(id, field, &value);
        self.set_field(id, field, value);
        Ok(())
    }

    pub fn write_all_from_script(&mut self, id: Id, properties: &[(Value, Value)]) -> Result<()> {
        for (name, value) in properties {
            let Some(name) = name.as_str() else { refuse!("a property's name is a string, not {name}") };
            self.write_from_script(id, self.class(id).expect_field(name)?, value)?;
        }
        Ok(())
    }

    /// Calls a method for a script. A wrong count or type of arguments is an error.
    pub fn call_strictly(&mut self, id: Id, name: &str, arguments: &[Value]) -> Result<Variant> {
        let method = self.class(id).expect_member(name)?;
        let Some(signature) = method.signature() else { refuse!("{}.{name} isn't a method", method.owner) };
        let (least, most) = signature.arity();
        if arguments.len() < least || (arguments.len() > most && !crate::api::is_variadic(method)) {
            refuse!("{name}{signature} was given {}", crate::text::count(arguments.len(), "argument"));
        }
        let types = signature.parameters().map(|parameter| parameter.ty).chain(std::iter::repeat(Type::Any));
        let converted: Result<Vec<_>> =
            arguments.iter().zip(types).map(|(value, ty)| self.import(value, ty)).collect();
        let converted =
            converted.map_err(|cause| crate::Error::Request(format!("{name}{signature}: {cause}")))?;
        Ok(self.perform(id, method, &converted))
    }
}
