//! Reads and writes of a name that an object's class lacks, or that one of the mod's own tables never gets.

use rustc_hash::FxHashMap;

use super::{Analysis, Source};
use crate::analysis::shape::{Shape, Site};
use crate::analysis::wording::differs_by_version;
use crate::analysis::wording::{self, Access, builtin};
use crate::game::api::{Class, is_banned_member};
use crate::package::syntax::{Accessor, Expr, ExprKind, Guard};
use crate::{Code, Finding, Game};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut judge = Judge { analysis, judged: FxHashMap::default() };
    let mut accessors = FxHashMap::<Site, Vec<&Accessor>>::default();
    for source in &analysis.sources {
        for accessor in &source.syntax.accessors().all {
            accessors.entry((source.index, accessor.function)).or_default().push(accessor);
        }
    }
    let mut findings = analysis.each_expr(|source, expr| judge.member(source, expr, false));
    for (source, target, _) in analysis.assignments() {
        findings.extend(judge.member(source, target, true).map(|finding| source.place(finding, target)));
    }
    for (source, call) in analysis.expressions() {
        findings.extend(judge.through_helper(source, call, &accessors));
    }
    findings
}

struct Judge<'a> {
    analysis: &'a Analysis<'a>,
    /// Judging looks through every class of every version.
    judged: FxHashMap<(&'static str, &'a str, Access), Option<Finding>>,
}

impl<'a> Judge<'a> {
    fn member(&mut self, source: &Source, expr: &'a Expr, writes: bool) -> Option<Finding> {
        let (object, name) = expr.as_member()?;
        match source.shape(object) {
            Shape::Object(class) if class.member(name).is_none() => {
                let access = match writes {
                    true => Access::Write,
                    false if source.syntax.guards().is_tested(expr) => Access::Probe,
                    false
                        if source.syntax.accessors().is_probe(expr.line)
                            && differs_by_version(class.name, name) =>
                    {
                        Access::Probe
                    }
                    false => Access::Read,
                };
                let finding = self.of_class(class, name, access)?;
                after_guards(finding, source, class, object, expr, writes)
            }
            // A mod can add methods to Array by writing to its metatable.
            Shape::Array(_)
                if name.parse::<f64>().is_err() && !self.analysis.types.is_set_on_unknown(name) =>
            {
                builtin::bad_call("Array", name, None)
            }
            Shape::Table(table) if !writes && source.shape(expr) == Shape::Unknown => {
                self.of_table(table, name)
            }
            _ => None,
        }
    }

    fn of_class(&mut self, class: &'static Class, name: &'a str, access: Access) -> Option<Finding> {
        if class.member(name).is_some() || is_banned_member(class, name.as_bytes()) {
            return None;
        }
        let judge = || wording::unknown_member(self.analysis.game, class, name, access);
        self.judged.entry((class.name, name, access)).or_insert_with(judge).clone()
    }

    /// Reading a field that is never set is common and harmless, so only a slip of the keyboard is reported.
    fn of_table(&self, table: Site, name: &str) -> Option<Finding> {
        const SHORTEST_NAME: usize = 5;
        const NEIGHBOURS: usize = 24;
        let Analysis { types, unread, package, .. } = self.analysis;
        let table = types.table(table).filter(|table| !table.is_open && unread.is_empty())?;
        let place = table.fields.binary_search_by(|(field, _)| field.as_str().cmp(name)).err()?;
        if name.len() < SHORTEST_NAME || package.parameter(name).is_some() || types.is_set_on_unknown(name) {
            return None;
        }
        let mut near = table.fields[place.saturating_sub(NEIGHBOURS)..].iter().take(2 * NEIGHBOURS);
        let (meant, _) = near.find(|(field, _)| crate::base::text::is_slip(name, field))?;
        let message = format!("nothing sets `{name}` in this table, so it reads as nil");
        Some(Finding::new(Code::UNKNOWN_MEMBER, message).meaning(meant).about(name))
    }

    /// For `set(user, "name", 1)`, where `set` does `object[key] = value`.
    fn through_helper(
        &mut self,
        source: &Source,
        call: &'a Expr,
        accessors: &FxHashMap<Site, Vec<&Accessor>>,
    ) -> Option<Finding> {
        let (callee, arguments, colon) = call.as_call()?;
        let Shape::Function(helper) = source.shape(callee) else { return None };
        let accessors = accessors.get(&helper)?;
        let receiver = if let (ExprKind::Index(object, _), true) = (&callee.kind, colon) {
            Some(&**object)
        } else {
            None
        };
        let argument = |index| receiver.into_iter().chain(arguments).nth(index);
        let accessor = accessors.iter().max_by_key(|accessor| accessor.writes)?;
        let (object, key) = (argument(accessor.object?)?, argument(accessor.key)?);
        let Shape::Object(class) = source.shape(object) else { return None };
        let inside = &self.analysis.sources[helper.0];
        if accessor.lines.clone().any(|line| inside.file.allows(Code::UNKNOWN_MEMBER, line)) {
            return None;
        }
        let is_probe =
            accessors.iter().any(|it| inside.syntax.guards().tests_computed_key(*it.lines.start()));
        let asks_for_version = inside.syntax.accessors().is_probe(*accessor.lines.start())
            && differs_by_version(class.name, key.as_string()?);
        let access = match (is_probe || asks_for_version, accessor.writes) {
            (true, _) => Access::Probe,
            (_, true) => Access::Write,
            _ => Access::Read,
        };
        let finding = self.of_class(class, key.as_string()?, access)?;
        let finding = after_guards(finding, source, class, object, key, accessor.writes)?;
        // A helper that tests the member is there to try names that may be absent.
        let finding = match is_probe && finding.meant.is_none() {
            true => finding.note_if(true),
            false => finding,
        };
        let how = if accessor.writes { "the helper writes it here" } else { "the helper reads it here" };
        Some(source.place(finding.related(&inside.file.name, *accessor.lines.start(), how), key))
    }
}

/// What is left of a finding once the tests that lead to it are counted.
fn after_guards(
    finding: Finding,
    source: &Source,
    class: &'static Class,
    object: &Expr,
    place: &Expr,
    writes: bool,
) -> Option<Finding> {
    let (guards, name) = (source.syntax.guards().around(place.focus.start), finding.subject.as_str());
    let is_same_object =
        |guard: &Guard| guard.object.is_some_and(|it| source.text(it) == source.text(object.span));
    let own = guards.iter().find(|guard| guard.exists && guard.name == name && is_same_object(guard));
    if !guards.is_empty() && differs_by_version(class.name, name) {
        return guards.iter().all(|guard| !tells_versions_apart(class.name, &guard.name)).then_some(finding);
    }
    match own {
        Some(guard) if guard.is_asked => Some(finding.note_if(true)),
        // The test has a finding of its own. A write is what the author is after, so it keeps one too.
        Some(_) if !writes => None,
        _ => Some(finding),
    }
}

/// Whether a test of `name` is a way to ask which version of the game is running.
fn tells_versions_apart(class: &str, name: &str) -> bool {
    let has_global = |game: Game| game.global(name).is_some();
    let is_of_version = Game::known()
        .any(|game| game.class("SemVerVersion").and_then(|it| it.member(name)).is_some_and(|it| it.script));
    is_of_version
        || [class, "ModApiV1"].iter().any(|class| differs_by_version(class, name))
        || (Game::known().any(has_global) && !Game::known().all(has_global))
}
