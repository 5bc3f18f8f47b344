//! Beside each line that wrote to the game, what it did on the last play.

use std::collections::BTreeMap;

use lsp_types::{InlayHint, InlayHintLabel, InlayHintParams, InlayHintTooltip};

use crate::commands::check::Example;
use crate::frontends::lsp::places::Document;
use crate::frontends::lsp::workspace::Workspace;

pub fn answer(workspace: &Workspace, request: &InlayHintParams) -> Option<Vec<InlayHint>> {
    let (document, open) = workspace.find(&request.text_document.uri)?;
    let lines = Document::lines_of(request.range);
    let mut by_line = BTreeMap::<u32, Vec<&Example>>::new();
    for write in open?.writes.iter().filter(|it| it.file == document.file.name && lines.contains(&it.line)) {
        by_line.entry(write.line).or_default().push(write);
    }
    Some(by_line.into_iter().map(|(line, writes)| hint(document, line, &writes)).collect())
}

fn hint(document: &Document, line: u32, writes: &[&Example]) -> InlayHint {
    let mut typical = writes.to_vec();
    typical.sort_by_key(|write| &write.property);
    typical.dedup_by_key(|write| &write.property);
    let text = document.file.line(line).unwrap_or_default();
    let label = |write: &&Example| {
        let is_plain = typical.len() == 1 && text.contains(&write.property);
        let name = if is_plain { String::new() } else { format!("{}: ", write.property) };
        name + &write.brief
    };
    InlayHint {
        position: document.line_range(line).end,
        label: InlayHintLabel::String(typical.iter().map(label).collect::<Vec<_>>().join(", ")),
        tooltip: Some(InlayHintTooltip::String(
            writes.iter().map(|it| it.in_full.as_str()).collect::<Vec<_>>().join("\n"),
        )),
        padding_left: Some(true),
        padding_right: None,
        kind: None,
        text_edits: None,
        data: None,
    }
}
