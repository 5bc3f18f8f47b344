//! The variables that a mod changes as it runs, and which of them a line depends on.

use std::sync::Arc;

use crate::base::text::words;
use crate::commands::check::recorder::Place;
use crate::game::api::Hook;
use crate::package::File;
use crate::package::syntax::{CHUNK, Expr, ExprKind, Node, Span, Statement, Syntax, walk};

/// A variable, or a field of one, that outlives the call which changes it.
pub struct Variable<'a> {
    pub name: &'a str,
    pub declared: Place,
    /// Where `on_save_import` sets it.
    pub imported: Option<Place>,
    /// It is only ever given true or false.
    pub is_switch: bool,
}

pub struct State<'a> {
    variables: Vec<Variable<'a>>,
    /// Each top-level function's name, file and text.
    functions: Vec<(&'a str, &'a File, Span)>,
}

/// The variable that `a.b[c]` starts from, and the last name in it.
fn root_and_name<'a>(syntax: &'a Syntax, target: &'a Expr) -> Option<(&'a Expr, &'a str)> {
    match &target.kind {
        ExprKind::Local(local) => {
            Some((target, &syntax.local(*local).name)).map(|(it, name)| (it, name.as_str()))
        }
        ExprKind::Global(name) => Some((target, name)),
        ExprKind::Index(table, key) => {
            root_and_name(syntax, table).map(|(root, name)| (root, key.as_string().unwrap_or(name)))
        }
        _ => None,
    }
}

impl<'a> State<'a> {
    pub fn of(files: &'a [Arc<File>]) -> Self {
        let mut state = Self { variables: Vec::new(), functions: Vec::new() };
        for (file, syntax) in files.iter().filter_map(|file| Some((&**file, file.syntax().ok()?))) {
            for statement in &syntax.chunk.body {
                let Statement::Assign { targets, values, .. } = statement else { continue };
                for (target, function) in targets
                    .iter()
                    .zip(values)
                    .filter_map(|(target, value)| Some((target, value.as_function()?)))
                {
                    let name = root_and_name(syntax, target).map_or("", |(_, name)| name);
                    state.functions.push((name, file, function.span));
                    let mut note = |target, value| {
                        state.note(file, syntax, target, value, name == Hook::SAVE_IMPORT.name)
                    };
                    walk(&function.body, &mut |node| match node {
                        Node::Statement(Statement::Assign { targets, values, declares: false, .. }) => {
                            targets.iter().zip(values).for_each(|(target, value)| note(target, value));
                        }
                        Node::Expr(call)
                            if let Some((callee, [list, .., value], _)) = call.as_call()
                                && &file.text[callee.span.range()] == "table.insert" =>
                        {
                            note(list, value)
                        }
                        _ => {}
                    });
                }
            }
        }
        state
    }

    fn note(&mut self, file: &'a File, syntax: &'a Syntax, target: &'a Expr, value: &Expr, is_import: bool) {
        let Some((root, name)) = root_and_name(syntax, target) else { return };
        let declaration = match root.as_local().map(|local| syntax.local(local)) {
            Some(local) => Some(local.span).filter(|_| local.function == CHUNK),
            None => root.as_global().and_then(|name| syntax.globals.assigned.get(name)).copied(),
        };
        let text = &file.text[value.span.range()];
        let is_game_object =
            text.starts_with("ModApiV1") && text.ends_with(')') || text.starts_with("create_node");
        let Some(declaration) = declaration.filter(|_| !is_game_object && value.as_function().is_none())
        else {
            return;
        };
        let place = |line| Place { file: file.name.clone(), line };
        let declared = place(file.position(declaration.start).0);
        let known = self.variables.iter().position(|it| it.name == name && it.declared == declared);
        let variable = match known {
            Some(index) => &mut self.variables[index],
            None => self.variables.push_mut(Variable { name, declared, imported: None, is_switch: true }),
        };
        variable.is_switch &= matches!(value.kind, ExprKind::Bool | ExprKind::Not(_))
            && !matches!(&target.kind, ExprKind::Index(_, key) if key.as_string().is_none());
        variable.imported = variable.imported.take().or(is_import.then(|| place(target.line)));
    }

    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    /// The variable most likely to blame: the nearest in the line's own function, or else one in a caller or a callee.
    pub fn behind(&self, place: &Place) -> Option<&Variable<'a>> {
        let holds = |file: &File, span: Span| {
            file.name == place.file
                && (file.position(span.start).0..=file.position(span.end).0).contains(&place.line)
        };
        let &(own, file, span) = self.functions.iter().find(|(_, file, span)| holds(file, *span))?;
        let leading: Vec<&str> =
            words(&file.text[span.start as usize..file.line_span(place.line)?.end as usize]).collect();
        let body = |(_, file, span): &(&str, &'a File, Span)| words(&file.text[span.range()]);
        let neighbours = self
            .functions
            .iter()
            .filter(|it| it.0 != own && (leading.contains(&it.0) || body(it).any(|word| word == own)));
        let mut names = leading.iter().rev().copied().chain(neighbours.flat_map(body));
        names.find_map(|name| self.variables.iter().find(|it| it.name == name))
    }
}
