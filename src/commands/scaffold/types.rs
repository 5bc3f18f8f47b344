//! One game version's API as annotations for lua-language-server.
//!
//! The classes go in two files, because that server skips a file of over 500 KB.

use std::collections::HashSet;
use std::fmt::Write;

use crate::Game;
use crate::commands::reference::{self, Entry, driver, globals};
use crate::game::api::{self, Class, Kind, Member, Type};

/// The results of the value types' methods, where a mod's next step depends on them.
const BUILTIN_RESULTS: &[(&str, &str, &str)] = &[
    ("Array", "get front back pop_back pop_front pop_at pick_random min max", "T"),
    ("Array", "duplicate slice filter", "Array<T>"),
    ("Array", "iter", "fun(): integer, T"),
    ("Array", "size find rfind count", "integer"),
    ("Dictionary", "size", "integer"),
    ("Dictionary", "keys values", "Array<any>"),
    ("Vector2", "clone normalized lerp abs floor ceil round", "Vector2"),
];

struct Writer {
    game: Game,
    /// The engine classes that others inherit. A value that is declared as one is nearly always of a subclass.
    bases: HashSet<&'static str>,
    text: String,
}

pub fn game_classes(game: Game) -> String {
    let mut writer = Writer::new(game, "hooks, globals and classes");
    writer.hooks();
    writer.globals();
    writer.classes(|class| class.script);
    writer.text
}

pub fn engine_classes(game: Game) -> String {
    let mut writer = Writer::new(game, "engine classes");
    writer.value_types();
    writer.classes(|class| !class.script);
    writer.text
}

/// What a `---@param` comment should say of a value that the game gives.
pub fn annotation(game: Game, ty: Type) -> String {
    Writer::new(game, "").given(ty)
}

/// The driver's types, with the class of each call that always gives the same.
pub fn driver(game: Game) -> String {
    let with_class = |line: &str| {
        let name = line.strip_prefix("---@field ").and_then(|field| field.split(' ').next());
        match driver::OBJECTS.iter().find(|(call, class)| name == Some(call) && game.class(class).is_some()) {
            Some((_, class)) => line.replace(driver::ANY_OBJECT, class) + "\n",
            None => format!("{line}\n"),
        }
    };
    driver::TYPES.lines().map(with_class).collect()
}

impl Writer {
    fn new(game: Game, what: &str) -> Self {
        let bases = game.classes().filter_map(|class| class.lineage().nth(1)).filter(|base| !base.script);
        let text = format!(
            "---@meta\n-- Editor types for the {what} of game {game}. To renew them, delete this file and run `towerhost init`.\n\
             -- The names and types are from the game's modding kit (BSD-3-Clause).\n"
        );
        Self { game, bases: bases.map(|base| base.name).collect(), text }
    }

    fn hooks(&mut self) {
        for hook in self.game.hooks() {
            self.comment(&globals::hook(self.game, hook));
            let parameter = Some(hook.parameter).filter(|it| !it.is_empty());
            if let Some(name) = parameter {
                _ = writeln!(self.text, "---@param {name} {}", self.given(hook.argument));
            }
            _ = writeln!(self.text, "function {}({}) end", hook.name, parameter.unwrap_or_default());
        }
    }

    fn globals(&mut self) {
        for global in globals::all(self.game) {
            let name = global.name;
            let ty = match name {
                "Mod" if self.game.class("ModLua").is_some() => "ModLua".to_owned(),
                "Object" => "table".into(),
                "Array" => "{ create: fun(): Array<any> }".into(),
                "Dictionary" | "Vector2" => format!("{{ create: fun(): {name} }}"),
                "Callable" if self.has("Dictionary") => "{ create: fun(body: function): function }".into(),
                "Callable" => "table".into(),
                "create_node" => "fun(class: string, name: string): Node|any".into(),
                "loadv" => "fun(path: string): any".into(),
                _ => self.given(Type::Object(name)),
            };
            self.comment(&global);
            _ = writeln!(self.text, "---@type {ty}\n{name} = nil");
        }
    }

    fn comment(&mut self, entry: &Entry) {
        self.text.push('\n');
        entry.meaning.iter().for_each(|meaning| _ = writeln!(self.text, "---{}", meaning.sentence));
    }

    fn has(&self, global: &str) -> bool {
        self.game.global(global).is_some()
    }

    fn value_types(&mut self) {
        let headings = [
            (
                "Array",
                "---Counts from 0. Loop over it with `for _, item in array:iter() do`.\n---@class Array<T>: { [integer]: T }",
            ),
            ("Dictionary", "---@class Dictionary\n---@field [any] any"),
            ("Vector2", "---@class Vector2\n---@field x number\n---@field y number"),
        ];
        for (ty, heading) in headings {
            if !self.has(ty) {
                continue;
            }
            _ = writeln!(self.text, "\n{heading}");
            for method in reference::builtin_members(self.game, ty) {
                let lists_it = |names: &str| names.split(' ').any(|name| name == method.name);
                let result = BUILTIN_RESULTS.iter().find(|(owner, names, _)| *owner == ty && lists_it(names));
                let parameters: String =
                    method.parameters.iter().flatten().map(|it| format!(", {it}: any")).collect();
                let result = result.map_or("any", |(.., result)| result);
                _ = writeln!(self.text, "---@field {} fun(self{parameters}): {result}", method.name);
            }
        }
    }

    fn classes(&mut self, is_wanted: impl Fn(&Class) -> bool) {
        let mut classes: Vec<&Class> = self.game.classes().filter(|class| is_wanted(class)).collect();
        classes.sort_by_key(|class| class.name);
        for class in classes {
            let base = class.lineage().nth(1).map(|base| format!(": {}", base.name)).unwrap_or_default();
            _ = writeln!(self.text, "\n---@class {}{base}", class.name);
            let own = class.members().take_while(|member| member.owner == class.name);
            let mut members: Vec<_> =
                own.filter(|it| !api::is_banned_member(class, it.name.as_bytes())).collect();
            members.sort_by_key(|member| member.name);
            for member in members {
                let Some(ty) = self.member_type(member) else { continue };
                // These words would be read as the field's scope.
                let scope = if matches!(member.name, "public" | "protected" | "private" | "package") {
                    "public "
                } else {
                    ""
                };
                // A getter's sentence would only repeat its name, and the file must stay small.
                if self.game.meaning(member.owner, member.name).is_some() {
                    let meaning = reference::meaning_of(self.game, member);
                    meaning.iter().for_each(|it| _ = writeln!(self.text, "---{}", it.sentence));
                }
                _ = writeln!(self.text, "---@field {scope}{} {ty}", member.name);
            }
        }
    }

    /// `None` for an enum, which a mod can't reach.
    fn member_type(&self, member: &Member) -> Option<String> {
        let signature = match member.kind {
            Kind::Field(ty) | Kind::Constant(ty, _) => return Some(self.given(ty)),
            Kind::Enum(_) => return None,
            Kind::Method(signature) => signature,
        };
        let parameters = signature
            .parameters()
            .map(|it| format!("{}{}: {}", it.name, if it.optional { "?" } else { "" }, self.taken(it.ty)))
            .chain(api::is_variadic(member).then(|| "...: any".to_owned()));
        let result = match signature.returns() {
            Type::Void => String::new(),
            ty => format!(": {}", self.given(ty)),
        };
        Some(format!("fun({}){result}", parameters.collect::<Vec<_>>().join(", ")))
    }

    /// The type of what the game gives a mod. `|any` keeps the completion, and allows a subclass's members.
    fn given(&self, ty: Type) -> String {
        match ty {
            Type::Object(name) if self.bases.contains(name) => format!("{name}|any"),
            Type::Array(Some(element)) => format!("Array<{}>", self.given(Type::parse(element))),
            _ => self.taken(ty),
        }
    }

    /// The type of what a mod may pass.
    fn taken(&self, ty: Type) -> String {
        match ty {
            Type::Bool => "boolean",
            Type::Int => "integer",
            Type::Float => "number",
            Type::String => "string",
            Type::Callable => "function",
            Type::Array(_) => "Array<any>",
            Type::Dictionary if self.has("Dictionary") => "Dictionary",
            Type::Vector2 if self.has("Vector2") => "Vector2",
            Type::Object(name) if self.game.class(name).is_some() => name,
            _ => "any",
        }
        .to_owned()
    }
}
