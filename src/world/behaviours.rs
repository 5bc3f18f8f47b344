//! The registry of simulated methods and properties. Each file in `areas` and `engine` adds its own.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Id, Variant, World, godot, tower};
use crate::Game;
use crate::game::api::{Kind, Member};
use crate::game::content;

/// A call's arguments, already converted to their declared types. One that was left out reads as nil.
#[derive(Clone, Copy)]
pub struct Arguments<'a>(pub &'a [Variant]);

impl<'a> Arguments<'a> {
    pub fn at(self, index: usize) -> &'a Variant {
        self.0.get(index).unwrap_or(const { &Variant::Nil })
    }

    pub fn value(self, index: usize) -> Variant {
        self.at(index).clone()
    }

    pub fn text(self, index: usize) -> &'a str {
        self.at(index).text()
    }

    pub fn flag(self, index: usize, default: bool) -> bool {
        self.0.get(index).map_or(default, Variant::is_true)
    }

    pub fn int(self, index: usize, default: i64) -> i64 {
        self.0.get(index).map_or(default, Variant::int)
    }

    pub fn from(self, index: usize) -> &'a [Variant] {
        self.0.get(index..).unwrap_or_default()
    }
}

type Method = Box<dyn Fn(&mut World, Id, Arguments) -> Variant + Send + Sync>;
type Reader = Box<dyn Fn(&mut World, Id) -> Variant + Send + Sync>;
pub type Writer = Box<dyn Fn(&mut World, Id, Variant) + Send + Sync>;
type PartMaker = Box<dyn Fn(&mut World, Id) + Send + Sync>;
type Key = (&'static str, &'static str);

pub enum Property {
    /// Worked out on first use, then stored.
    Starts(Reader),
    /// Worked out on every read, unless someone has written it.
    Derived(Reader),
}

#[derive(Default)]
pub struct Behaviours {
    methods: FxHashMap<Key, Method>,
    properties: FxHashMap<Key, Property>,
    writers: FxHashMap<Key, Writer>,
    fidelities: FxHashMap<Key, Fidelity>,
    /// For each class, what makes the child nodes that wait for their first use. A walk of the tree must see them.
    pub part_makers: Vec<(&'static str, PartMaker)>,
}

pub static BEHAVIOURS: LazyLock<Behaviours> = LazyLock::new(|| {
    let mut behaviours = Behaviours::default();
    tower::register(&mut behaviours);
    godot::register(&mut behaviours);
    super::network::register(&mut behaviours);
    behaviours
});

/// How much of what a member does in the game it does here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fidelity {
    /// A method that acts, or a property that the world changes or obeys.
    Simulated,
    /// A property with a first value, which the world neither changes nor obeys.
    Fixed,
    /// A property that starts empty, and only holds what is written to it.
    Stored,
    /// A method that is only recorded.
    Missing,
}

impl Fidelity {
    /// `None` for a constant or an enum.
    pub fn of(game: Game, member: &'static Member) -> Option<Self> {
        let class = game.class_or_unlisted(member.owner);
        let registered = BEHAVIOURS.fidelities.get(&(member.owner, member.name)).copied();
        Some(match member.kind {
            Kind::Constant(..) | Kind::Enum(_) => return None,
            _ if let Some(registered) = registered => registered,
            Kind::Method(_) if super::accessors::property_of(class, member).is_some() => Self::Simulated,
            Kind::Method(_) => Self::Missing,
            Kind::Field(_) if content::describes(member) || class.start_of(member).is_some() => Self::Fixed,
            Kind::Field(_) => Self::Stored,
        })
    }
}

/// Adds behaviours to the members that one class declares.
pub struct ForClass<'a>(&'a mut Behaviours, &'static str);

impl Behaviours {
    pub fn class(&mut self, name: &'static str) -> ForClass<'_> {
        ForClass(self, name)
    }

    pub fn method(&self, member: &Member) -> Option<&Method> {
        self.methods.get(&(member.owner, member.name))
    }

    pub fn property(&self, member: &Member) -> Option<&Property> {
        self.properties.get(&(member.owner, member.name))
    }

    /// Whether an unwritten property's value stands in for one that only the game knows.
    pub fn is_placeholder(&self, member: &Member) -> bool {
        member.script && self.fidelities.get(&(member.owner, member.name)) != Some(&Fidelity::Simulated)
    }

    pub fn writer(&self, member: &Member) -> Option<&Writer> {
        self.writers.get(&(member.owner, member.name))
    }
}

impl ForClass<'_> {
    /// Marks properties, named between spaces, that the world's own code changes or obeys.
    pub fn simulates(self, names: &'static str) -> Self {
        self.0.fidelities.extend(names.split(' ').map(|name| ((self.1, name), Fidelity::Simulated)));
        self
    }

    fn property(self, name: &'static str, property: Property, fidelity: Fidelity) -> Self {
        self.0.properties.insert((self.1, name), property);
        self.0.fidelities.entry((self.1, name)).or_insert(fidelity);
        self
    }

    pub fn method<T: Into<Variant>>(
        self,
        name: &'static str,
        run: impl Fn(&mut World, Id, Arguments) -> T + Send + Sync + 'static,
    ) -> Self {
        let run: Method = Box::new(move |world, this, arguments| run(world, this, arguments).into());
        let earlier = self.0.methods.insert((self.1, name), run);
        debug_assert!(earlier.is_none(), "{}.{name} has two behaviours", self.1);
        self.simulates(name)
    }

    /// A method that stores its argument in a property.
    pub fn setter(self, name: &'static str, property: &'static str) -> Self {
        self.method(name, move |world, this, arguments| world.set(this, property, arguments.value(0)))
    }

    /// A method that sets a boolean property.
    pub fn switch(self, name: &'static str, property: &'static str, on: bool) -> Self {
        self.method(name, move |world, this, _| world.set(this, property, on))
    }

    /// A made-up first value.
    pub fn starts_as(
        self,
        name: &'static str,
        value: impl Into<Variant> + Copy + Send + Sync + 'static,
    ) -> Self {
        self.property(name, Property::Derived(Box::new(move |_, _| value.into())), Fidelity::Fixed)
    }

    pub fn starts<T: Into<Variant>>(
        self,
        name: &'static str,
        first: impl Fn(&mut World, Id) -> T + Send + Sync + 'static,
    ) -> Self {
        self.property(
            name,
            Property::Starts(Box::new(move |world, this| first(world, this).into())),
            Fidelity::Simulated,
        )
    }

    pub fn derived<T: Into<Variant>>(
        self,
        name: &'static str,
        read: impl Fn(&mut World, Id) -> T + Send + Sync + 'static,
    ) -> Self {
        self.property(
            name,
            Property::Derived(Box::new(move |world, this| read(world, this).into())),
            Fidelity::Simulated,
        )
    }

    /// Like [`derived`](Self::derived), for a value that moves in the game and stands still here.
    pub fn fixed<T: Into<Variant>>(
        self,
        name: &'static str,
        read: impl Fn(&mut World, Id) -> T + Send + Sync + 'static,
    ) -> Self {
        self.property(
            name,
            Property::Derived(Box::new(move |world, this| read(world, this).into())),
            Fidelity::Fixed,
        )
    }

    /// A property whose first use makes child nodes.
    pub fn parts<T: Into<Variant>>(
        self,
        name: &'static str,
        make: impl Fn(&mut World, Id) -> T + Send + Sync + 'static,
    ) -> Self {
        self.before_walk(move |world, this| drop(world.get(this, name))).starts(name, make)
    }

    /// Runs `make` once, before a node's children are first looked at.
    pub fn before_walk(self, make: impl Fn(&mut World, Id) + Send + Sync + 'static) -> Self {
        self.0.part_makers.push((self.1, Box::new(make)));
        self
    }

    /// A property that holds one child node of `class`.
    pub fn part(self, name: &'static str, class: &'static str) -> Self {
        self.parts(name, move |world, this| world.create_child(this, class, class))
    }

    /// Runs `write` in place of storing a native property, as Godot runs its setter.
    pub fn on_write(
        self,
        name: &'static str,
        write: impl Fn(&mut World, Id, Variant) + Send + Sync + 'static,
    ) -> Self {
        self.0.writers.insert((self.1, name), Box::new(write));
        self.simulates(name)
    }
}

#[cfg(test)]
mod tests {
    use super::BEHAVIOURS;
    use crate::Game;

    /// A behaviour under a misspelt or inherited name would never run.
    #[test]
    fn every_behaviour_belongs_to_a_declared_member() {
        let keys = BEHAVIOURS.fidelities.keys();
        let declared = |(class, name): &(&str, &str)| {
            Game::known().any(|game| {
                game.class(class).and_then(|it| it.member(name)).is_some_and(|it| it.owner == *class)
            })
        };
        assert_eq!(keys.filter(|key| !declared(key)).collect::<Vec<_>>(), Vec::<&(&str, &str)>::new());
    }
}
