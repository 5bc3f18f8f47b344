//! Hooks where the game doesn't look for them: in a local, in a table, or under another spelling such as
//! `onUserSpawned`. A mod that has no other way to act is `inert-mod`, and in any other each is a `dead-hook`.

use rustc_hash::FxHashSet;

use super::{Analysis, Source};
use crate::analysis::shape::Shape;
use crate::analysis::wording::letters;
use crate::game::api::Hook;
use crate::package::syntax::{CHUNK, Expr, ExprKind, Span, Statement};
use crate::{Code, Finding};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        analysis.sources.iter().flat_map(|it| local_hooks(analysis, it)).collect();
    if !analysis.unread.is_empty() || analysis.sources.iter().any(|source| source.syntax.globals.dynamic) {
        return findings;
    }
    let mut misplaced = [misspelt_hooks(analysis), table_hooks(analysis)].concat().into_iter();
    let has_live_hook = analysis.game.hooks().any(|hook| is_defined(analysis, hook));
    if misplaced.len() == 0 || has_live_hook || analysis.may_change_game((0, CHUNK)) {
        findings.extend(misplaced);
    } else if let Some(first) = misplaced.next() {
        let message = format!("this mod does nothing: {}", first.message);
        let inert = Finding { code: Code::INERT_MOD, message, ..first };
        findings.push(misplaced.fold(inert, |mut inert, other| {
            if let (Some(fix), Some(more)) = (&mut inert.fix, other.fix) {
                fix.title = "Make each a global hook".into();
                fix.edits.extend(more.edits);
            }
            inert.related(other.file.as_deref().unwrap_or_default(), other.line.unwrap_or(1), other.message)
        }));
    }
    findings
}

/// The hook that a name stands for, whatever its letter case and underscores.
fn hook_like(analysis: &Analysis, name: &str) -> Option<&'static Hook> {
    let wanted = letters(name.get(..2).filter(|start| start.eq_ignore_ascii_case("on")).and(Some(name))?);
    analysis.game.hooks().find(|hook| letters(hook.name) == wanted)
}

/// As `hook_like`, but the name may also lack its `on_`, or have one slip.
fn hook_near(analysis: &Analysis, name: &str) -> Option<&'static Hook> {
    let given = letters(name);
    analysis.game.hooks().find(|hook| {
        let right = letters(hook.name);
        right.strip_prefix("on") == Some(given.as_str())
            || (given.len().abs_diff(right.len()) <= 1 && strsim::osa_distance(&given, &right) <= 1)
    })
}

fn is_defined(analysis: &Analysis, hook: &Hook) -> bool {
    analysis.sources.iter().any(|source| source.syntax.globals.assigned.contains_key(hook.name))
}

fn local_hooks(analysis: &Analysis, source: &Source) -> Vec<Finding> {
    let judge = |statement: &Statement| {
        let Statement::Assign { targets, values, declares: true, span } = statement else { return None };
        let ([target], [value]) = (&targets[..], &values[..]) else { return None };
        let (local, function, name) = (target.as_local()?, value.as_function()?, source.text(target.focus));
        let hook = Hook::named(name).filter(|hook| analysis.game.calls(hook))?;
        if source.expressions.iter().any(|expr| expr.as_local() == Some(local)) {
            return None;
        }
        let finding =
            Finding::new(Code::DEAD_HOOK, format!("the game can't call `{name}`, because it is local"));
        let finding = finding.help("take out the `local`").about(name);
        let keyword = Span { start: span.start, end: target.span.start.min(function.span.start) };
        let edit = (!is_defined(analysis, hook)).then(|| source.file.edit(keyword, ""));
        Some(source.place(finding.offer("Take out the `local`", edit), target))
    };
    source.syntax.chunk.body.iter().filter_map(judge).collect()
}

fn misspelt_hooks(analysis: &Analysis) -> Vec<Finding> {
    let findings = analysis.assignments().filter_map(|(source, target, value)| {
        // The `dead_hook` rule judges the names that start right.
        let name = target.as_any_global().filter(|name| !name.starts_with("on_"))?;
        let is_used = analysis.sources.iter().any(|source| source.syntax.globals.mentioned.contains(name));
        value?.as_function().filter(|_| !is_used)?;
        let hook = hook_near(analysis, name).filter(|hook| !is_defined(analysis, hook))?;
        let finding = Finding::new(Code::DEAD_HOOK, format!("game {} never calls `{name}`", analysis.game));
        Some(
            source.place(
                finding.meaning(hook.name).help(format!("spell it {}", hook.name)).about(name),
                target,
            ),
        )
    });
    findings.collect()
}

fn table_hooks(analysis: &Analysis) -> Vec<Finding> {
    let mut read = FxHashSet::default();
    let mut indexed = FxHashSet::default();
    for (source, expr) in analysis.expressions() {
        if let ExprKind::Index(table, key) = &expr.kind {
            match (key.as_string(), source.shape(table)) {
                (Some(name), _) => _ = read.insert(name),
                (None, Shape::Table(table)) => _ = indexed.insert(table),
                _ => {}
            }
        }
    }
    let judge = |source: &Source, table: Shape, name: &str, value: &Expr| {
        let hook =
            hook_like(analysis, name).filter(|hook| !is_defined(analysis, hook) && !read.contains(name))?;
        let Shape::Table(table) = table else { return None };
        analysis.types.table(table).filter(|it| !it.is_read_whole && !indexed.contains(&table))?;
        matches!(source.shape(value), Shape::Function(_)).then_some(())?;
        let message = format!("the game can't call `{name}`, because it is in a table");
        let help = format!("the game calls only global functions; write `function {}(...)`", hook.name);
        Some((Finding::new(Code::DEAD_HOOK, message).help(help).about(name), hook))
    };
    let assigned = analysis.assignments().filter_map(|(source, target, value)| {
        let ((table, name), value) = (target.as_member()?, value?);
        let (finding, hook) = judge(source, source.shape(table), name, value)?;
        // A method would lose its `self`.
        let edit =
            (!source.text(target.span).contains(':')).then(|| source.file.edit(target.span, hook.name));
        Some(source.place(finding.offer("Make it a global hook", edit), target))
    });
    let listed = analysis.expressions().flat_map(|(source, table)| {
        let fields = if let ExprKind::Table(fields) = &table.kind { &fields[..] } else { &[] };
        fields.iter().filter_map(move |(key, value)| {
            let (finding, _) = judge(source, source.shape(table), key.as_ref()?.as_string()?, value)?;
            Some(source.place(finding, key.as_ref()?))
        })
    });
    assigned.chain(listed).collect()
}
