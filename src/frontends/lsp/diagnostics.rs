//! A mod's findings as the protocol's diagnostics.

use std::collections::BTreeMap;
use std::path::Path;

use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, NumberOrString,
    PublishDiagnosticsParams,
};

use super::driver_calls;
use super::overlap::Overlap;
use super::places::Document;
use super::workspace::Workspace;
use crate::package::Package;
use crate::{Finding, Related, Severity};

const SOURCE: &str = "towerhost";

/// The diagnostics of each file of a mod that is open, has findings, or had some the last time.
pub fn to_publish(workspace: &mut Workspace, root: &Path) -> Vec<PublishDiagnosticsParams> {
    let empty = |document: &Document| {
        PublishDiagnosticsParams::new(document.uri.clone(), Vec::new(), document.version)
    };
    let mut files: BTreeMap<_, _> =
        workspace.documents_of(root).map(|it| (it.file.path.clone(), empty(it))).collect();
    match workspace.mods.get(root).map(|open| (&open.package, &open.findings)) {
        Some((Ok(package), findings)) => {
            let overlap = Overlap::of(workspace, package);
            for finding in findings.iter().filter(|finding| !overlap.reports(finding)) {
                let Some(document) = document_of(workspace, package, finding) else { continue };
                let file = files.entry(document.file.path.clone()).or_insert_with(|| empty(&document));
                file.diagnostics.push(diagnostic(workspace, package, &document, finding));
            }
            // With the editor types, lua-language-server underlines these itself.
            for spec in workspace.documents_of(root).filter(|it| it.is_spec() && !overlap.has_types()) {
                let found = driver_calls::misspelt(&spec.file);
                let file = files.entry(spec.file.path.clone()).or_insert_with(|| empty(spec));
                file.diagnostics.extend(found.iter().map(|it| diagnostic(workspace, package, spec, it)));
            }
        }
        Some((Err(problem), _)) => {
            for file in files.values_mut() {
                let range = Default::default();
                file.diagnostics.push(Diagnostic {
                    source: Some(SOURCE.into()),
                    ..Diagnostic::new_simple(range, problem.clone())
                });
            }
        }
        None => {}
    }
    let mut earlier = workspace.published.remove(root).unwrap_or_default();
    earlier.retain(|uri| files.values().all(|file| file.uri != *uri));
    let shown = files.values().filter(|file| !file.diagnostics.is_empty()).map(|file| file.uri.clone());
    workspace
        .published
        .extend(Some((root.to_owned(), shown.collect::<Vec<_>>())).filter(|(_, it)| !it.is_empty()));
    // Clearing comes first, since an editor may take two spellings of a URI for one file.
    let cleared = earlier.into_iter().map(|uri| PublishDiagnosticsParams::new(uri, Vec::new(), None));
    cleared.chain(files.into_values()).collect()
}

/// A finding about the whole mod stands in its entry file.
pub fn document_of(workspace: &Workspace, package: &Package, finding: &Finding) -> Option<Document> {
    let own = finding.file.as_ref().and_then(|name| workspace.document_in(package, name));
    own.or_else(|| workspace.document_in(package, &package.entry.name))
}

/// The message, the help, and how the finding came about.
pub fn wording(finding: &Finding) -> String {
    let lines = [
        Some(finding.message.clone()),
        finding.help.as_ref().map(|help| format!("help: {help}")),
        (!finding.games.is_empty()).then(|| format!("in game {}", finding.games.join(", "))),
        finding.scenario.as_ref().map(|scenario| format!("to see it, run: {scenario}")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub fn diagnostic(
    workspace: &Workspace,
    package: &Package,
    document: &Document,
    finding: &Finding,
) -> Diagnostic {
    let related = |related: &Related| {
        let document = workspace.document_in(package, &related.file)?;
        let location = Location::new(document.uri.clone(), document.line_range(related.line));
        Some(DiagnosticRelatedInformation { location, message: related.message.clone() })
    };
    let own = finding.related.iter().filter(|it| it.mod_id.as_ref().is_none_or(|id| *id == package.id));
    Diagnostic {
        range: document.range_of_finding(finding),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::HINT,
        }),
        code: Some(NumberOrString::String(finding.code.name().into())),
        source: Some(SOURCE.into()),
        message: wording(finding),
        related_information: Some(own.filter_map(related).collect::<Vec<_>>()).filter(|all| !all.is_empty()),
        ..Diagnostic::default()
    }
}
