//! Which parts of the API some mods use, to tell which of the game's changes touch them.

use std::collections::HashSet;

use super::{Changes, Entry, EntryKind};
use crate::analysis::{Shape, Types};
use crate::base::error::refuse;
use crate::package::Package;
use crate::package::syntax::{Expr, Node, Statement, walk};
use crate::{Game, Result};

/// A name that more classes have, such as `price`, says too little about an object of unknown class.
const MOST_CLASSES_OF_A_RARE_NAME: usize = 2;

#[derive(Default)]
struct Uses {
    /// Each class that an object may have, with the member that is used.
    members: HashSet<(&'static str, String)>,
    /// Globals, and strings, which may name a class.
    names: HashSet<String>,
}

impl Changes {
    /// Keeps what the mods use, as either version reads them.
    pub fn keep_used_by(&mut self, packages: &[Package], games: [Game; 2]) -> Result<()> {
        let mut uses = Uses::default();
        for package in packages {
            let files = package.sources()?;
            if let Some(broken) = files.iter().find(|file| file.syntax().is_err()) {
                refuse!("{} has a syntax error; `towerhost check` shows it", broken.path.display());
            }
            for game in games {
                let types = Types::of(game, &files);
                for (index, syntax) in files.iter().flat_map(|file| file.syntax()).enumerate() {
                    let mut note = |expr: &Expr| uses.note(expr, games, |object| types.shape(index, object));
                    walk(&syntax.chunk.body, &mut |node| match node {
                        Node::Expr(expr) => note(expr),
                        Node::Statement(Statement::Assign { targets, .. }) => {
                            targets.iter().for_each(&mut note)
                        }
                        Node::Statement(_) => {}
                    });
                }
            }
        }
        self.entries.retain(|(_, entry)| uses.has(entry));
        Ok(())
    }
}

impl Uses {
    fn note(&mut self, expr: &Expr, games: [Game; 2], shape_of: impl Fn(&Expr) -> Shape) {
        self.names.extend(expr.as_any_global().or(expr.as_string()).map(String::from));
        let Some((object, name)) = expr.as_member() else { return };
        let classes: Vec<&str> = match shape_of(object) {
            Shape::Object(class) if class.script || class.member(name).is_some() => {
                class.lineage().map(|it| it.name).collect()
            }
            Shape::Object(_) | Shape::Unknown | Shape::Unset => {
                let owners = games.iter().flat_map(|game| game.classes().filter_map(|it| it.member(name)));
                let owners: HashSet<&str> = owners.map(|member| member.owner).collect();
                if owners.len() > MOST_CLASSES_OF_A_RARE_NAME { Vec::new() } else { Vec::from_iter(owners) }
            }
            _ => Vec::new(),
        };
        self.members.extend(classes.into_iter().map(|class| (class, name.to_owned())));
    }

    fn has(&self, entry: &Entry) -> bool {
        match entry.class {
            Some(class) => self.members.contains(&(class, entry.name.to_owned())),
            None => {
                self.names.contains(entry.name)
                    || (entry.kind == EntryKind::Class
                        && self.members.iter().any(|(class, _)| *class == entry.name))
            }
        }
    }
}
