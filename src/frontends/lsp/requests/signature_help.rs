//! The parameters of the call that is being typed.

use lsp_types::{
    Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams,
    SignatureInformation,
};

use crate::commands::reference::EntryKind;
use crate::frontends::lsp::meaning::{Known, Meaning, Place};
use crate::frontends::lsp::workspace::Workspace;

pub fn answer(workspace: &Workspace, request: &SignatureHelpParams) -> Option<SignatureHelp> {
    let place = Place::find(workspace, &request.text_document_position_params)?;
    // Inside a string there is no cursor, but there is one at its opening quote.
    let at_quote = || place.cursor_at(place.document.text()[..place.offset].rfind(['"', '\''])?);
    let cursor =
        place.cursor_at(place.offset).or_else(|| place.cursor_at(number_start(&place)?)).or_else(at_quote)?;
    let call = cursor.call()?;
    let callee = place.cursor_at(cursor.leading_to(&call).next()?.0)?;
    let Known { it: Meaning::Entry(entry), to_luals: false } = place.meaning(&callee)? else { return None };
    let parameters = entry.parameters.as_ref().filter(|_| entry.kind != EntryKind::Hook)?;

    let label = entry.qualified();
    let mut start = (label.find('(')? + 1) as u32;
    let information = |parameter: &String| {
        let span = [start, start + parameter.len() as u32];
        start = span[1] + ", ".len() as u32;
        ParameterInformation { label: ParameterLabel::LabelOffsets(span), documentation: None }
    };
    let takes_any_number = parameters.last().is_some_and(|last| last.starts_with("..."));
    let active = if takes_any_number { call.commas.min(parameters.len() as u32 - 1) } else { call.commas };
    let signature = SignatureInformation {
        parameters: Some(parameters.iter().map(information).collect()),
        documentation: Some(Documentation::String(entry.facts().join("\n\n"))),
        active_parameter: None,
        label,
    };
    Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some(active),
    })
}

/// The start of the number that is being typed, if one is.
fn number_start(place: &Place) -> Option<usize> {
    let before =
        place.document.text()[..place.offset].trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    Some(before.len()).filter(|start| *start < place.offset)
}
