//! The LuaLS comments that give types: `---@param`, `---@type`, `---@return`, `---@class` and `---@alias`.

use full_moon::tokenizer::{Token, TokenReference, TokenType};

/// The annotations above one statement, each as its tag and the text after it.
#[derive(Default)]
pub struct Annotations(Vec<(String, String)>);

fn tagged(token: &Token) -> Option<(&str, &str)> {
    let TokenType::SingleLineComment { comment } = token.token_type() else { return None };
    let (tag, rest) =
        comment.strip_prefix('-')?.trim_start_matches('-').trim().split_once(char::is_whitespace)?;
    Some((tag.strip_prefix('@')?, rest.trim_start()))
}

/// The type that `text` starts with. A union may have spaces around its bars.
fn first_type(text: &str) -> Option<String> {
    text.replace(" |", "|").replace("| ", "|").split_whitespace().next().map(str::to_owned)
}

pub fn declared_type(comment: &Token) -> Option<String> {
    let (_, rest) = tagged(comment).filter(|(tag, _)| matches!(*tag, "class" | "alias"))?;
    crate::base::text::words(rest.trim_start_matches("(exact)")).next().map(str::to_owned)
}

impl Annotations {
    pub fn above(first: &TokenReference) -> Self {
        Self(first.leading_trivia().filter_map(tagged).map(|(tag, rest)| (tag.into(), rest.into())).collect())
    }

    /// The type after the first `---@TAG`.
    pub fn type_of(&self, wanted: &str) -> Option<String> {
        first_type(&self.0.iter().find(|(tag, _)| tag == wanted)?.1)
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let mut parameters = self
            .0
            .iter()
            .filter(|(tag, _)| tag == "param")
            .filter_map(|(_, rest)| rest.split_once(char::is_whitespace));
        first_type(parameters.find(|(annotated, _)| annotated.trim_end_matches('?') == name)?.1)
    }
}
