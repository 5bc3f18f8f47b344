//! The registry of simulated methods and properties. Each file in `areas` adds its own.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Id, Variant, World, areas};
use crate::Game;
use crate::api::{Kind, Member};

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

    pub fn from(self, index: usize) -> &'a [Variant] {
        self.0.get(index..).unwrap_or_default()
    }
}

type Method = Box<dyn Fn(&mut World, Id, Arguments) -> Variant + Send + Sync>;
type Reader = Box<dyn Fn(&mut World, Id) -> Variant + Send + Sync>;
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
    after_write: FxHashMap<Key, fn(&mut World, Id)>,
    /// The properties that hold child nodes, which a walk of the tree must see.
    pub parts: Vec<Key>,
}

pub static BEHAVIOURS: LazyLock<Behaviours> = LazyLock::new(|| {
    let mut behaviours = Behaviours::default();
    areas::register(&mut behaviours);
    behaviours
});

/// Whether the member acts here as it does in the game. If not, a method is only recorded, and a property only holds
/// what is written to it.
pub fn is_simulated(game: Game, member: &'static Member) -> bool {
    match member.kind {
        Kind::Method(_) => {
            BEHAVIOURS.method(member).is_some()
                || super::accessors::property_of(game.class_or_unlisted(member.owner), member).is_some()
        }
        Kind::Field(_) => BEHAVIOURS.property(member).is_some() || BEHAVIOURS.after_write(member).is_some(),
        Kind::Constant(..) | Kind::Enum(_) => true,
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

    pub fn after_write(&self, member: &Member) -> Option<fn(&mut World, Id)> {
        self.after_write.get(&(member.owner, member.name)).copied()
    }
}

impl ForClass<'_> {
    pub fn method<T: Into<Variant>>(
        self,
        name: &'static str,
        run: impl Fn(&mut World, Id, Arguments) -> T + Send + Sync + 'static,
    ) -> Self {
        self.0.methods.insert(
            (self.1, name),
            Box::new(move |world, this, arguments| run(world, this, arguments).into()),
        );
        self
    }

    /// A method that stores its argument in a property.
    pub fn setter(self, name: &'static str, property: &'static str) -> Self {
        self.method(name, move |world, this, arguments| world.set(this, property, arguments.value(0)))
    }

    /// A method that sets a boolean property.
    pub fn switch(self, name: &'static str, property: &'static str, on: bool) -> Self {
        self.method(name, move |world, this, _| world.set(this, property, on))
    }

    pub fn starts_as(
        self,
        name: &'static str,
        value: impl Into<Variant> + Copy + Send + Sync + 'static,
    ) -> Self {
        self.starts(name, move |_, _| value)
    }

    pub fn starts<T: Into<Variant>>(
        self,
        name: &'static str,
        first: impl Fn(&mut World, Id) -> T + Send + Sync + 'static,
    ) -> Self {
        self.0
            .properties
            .insert((self.1, name), Property::Starts(Box::new(move |world, this| first(world, this).into())));
        self
    }

    pub fn derived<T: Into<Variant>>(
        self,
        name: &'static str,
        read: impl Fn(&mut World, Id) -> T + Send + Sync + 'static,
    ) -> Self {
        self.0
            .properties
            .insert((self.1, name), Property::Derived(Box::new(move |world, this| read(world, this).into())));
        self
    }

    /// A property whose first use makes child nodes.
    pub fn parts<T: Into<Variant>>(
        self,
        name: &'static str,
        make: impl Fn(&mut World, Id) -> T + Send + Sync + 'static,
    ) -> Self {
        self.0.parts.push((self.1, name));
        self.starts(name, make)
    }

    /// A property that holds one child node of `class`.
    pub fn part(self, name: &'static str, class: &'static str) -> Self {
        self.parts(name, move |world, this| world.create_child(this, class, class))
    }

    /// Runs `react` after a write has changed a native property.
    pub fn after_write(self, name: &'static str, react: fn(&mut World, Id)) -> Self {
        self.0.after_write.insert((self.1, name), react);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::{BEHAVIOURS, is_simulated};
    use crate::Game;

    #[test]
    fn behaviours_and_native_accessors_count_as_simulated() {
        let game = Game::named("0.10.11").unwrap();
        let simulated = |class, name| is_simulated(game, game.class(class).unwrap().member(name).unwrap());
        assert!(simulated("GameWorld", "modify_player_cash") && simulated("User", "daily_rate"));
        assert!(simulated("Label", "set_text"));
        assert!(!simulated("GameWorld", "lookup_domain") && !simulated("GameWorld", "fbcntr"));
    }

    /// A behaviour under a misspelt or inherited name would never run.
    #[test]
    fn every_behaviour_belongs_to_a_declared_member() {
        let keys = BEHAVIOURS
            .methods
            .keys()
            .chain(BEHAVIOURS.properties.keys())
            .chain(BEHAVIOURS.after_write.keys());
        let declared = |(class, name): &(&str, &str)| {
            Game::known().any(|game| {
                game.class(class).and_then(|it| it.member(name)).is_some_and(|it| it.owner == *class)
            })
        };
        assert_eq!(keys.filter(|key| !declared(key)).collect::<Vec<_>>(), Vec::<&(&str, &str)>::new());
    }
}
