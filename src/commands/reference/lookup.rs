//! Answering `towerhost api NAME`: a class, a member, a hook, the game's content, or else a search.

use std::collections::HashSet;

use super::entry::{BUILTINS, Entry, EntryKind, builtin_members, members};
use super::{Item, content, driver, globals};
use crate::base::error::refuse;
use crate::base::text::{excerpt, nearest};
use crate::game::api::{Class, Hook};
use crate::{Game, Result};

pub struct Request {
    /// Empty for the hooks and globals.
    pub name: String,
    /// Without it, what any built-in version has, as the newest such version has it.
    pub game: Option<Game>,
}

pub enum Response {
    /// The hooks and the globals.
    Start(Vec<Entry>),
    /// A class, or a table of the driver, and its members. A game class has those of its bases in the game too.
    Class(Entry, Vec<Entry>),
    One(Entry),
    /// The best first.
    Matches(Vec<Entry>),
    /// All devices, users or floors.
    List(Vec<Item>),
    /// The content that has the name.
    Items(Vec<Item>),
}

pub fn run(request: &Request) -> Result<Response> {
    let games = Games(request.game.map_or_else(|| Game::known().rev().collect(), |game| vec![game]));
    let name = request.name.trim().trim_end_matches("()").trim_end_matches(['.', ':']);
    if name.is_empty() {
        return Ok(Response::Start(games.top_level()));
    }
    if let Some(class) = games.describe(name) {
        return Ok(class);
    }
    if let Some(entry) = games.top_level().into_iter().find(|entry| entry.name.eq_ignore_ascii_case(name)) {
        return Ok(Response::One(entry));
    }
    match (content::listed(name), content::named(name)) {
        (all, _) if !all.is_empty() => return Ok(Response::List(all)),
        (_, named) if !named.is_empty() => return Ok(Response::Items(named)),
        _ => {}
    }
    match name.rsplit_once(['.', ':']) {
        Some((owner, member)) => games.member(owner, member).map(Response::One),
        None => games.search(name).map(Response::Matches),
    }
}

/// The versions to look in, newest first.
struct Games(Vec<Game>);

impl Games {
    /// What `list` gives for each version, without what a newer one has given.
    fn merged<I: IntoIterator<Item = Entry>>(&self, list: impl Fn(Game) -> I) -> Vec<Entry> {
        let mut seen = HashSet::new();
        let entries = self.0.iter().flat_map(|game| list(*game));
        entries.filter(|entry| seen.insert((entry.class, entry.name, entry.kind))).collect()
    }

    fn top_level(&self) -> Vec<Entry> {
        let mut entries = self
            .merged(|game| game.hooks().map(move |hook| globals::hook(game, hook)).chain(globals::all(game)));
        entries.sort_by_key(|entry| entry.kind);
        entries
    }

    fn class(&self, name: &str) -> Option<(Game, &'static Class)> {
        let alike = |game: Game| game.classes().find(|class| class.name.eq_ignore_ascii_case(name));
        self.0.iter().find_map(|game| Some((*game, game.class(name).or_else(|| alike(*game))?)))
    }

    /// The heading and all the members of a class, a value type or a table of the driver.
    fn owner(&self, name: &str) -> Option<(Entry, Vec<Entry>)> {
        if let Some((table, _)) = driver::TABLES.iter().find(|(table, _)| table.eq_ignore_ascii_case(name)) {
            return Some((Entry::new(EntryKind::Driver, table, (*table).into()), driver::members(table)));
        }
        if let Some(ty) = BUILTINS.iter().find(|ty| ty.eq_ignore_ascii_case(name)) {
            let global = self.top_level().into_iter().find(|entry| entry.name == *ty)?;
            return Some((Entry { signature: (*ty).into(), ..global }, builtin_members(self.0[0], ty)));
        }
        let (game, class) = self.class(name)?;
        let mut all =
            self.merged(|game| game.class(class.name).map(|it| members(game, it)).unwrap_or_default());
        let depth = |entry: &Entry| class.lineage().position(|base| Some(base.name) == entry.class);
        all.sort_by_cached_key(|entry| {
            (depth(entry).unwrap_or(usize::MAX), entry.class, entry.kind, entry.name)
        });
        Some((Entry::of_class(game, class), all))
    }

    fn describe(&self, name: &str) -> Option<Response> {
        let (heading, mut members) = self.owner(name)?;
        // The engine's classes have hundreds of members, which would bury the game's.
        let is_from_engine = |owner: &str| self.class(owner).is_some_and(|(_, class)| !class.script);
        let owners: HashSet<&str> = members.iter().filter_map(|entry| entry.class).collect();
        let shown: Vec<&str> =
            owners.into_iter().filter(|it| *it == heading.name || !is_from_engine(it)).collect();
        members.retain(|entry| entry.class.is_some_and(|owner| shown.contains(&owner)));
        Some(Response::Class(heading, members))
    }

    fn member(&self, owner: &str, name: &str) -> Result<Entry> {
        let Some((heading, members)) = self.owner(owner) else {
            let classes = self.0.iter().flat_map(|game| game.classes()).map(|class| class.name);
            refuse!("{} has no class `{}`{}", self.title(), excerpt(owner, 60), suggestion(owner, classes));
        };
        let alike = members.iter().filter(|entry| entry.name.eq_ignore_ascii_case(name));
        let Some(found) = alike.min_by_key(|entry| entry.name != name) else {
            let help = suggestion(name, members.iter().map(|entry| entry.name));
            refuse!("{} has no member `{}` in {}{help}", heading.name, excerpt(name, 60), self.title());
        };
        Ok(found.clone())
    }

    /// Everything whose name holds each of the words: whole names first, then the game's before the engine's.
    fn search(&self, text: &str) -> Result<Vec<Entry>> {
        let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
        let matches = |name: &str| {
            let name = name.to_lowercase();
            words.iter().all(|word| name.contains(word))
        };
        let mut found = self.merged(|game| {
            let classes = game.classes().filter(|it| matches(it.name)).map(|it| Entry::of_class(game, it));
            let members = game.classes().flat_map(|class| {
                let own = class.members().take_while(|member| member.owner == class.name);
                own.filter(|it| matches(it.name)).map(move |member| Entry::of_member(game, class, member))
            });
            classes.chain(members).collect::<Vec<_>>()
        });
        let builtins = BUILTINS.iter().filter_map(|ty| self.owner(ty)).flat_map(|(_, members)| members);
        let calls = driver::TABLES.iter().flat_map(|(table, _)| driver::members(table));
        found.extend(self.top_level().into_iter().chain(builtins).chain(calls).filter(|it| matches(it.name)));
        if found.is_empty() {
            refuse!(
                "nothing in {} is called `{}`{}",
                self.title(),
                excerpt(text, 60),
                self.nearest_name(text)
            );
        }
        let whole = words.join("_");
        found.sort_by_cached_key(|entry| {
            let class = entry.class.unwrap_or(entry.name);
            let is_from_engine = self.0[0].class(class).is_some_and(|class| !class.script);
            (!entry.name.eq_ignore_ascii_case(&whole), is_from_engine, entry.kind, entry.class, entry.name)
        });
        Ok(found)
    }

    fn nearest_name(&self, name: &str) -> String {
        if let Some(hook) = Hook::substitute_for(name) {
            return format!("; the hook that does that job is `{}`", hook.name);
        }
        let game = self.0[0];
        let members = game.classes().flat_map(|it| it.members().take_while(|member| member.owner == it.name));
        let names = members
            .map(|member| member.name)
            .chain(game.classes().map(|class| class.name))
            .chain(content::names());
        suggestion(
            name,
            names.chain(game.hooks().map(|hook| hook.name)).chain(game.globals().map(|global| global.name)),
        )
    }

    fn title(&self) -> String {
        if let [only] = self.0[..] { format!("game {only}") } else { "the game".into() }
    }
}

fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default()
}
