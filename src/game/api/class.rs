//! A class and its members, parsed from the class's rows on first use.

use std::fmt;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Type;

pub struct Class {
    pub name: &'static str,
    /// Written in GDScript, not part of the engine. The two treat bad calls differently.
    pub script: bool,
    /// False when the table's rows are from another game version, so a member that they lack may still exist.
    pub current: bool,
    pub(super) base_name: &'static str,
    pub(super) base: OnceLock<&'static Class>,
    pub(super) rows: &'static str,
    pub(super) dropped_rows: Vec<&'static str>,
    pub(super) added_rows: Vec<&'static str>,
    pub(super) members: OnceLock<FxHashMap<&'static [u8], Member>>,
}

#[derive(Debug)]
pub struct Member {
    pub name: &'static str,
    /// The class that declares it.
    pub owner: &'static str,
    pub script: bool,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Field(Type),
    /// With its value as the typings spell it.
    Constant(Type, &'static str),
    Method(Signature),
    /// `KEY=value` pairs between commas.
    Enum(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    parameters: &'static str,
    returns: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub ty: Type,
    pub optional: bool,
}

impl Signature {
    pub fn parameters(self) -> impl Iterator<Item = Parameter> + Clone {
        self.parameters.split(',').filter_map(|text| {
            let (name, ty) = text.split_once(':')?;
            Some(Parameter { name, ty: Type::parse(ty.trim_end_matches('?')), optional: ty.ends_with('?') })
        })
    }

    /// How many arguments it needs, and how many it takes.
    pub fn arity(self) -> (usize, usize) {
        self.parameters()
            .fold((0, 0), |(least, most), parameter| (least + usize::from(!parameter.optional), most + 1))
    }

    pub fn returns(self) -> Type {
        Type::parse(self.returns)
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({})", self.parameters.replace(',', ", ").replace(':', ": "))
    }
}

impl Member {
    pub fn field_type(&self) -> Option<Type> {
        if let Kind::Field(ty) = self.kind { Some(ty) } else { None }
    }

    /// Whether the game stores a value of type `given` that a mod writes, converting it if need be.
    pub fn takes(&self, given: Type) -> bool {
        match (self.field_type(), given) {
            (None, _) => false,
            (Some(ty @ Type::Array(Some(_))), Type::Array(element)) if self.script => {
                given == ty || element == Some("Node")
            }
            (Some(Type::Int | Type::Float), Type::String) => true,
            // The engine's setters force any value to a plain type.
            (Some(Type::Bool | Type::Int | Type::Float | Type::String), _) if !self.script => true,
            (Some(ty), _) => ty.accepts(given),
        }
    }

    pub fn signature(&self) -> Option<Signature> {
        if let Kind::Method(signature) = self.kind { Some(signature) } else { None }
    }
}

impl Class {
    /// This class, then its bases.
    pub fn lineage(&'static self) -> impl Iterator<Item = &'static Class> {
        std::iter::successors(Some(self), |class| class.base.get().copied())
    }

    pub fn is_a(&'static self, name: &str) -> bool {
        self.lineage().any(|class| class.name == name)
    }

    /// What `get_class()` gives: the engine doesn't know script classes.
    pub fn engine_class(&'static self) -> &'static Class {
        self.lineage().find(|class| !class.script).unwrap_or(self)
    }

    /// A member of this class or a base. It takes bytes so that a Lua string needs no check first.
    pub fn member(&'static self, name: impl AsRef<[u8]>) -> Option<&'static Member> {
        self.lineage().find_map(|class| class.own_members().get(name.as_ref()))
    }

    pub fn field(&'static self, name: impl AsRef<[u8]>) -> Option<&'static Member> {
        self.member(name).filter(|member| member.field_type().is_some())
    }

    /// Every member, inherited ones too, in no order.
    pub fn members(&'static self) -> impl Iterator<Item = &'static Member> {
        self.lineage().flat_map(|class| class.own_members().values())
    }

    /// Whether the class itself declares `name`. Cheap enough to ask of every class.
    pub(super) fn declares(&'static self, name: &str) -> bool {
        let mentioned = memchr::memmem::find(self.rows.as_bytes(), name.as_bytes()).is_some();
        (mentioned || !self.added_rows.is_empty()) && self.own_members().contains_key(name.as_bytes())
    }

    fn own_members(&'static self) -> &'static FxHashMap<&'static [u8], Member> {
        self.members.get_or_init(|| {
            let kept = self.rows.lines().filter(|row| !self.dropped_rows.contains(row));
            let rows = kept.chain(self.added_rows.iter().copied());
            let most_arguments = |member: &Member| member.signature().map(|signature| signature.arity().1);
            let mut members = FxHashMap::<_, Member>::default();
            for member in rows.filter_map(|row| self.parse(row)) {
                // A version between two tables has both forms of a method, and takes what either does.
                let earlier = members.get(member.name.as_bytes());
                if earlier.is_none_or(|earlier| most_arguments(earlier) <= most_arguments(&member)) {
                    members.insert(member.name.as_bytes(), member);
                }
            }
            members
        })
    }

    fn parse(&self, row: &'static str) -> Option<Member> {
        let mut columns = row.split('\t');
        let (kind, owner, name, detail) =
            (columns.next()?, columns.next()?, columns.next()?, columns.next()?);
        let last = columns.next().unwrap_or("");
        let kind = match kind {
            "field" => Kind::Field(Type::parse(detail)),
            "const" => Kind::Constant(Type::parse(detail), last),
            "method" => Kind::Method(Signature { parameters: detail, returns: last }),
            "enum" => Kind::Enum(detail),
            _ => return None,
        };
        Some(Member { name, owner, script: self.script, kind })
    }
}

impl PartialEq for Class {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
