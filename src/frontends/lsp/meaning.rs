//! What the name at a cursor stands for in the game, the driver or the mod's configuration.

use std::sync::Arc;

use lsp_types::TextDocumentPositionParams;

use super::cursor::Cursor;
use super::open_mod::OpenMod;
use super::overlap::Overlap;
use super::overlap::object_before;
use super::places::Document;
use super::workspace::Workspace;
use crate::Game;
use crate::analysis::{Shape, Types};
use crate::commands::reference::{self, Entry, driver, globals};
use crate::game::api::{Class, Hook};
use crate::package::syntax::{Expr, ExprKind};
use crate::package::{File, Package, choose_game, has_ending};

/// A place in an open Lua file.
pub struct Place<'a> {
    pub document: &'a Document,
    pub offset: usize,
    pub open: Option<&'a OpenMod>,
    pub package: Option<&'a Package>,
    pub game: Game,
    pub overlap: Overlap<'a>,
}

/// What stands before a dot or a colon.
#[derive(Clone, Copy)]
pub enum Owner {
    Object(&'static Class),
    Array,
    /// One of the driver's tables.
    Driver(&'static str),
    /// The table of the mod's configuration block.
    Config,
}

pub enum Meaning {
    Entry(Box<Entry>),
    ConfigKey,
}

/// Something, and whether lua-language-server knows it too.
pub struct Known<T> {
    pub it: T,
    pub to_luals: bool,
}

impl<'a> Place<'a> {
    pub fn find(workspace: &'a Workspace, at: &TextDocumentPositionParams) -> Option<Self> {
        let (document, open) = workspace.find(&at.text_document.uri)?;
        let package = open.and_then(|open| open.package.as_ref().ok());
        Some(Self {
            document,
            offset: document.offset(at.position),
            open,
            package,
            game: choose_game(workspace.options.setup.game, package.map_or(&[], std::slice::from_ref)).0,
            overlap: package.map_or(Overlap::NONE, |package| Overlap::of(workspace, package)),
        })
    }

    /// `None` in a manifest, a comment or a string.
    pub fn cursor_at(&self, offset: usize) -> Option<Cursor<'a>> {
        has_ending(&self.document.file.path, "lua").then(|| Cursor::at(self.document.text(), offset))?
    }

    /// Whether the file is a spec or a scenario, which has the driver in place of the bridge.
    pub fn is_script(&self) -> bool {
        self.open.is_none() || self.document.is_spec()
    }

    /// The owner of the member that is named, or about to be, at the cursor.
    pub fn owner(&self, cursor: &Cursor) -> Option<Known<Owner>> {
        let file = Arc::new(cursor.parsable(&self.document.file)?);
        let syntax = file.syntax().ok()?;
        let object = object_before(syntax, cursor.word.start)?;
        if let Some(table) = driver_table(object).filter(|_| self.is_script()) {
            return Some(Known { it: Owner::Driver(table), to_luals: self.overlap.has_types() });
        }
        let files = self.files_with(&file);
        let index = files.iter().position(|other| Arc::ptr_eq(other, &file))?;
        let shape = Types::of(self.game, &files).shape(index, object);
        let it = match shape {
            Shape::Object(class) => Owner::Object(class),
            Shape::Array(_) if !self.is_script() => Owner::Array,
            _ if &file.text[object.focus.range()] == "config" && self.package?.block().is_ok() => {
                let is_beside_block = self.package?.entry.name == file.name;
                return Some(Known {
                    it: Owner::Config,
                    to_luals: self.overlap.is_there() && is_beside_block,
                });
            }
            _ => return None,
        };
        Some(Known { it, to_luals: self.overlap.declared_shape(syntax, object) == Some(shape) })
    }

    /// The files that types are followed through, with `edited` in the place of its saved version.
    fn files_with(&self, edited: &Arc<File>) -> Vec<Arc<File>> {
        if self.is_script() {
            return vec![edited.clone(), Arc::new(driver_in_lua())];
        }
        let mut files = self.package.and_then(|package| package.sources().ok()).unwrap_or_default();
        match files.iter_mut().find(|file| file.name == edited.name) {
            Some(file) => *file = edited.clone(),
            None => files.push(edited.clone()),
        }
        files.retain(|file| file.syntax().is_ok());
        files
    }

    /// What an owner has, apart from the keys of the configuration.
    pub fn members(&self, owner: Owner) -> Vec<Entry> {
        match owner {
            Owner::Object(class) => reference::members(self.game, class),
            Owner::Array => reference::builtin_members(self.game, "Array"),
            Owner::Driver(table) => driver::members(table),
            Owner::Config => Vec::new(),
        }
    }

    pub fn meaning(&self, cursor: &Cursor) -> Option<Known<Meaning>> {
        let name = cursor.name();
        if !cursor.is_member() {
            return self.meaning_of_plain_name(cursor);
        }
        let Known { it: owner, to_luals } = self.owner(cursor)?;
        let entry = match owner {
            Owner::Config => return Some(Known { it: Meaning::ConfigKey, to_luals }),
            Owner::Object(class) => Entry::of_member(self.game, class, class.member(name)?),
            _ => self.members(owner).into_iter().find(|entry| entry.name == name)?,
        };
        Some(Known { it: Meaning::Entry(entry.into()), to_luals })
    }

    fn meaning_of_plain_name(&self, cursor: &Cursor) -> Option<Known<Meaning>> {
        let (name, package) = (cursor.name(), self.package.filter(|_| !self.is_script())?);
        let line = self.document.file.position(cursor.word.start as u32).0;
        let is_key =
            |block: crate::package::block::Block| block.entry(name).is_some_and(|it| it.line == line);
        if package.entry.name == self.document.file.name && package.block().is_ok_and(is_key) {
            return Some(Known { it: Meaning::ConfigKey, to_luals: self.overlap.is_there() });
        }
        let hook = Hook::named(name).map(|hook| globals::hook(self.game, hook));
        let entry = hook.or_else(|| globals::all(self.game).find(|global| global.name == name))?;
        Some(Known { it: Meaning::Entry(entry.into()), to_luals: self.overlap.has_types() })
    }
}

pub fn driver_table(object: &Expr) -> Option<&'static str> {
    let spelling = match &object.kind {
        ExprKind::Global(name) => name.clone(),
        _ => object.as_member().and_then(|(table, name)| Some(format!("{}.{name}", table.as_global()?)))?,
    };
    driver::TABLES.iter().map(|(table, _)| *table).find(|table| *table == spelling)
}

/// The part of the driver that gives game objects, as Lua that the analysis can follow.
fn driver_in_lua() -> File {
    let field = |(name, class): &(&str, &str)| {
        let object = format!("create_node('{class}')");
        let value = if *name == "world" { object } else { format!("function() return {object} end") };
        format!("game.{name} = {value}\n")
    };
    let text = format!("game = {{}}\n{}", driver::OBJECTS.iter().map(field).collect::<String>());
    File::new("game", "game", text.into())
}
