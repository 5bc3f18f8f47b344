//! Quick fixes: a finding's own edits, and the comment that allows it.

use std::collections::HashMap;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, CodeActionResponse, Range, TextEdit,
    WorkspaceEdit,
};

use crate::Edit;
use crate::base::text::count;
use crate::frontends::lsp::diagnostics::{diagnostic, document_of};
use crate::frontends::lsp::overlap::Overlap;
use crate::frontends::lsp::places::Document;
use crate::frontends::lsp::workspace::Workspace;
use crate::package::{Package, has_ending};
use crate::package::{metadata, parameter_edits};
use crate::{Finding, Severity};
use std::ops::RangeInclusive;

pub fn answer(workspace: &Workspace, request: &CodeActionParams) -> Option<CodeActionResponse> {
    let is_wanted = |kind: &CodeActionKind| [CodeActionKind::EMPTY, CodeActionKind::QUICKFIX].contains(kind);
    request.context.only.as_ref().is_none_or(|kinds| kinds.iter().any(is_wanted)).then_some(())?;
    let (document, open) = workspace.find(&request.text_document.uri)?;
    let (open, lines) = (open?, Document::lines_of(request.range));
    let package = open.package.as_ref().ok()?;
    let (mut fixes, mut allowances) = (Vec::new(), Vec::<CodeAction>::new());
    for finding in open.findings.iter().filter(|finding| lines.contains(&finding.line.unwrap_or(1))) {
        if document_of(workspace, package, finding).is_none_or(|own| own.file.path != document.file.path) {
            continue;
        }
        let action = |title: String, edit: WorkspaceEdit| CodeAction {
            title,
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic(workspace, package, document, finding)]),
            edit: Some(edit),
            ..CodeAction::default()
        };
        if let Some((fix, edit)) =
            finding.fix.as_ref().and_then(|fix| Some((fix, edits(workspace, package, &fix.edits)?)))
        {
            fixes.push(CodeAction { is_preferred: Some(fix.safe), ..action(fix.title.clone(), edit) });
        }
        // The comment wouldn't take away lua-language-server's underline.
        let is_ours = !Overlap::of(workspace, package).reports(finding);
        if let Some(edit) = allowance(document, finding).filter(|_| is_ours)
            && allowances.iter().all(|known| known.edit.as_ref() != Some(&edit))
        {
            allowances.push(action(format!("Allow {} on this line", finding.code), edit));
        }
    }
    fixes.extend(missing_parameters(workspace, package, document, &lines));
    Some(fixes.into_iter().chain(allowances).map(CodeActionOrCommand::CodeAction).collect())
}

/// What `config --sync` does, offered on a key that has no parameter.
fn missing_parameters(
    workspace: &Workspace,
    package: &Package,
    document: &Document,
    lines: &RangeInclusive<u32>,
) -> Option<CodeAction> {
    let block = package.block().ok().filter(|_| document.file.name == package.entry.name)?;
    let entries = parameter_edits::undeclared(package, &block);
    entries.iter().find(|entry| lines.contains(&entry.line))?;
    let edit = parameter_edits::new_parameters(package, &*package.files.get(metadata::NAME)?, &entries)?;
    let title = format!("Add {} to {}", count(entries.len(), "missing parameter"), metadata::NAME);
    Some(CodeAction {
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(edits(workspace, package, &[edit])?),
        ..CodeAction::default()
    })
}

#[expect(clippy::mutable_key_type, reason = "the protocol's own map has URIs for keys")]
fn edits(workspace: &Workspace, package: &Package, edits: &[Edit]) -> Option<WorkspaceEdit> {
    let mut changes = HashMap::<_, Vec<TextEdit>>::new();
    for edit in edits {
        let document = workspace.document_in(package, &edit.file)?;
        let change = TextEdit::new(document.range_of_edit(edit), edit.text.clone());
        changes.entry(document.uri).or_default().push(change);
    }
    Some(WorkspaceEdit::new(changes))
}

/// Puts `towerhost: allow(CODE)` on a line of its own above a finding that is no error.
fn allowance(document: &Document, finding: &Finding) -> Option<WorkspaceEdit> {
    let line = finding.line.filter(|_| finding.severity < Severity::Error)?;
    let marks = [("lua", "--"), ("jsonc", "//"), ("yaml", "#")];
    let (_, mark) = marks.iter().find(|(ending, _)| has_ending(&document.file.path, ending))?;
    let text = document.file.line(line)?;
    let indentation = &text[..text.len() - text.trim_start().len()];
    let newline = if document.text().contains("\r\n") { "\r\n" } else { "\n" };
    let start = document.line_range(line).start;
    let comment = format!("{mark} towerhost: allow({}){newline}{indentation}", finding.code);
    Some(WorkspaceEdit::new(
        [(document.uri.clone(), vec![TextEdit::new(Range::new(start, start), comment)])].into(),
    ))
}
