//! The editor's requests, one to a file.

mod code_action;
mod completion;
mod hover;
mod inlay_hint;
mod signature_help;
mod strings;

use lsp_server::ErrorCode;
use lsp_types::request::{
    CodeActionRequest, Completion, HoverRequest, InlayHintRequest, Request, SignatureHelpRequest,
};
use lsp_types::{MarkupContent, MarkupKind};
use serde_json::Value as Json;

use super::workspace::Workspace;
use crate::package::Package;

type Answer = Result<Json, (ErrorCode, String)>;

pub fn answer(workspace: &Workspace, method: &str, parameters: Json) -> Answer {
    match method {
        CodeActionRequest::METHOD => call::<CodeActionRequest>(code_action::answer, workspace, parameters),
        Completion::METHOD => call::<Completion>(completion::answer, workspace, parameters),
        HoverRequest::METHOD => call::<HoverRequest>(hover::answer, workspace, parameters),
        InlayHintRequest::METHOD => call::<InlayHintRequest>(inlay_hint::answer, workspace, parameters),
        SignatureHelpRequest::METHOD => {
            call::<SignatureHelpRequest>(signature_help::answer, workspace, parameters)
        }
        _ => Err((ErrorCode::MethodNotFound, format!("towerhost doesn't answer {method}"))),
    }
}

fn call<R: Request>(
    answer: fn(&Workspace, &R::Params) -> R::Result,
    workspace: &Workspace,
    parameters: Json,
) -> Answer {
    let parameters =
        serde_json::from_value(parameters).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
    serde_json::to_value(answer(workspace, &parameters))
        .map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

/// A signature, if there is one, and then paragraphs of plain text, which may be a user's and must stay text.
fn markup(kind: &MarkupKind, signature: Option<&str>, paragraphs: &[String]) -> MarkupContent {
    if *kind == MarkupKind::PlainText {
        let parts: Vec<&str> = signature.into_iter().chain(paragraphs.iter().map(String::as_str)).collect();
        return MarkupContent { kind: MarkupKind::PlainText, value: parts.join("\n\n") };
    }
    let escaped = |text: &String| {
        let escape = |character: char| {
            "\\`*_[]<>#|~&!".contains(character).then_some('\\').into_iter().chain([character])
        };
        let lines = text.lines().map(|line| line.trim().chars().flat_map(escape).collect::<String>());
        lines.collect::<Vec<_>>().join("  \n")
    };
    let code = signature.map(|signature| format!("```lua\n{signature}\n```"));
    let parts: Vec<String> = code.into_iter().chain(paragraphs.iter().map(escaped)).collect();
    MarkupContent { kind: MarkupKind::Markdown, value: parts.join("\n\n") }
}

/// What the block and `metadata.yaml` say of a configuration key.
fn config_facts(package: &Package, key: &str) -> Vec<String> {
    let (block, parameter) = (package.block().ok(), package.parameter(key));
    let facts = [
        parameter.map(|it| it.description.clone()).filter(|description| !description.is_empty()),
        block.as_ref().and_then(|block| block.entry(key)).map(|entry| format!("Set to {}.", entry.written)),
        parameter.and_then(|it| it.allowed()).map(|allowed| format!("Allowed: {allowed}.")),
    ];
    facts.into_iter().flatten().collect()
}
