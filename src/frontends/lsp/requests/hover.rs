//! A name's type, the game versions that have it, and whether it is simulated.

use lsp_types::{Hover, HoverContents, HoverParams};

use super::{config_facts, markup};
use crate::Finding;
use crate::frontends::lsp::diagnostics::wording;
use crate::frontends::lsp::meaning::{Known, Meaning, Place};
use crate::frontends::lsp::workspace::Workspace;

pub fn answer(workspace: &Workspace, request: &HoverParams) -> Option<Hover> {
    let at = &request.text_document_position_params;
    let place = Place::find(workspace, at)?;
    let cursor = place.cursor_at(place.offset).filter(|cursor| !cursor.name().is_empty());
    let (signature, mut facts) =
        match cursor.as_ref().and_then(|cursor| Some((cursor, place.meaning(cursor)?))) {
            Some((_, Known { it: Meaning::Entry(entry), to_luals })) => {
                ((!to_luals).then(|| entry.qualified()), entry.facts())
            }
            Some((cursor, Known { it: Meaning::ConfigKey, .. })) => {
                (None, config_facts(place.package?, cursor.name()))
            }
            None => (None, Vec::new()),
        };
    // Where lua-language-server does the underlining, this is how the author learns what the game would do.
    let is_here = |finding: &&Finding| {
        let range = place.document.range_of_finding(finding);
        finding.file.as_ref() == Some(&place.document.file.name)
            && (range.start..=range.end).contains(&at.position)
    };
    let findings = place.open.iter().flat_map(|open| &open.findings).filter(is_here);
    facts.extend(findings.filter(|finding| place.overlap.reports(finding)).map(wording));
    (!facts.is_empty()).then(|| Hover {
        contents: HoverContents::Markup(markup(&workspace.hover_format, signature.as_deref(), &facts)),
        range: cursor.map(|cursor| place.document.range(cursor.word)),
    })
}
