//! The calls in a spec that the `game` driver doesn't have.

use super::meaning::driver_table;
use crate::base::text::choices;
use crate::commands::reference::driver;
use crate::package::File;
use crate::package::syntax::{Node, Statement, walk};
use crate::{Code, Finding};

pub fn misspelt(file: &File) -> Vec<Finding> {
    let Ok(syntax) = file.syntax() else { return Vec::new() };
    let (mut used, mut defined) = (Vec::new(), Vec::new());
    walk(&syntax.chunk.body, &mut |node| match node {
        Node::Expr(expr) => used.extend(
            expr.as_member().and_then(|(object, name)| Some((driver_table(object)?, name, expr.focus))),
        ),
        Node::Statement(Statement::Assign { targets, .. }) => {
            defined.extend(targets.iter().filter_map(|it| Some(it.as_member()?.1)))
        }
        Node::Statement(_) => {}
    });
    let known = driver::TABLES.map(|(table, _)| (table, driver::members(table)));
    let finding = |(table, name, span)| {
        let names = known.iter().find(|(it, _)| *it == table)?.1.iter().map(|entry| entry.name);
        (!defined.contains(&name) && names.clone().all(|it| it != name)).then(|| {
            let finding = Finding::new(Code::UNKNOWN_MEMBER, format!("{table} has no `{name}`"));
            file.locate_unless_allowed(file.place(finding.help(choices(name, names)), span))
        })?
    };
    used.into_iter().filter_map(finding).collect()
}
