//! Copies plain values into and out of the world, for scenarios and embedders. A mistake is an error here, where a
//! mod would get the game's silent failure.

use super::{Found, Id, Variant, World};
use crate::base::error::refuse;
use crate::base::text::{choices, excerpt, nearest};
use crate::base::value::Allowance;
use crate::game::api::{Class, Member, Type};
use crate::{Object, Result, Value};

/// Containers can hold themselves, so a copy stops at this depth, and after meeting this many inside themselves.
const DEEPEST_COPY: usize = 16;
const MOST_REPEATS: usize = 10_000;
const DEEPEST_PARTS: usize = 2;
/// Snapshots of format 1 list these unless they are 0, though a new user has another value.
const COMPARED_WITH_ZERO: [&str; 2] = ["inactive_time_float", "fulfilment_penalty_factor"];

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
            Found::Value(value) | Found::Property(_, value) => self.export_whole(&value)?,
            Found::Nothing => Value::Nil,
        })
    }

    /// The booleans, numbers and strings that differ from a new object's, sorted by name. A child that a property
    /// holds is listed as a record of its own changes.
    pub fn changed_properties(&mut self, id: Id) -> Vec<(&'static str, Value)> {
        self.changed_from(&mut Self::new(self.game, self.seed, self.content, &[]), id, DEEPEST_PARTS)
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
                    let is_changed = match COMPARED_WITH_ZERO.contains(&field.name) {
                        true => value.float() != 0.0,
                        false => *value != scratch.read(blank, field),
                    };
                    is_changed.then(|| self.export(value))
                }
                _ => None,
            };
            // Skip `name`: the host sets it on the children that it makes, so it would always differ.
            changed.extend(shown.filter(|_| field.name != "name").map(|shown| (field.name, shown)));
        }
        changed.sort_by_key(|(name, _)| *name);
        changed
    }

    /// A copy, or an error for one that would be too large.
    pub fn export_whole(&self, value: &Variant) -> Result<Value> {
        self.copy_out(value, &mut { Allowance::FULL })
    }

    /// A copy, or `"<too large>"`.
    pub fn export(&self, value: &Variant) -> Value {
        self.export_within(value, &mut { Allowance::FULL })
    }

    /// [`export`](Self::export) for values that share one allowance.
    pub fn export_all(&self, values: &[Variant]) -> Vec<Value> {
        let mut allowance = Allowance::FULL;
        values.iter().map(|value| self.export_within(value, &mut allowance)).collect()
    }

    pub fn export_within(&self, value: &Variant, allowance: &mut Allowance) -> Value {
        self.copy_out(value, allowance).unwrap_or_else(|_| "<too large>".into())
    }

    pub fn copy_out(&self, value: &Variant, allowance: &mut Allowance) -> Result<Value> {
        Copier { world: self, allowance, open: Vec::new(), repeats: 0 }.copy(value)
    }

    /// `value` as a `ty`. The error says what was expected.
    pub fn import(&mut self, value: &Value, ty: Type) -> Result<Variant> {
        Ok(match (ty, value) {
            (Type::Any | Type::Object(_) | Type::Callable, Value::Nil) => Variant::Nil,
            (Type::Any | Type::Bool, Value::Bool(value)) => (*value).into(),
            (Type::Any | Type::Int, _) if let Some(number) = value.as_i64() => number.into(),
            (Type::Any | Type::Float, _) if let Some(number) = value.as_f64() => number.into(),
            (Type::Any | Type::String, Value::String(text)) => text.as_str().into(),
            (Type::Any | Type::String, Value::Bytes(bytes)) => {
                String::from_utf8_lossy(bytes).into_owned().into()
            }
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
        self.note_base_value(id, field, &value);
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
        if arguments.len() < least || (arguments.len() > most && !crate::game::api::is_variadic(method)) {
            refuse!("{name}{signature} was given {}", crate::base::text::count(arguments.len(), "argument"));
        }
        let types = signature.parameters().map(|parameter| parameter.ty).chain(std::iter::repeat(Type::Any));
        let converted: Result<Vec<_>> =
            arguments.iter().zip(types).map(|(value, ty)| self.import(value, ty)).collect();
        let converted =
            converted.map_err(|cause| crate::Error::Request(format!("{name}{signature}: {cause}")))?;
        Ok(self.perform(id, method, &converted))
    }
}

struct Copier<'a> {
    world: &'a World,
    allowance: &'a mut Allowance,
    /// The containers around the value that is being copied.
    open: Vec<Variant>,
    repeats: usize,
}

impl Copier<'_> {
    fn copy(&mut self, value: &Variant) -> Result<Value> {
        Ok(match value {
            Variant::Nil => Value::Nil,
            Variant::Bool(value) => (*value).into(),
            Variant::Int(value) => (*value).into(),
            Variant::Float(value) => (*value).into(),
            Variant::Text(_) => {
                self.allowance.spend_on_text(value.text().len())?;
                value.text().into()
            }
            Variant::Object(id) => self.world.handle(*id).into(),
            Variant::Array(array) => self.inside(value, array.items().len(), |copier| {
                array.items().iter().map(|item| copier.copy(item)).collect::<Result<_>>().map(Value::List)
            })?,
            Variant::Dictionary(dictionary) => self.inside(value, dictionary.len(), |copier| {
                let entry = |(key, value)| Ok((copier.copy(&key)?, copier.copy(&value)?));
                dictionary.entries().into_iter().map(entry).collect::<Result<_>>().map(Value::Map)
            })?,
            Variant::Vector2(x, y) => self.parts(&[("x", f64::from(*x)), ("y", f64::from(*y))])?,
            Variant::Opaque(opaque) => self.parts(&opaque.parts)?,
            Variant::Callable(_) => "<Callable>".into(),
        })
    }

    fn parts(&mut self, parts: &[(&str, f64)]) -> Result<Value> {
        self.allowance.spend(parts.len())?;
        Ok(Value::record(parts.iter().map(|(name, part)| (*name, (*part).into()))))
    }

    fn inside(
        &mut self,
        container: &Variant,
        length: usize,
        copy: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let is_repeat = self.open.contains(container);
        self.repeats += usize::from(is_repeat);
        if self.open.len() > DEEPEST_COPY || (is_repeat && self.repeats > MOST_REPEATS) {
            return Ok("<too deep>".into());
        }
        self.allowance.spend(length)?;
        self.open.push(container.clone());
        let copied = copy(self);
        self.open.pop();
        copied
    }
}
