//! The configuration block in `entry.lua`, as the community mod manager defines it.

use rustc_hash::FxHashMap;
use std::fmt::{self, Write};
use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Symbol, Token, TokenType};

pub const START: &str = "-- ===== MOD CONFIGURATION START =====";
pub const END: &str = "-- ===== MOD CONFIGURATION END =====";

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Setting {
    Bool(bool),
    Number(f64),
    Text(String),
    /// Any other Lua expression, as it is written.
    Other(String),
}

pub struct Entry {
    pub key: String,
    pub value: Setting,
    pub written: String,
    pub line: u32,
    span: Range<usize>,
}

pub struct Block {
    /// The line of `local config`.
    pub line: u32,
    /// From `local` to the opening brace, as it is written.
    pub opening: String,
    pub entries: Vec<Entry>,
    /// Between the braces.
    pub inside: Range<usize>,
    /// Lua takes the last of two equal keys.
    by_key: FxHashMap<String, usize>,
}

impl Setting {
    /// As Lua source. What the manager would trip over in a string is escaped.
    pub fn literal(&self, keep_decimal_point: bool) -> String {
        match self {
            Self::Number(number) if keep_decimal_point && number.fract() == 0.0 => format!("{number:.1}"),
            Self::Text(text) => {
                let mut literal = String::from('"');
                for character in text.chars() {
                    let second_dash = character == '-' && literal.ends_with('-');
                    if second_dash || character.is_ascii_control() || "\"\\}".contains(character) {
                        _ = write!(literal, "\\{:03}", character as u32);
                    } else {
                        literal.push(character);
                    }
                }
                literal + "\""
            }
            _ => self.to_string(),
        }
    }

    fn parse(tokens: &[Token], written: &str) -> Self {
        let text = if let [only] = tokens { crate::package::syntax::string_value(only) } else { None };
        let number =
            written.parse().ok().filter(|_| written.contains(|character: char| character.is_ascii_digit()));
        let scalar =
            text.map(Self::Text).or(number.map(Self::Number)).or(written.parse().ok().map(Self::Bool));
        scalar.unwrap_or_else(|| Self::Other(written.to_owned()))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(value) => value.fmt(f),
            Self::Text(text) | Self::Other(text) => f.write_str(text),
        }
    }
}

fn symbol(token: &Token) -> Option<Symbol> {
    if let TokenType::Symbol { symbol } = token.token_type() { Some(*symbol) } else { None }
}

fn line_ends(source: &[u8]) -> String {
    source.iter().filter(|byte| b"\r\n".contains(byte)).map(|byte| char::from(*byte)).collect()
}

impl Block {
    /// Works on the file's bytes, so that an edit can leave all others as they are. The error says what is missing.
    pub fn find(source: &[u8]) -> Result<Self, String> {
        // Of the same length as the bytes, whatever they are.
        let text: String =
            source.utf8_chunks().map(|it| it.valid().to_owned() + &"?".repeat(it.invalid().len())).collect();
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        let upper = text.to_ascii_uppercase();
        let start = upper.find(START).ok_or(format!("it has no line `{START}`"))?;
        let end = start + upper[start..].find(END).ok_or(format!("it has no line `{END}`"))?;

        let mut lexer = Lexer::new_lazy(&text[start..end], LuaVersion::luajit());
        let mut tokens = Vec::new();
        while let Some(LexerResult::Ok(token)) = lexer.process_next() {
            tokens.extend(Some(token).filter(|token| !token.token_type().is_trivia()));
        }
        let span = |tokens: &[Token]| {
            start + tokens[0].start_position().bytes()
                ..start + tokens[tokens.len() - 1].end_position().bytes()
        };
        let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_at = |offset: usize| line_ends.partition_point(|end| *end < offset) as u32 + 1;
        let opens = |four: &[Token]| four.iter().map(Token::to_string).eq(["local", "config", "=", "{"]);
        let first =
            tokens.windows(4).position(opens).ok_or("there is no `local config = {` between its markers")?;
        let opening = span(&tokens[first..first + 4]);

        let (mut entries, mut depth, mut field_start) = (Vec::<Entry>::new(), 0, first + 4);
        for (index, token) in tokens.iter().enumerate().skip(first + 4) {
            match symbol(token) {
                Some(Symbol::LeftBrace | Symbol::LeftParen | Symbol::LeftBracket) => depth += 1,
                Some(Symbol::RightBrace | Symbol::RightParen | Symbol::RightBracket) if depth > 0 => {
                    depth -= 1
                }
                Some(closer @ (Symbol::Comma | Symbol::Semicolon | Symbol::RightBrace)) if depth == 0 => {
                    if let [key, equals, value @ ..] = &tokens[field_start..index]
                        && symbol(equals) == Some(Symbol::Equal)
                        && !value.is_empty()
                    {
                        let (span, line) = (span(value), line_at(span(value).start));
                        let written = text[span.clone()].to_owned();
                        entries.push(Entry {
                            key: key.to_string(),
                            value: Setting::parse(value, &written),
                            written,
                            line,
                            span,
                        });
                    } else if let ([decimals], Some(last)) = (&tokens[field_start..index], entries.last_mut())
                        && matches!(decimals.token_type(), TokenType::Number { .. })
                        && start + decimals.start_position().bytes() == last.span.end + 1
                    {
                        // Lua reads 2,5 as 2 and a stray 5. An edit replaces both.
                        last.span.end = start + decimals.end_position().bytes();
                        last.written = text[last.span.clone()].to_owned();
                    }
                    field_start = index + 1;
                    if closer == Symbol::RightBrace {
                        let inside = opening.end..start + token.start_position().bytes();
                        return Ok(Self {
                            by_key: entries
                                .iter()
                                .enumerate()
                                .map(|(index, it)| (it.key.clone(), index))
                                .collect(),
                            line: line_at(opening.start),
                            opening: text[opening].to_owned(),
                            entries,
                            inside,
                        });
                    }
                }
                _ => {}
            }
        }
        Err("its `config` table doesn't close before the END marker".into())
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.by_key.get(key).map(|index| &self.entries[*index])
    }

    /// The span of `source` that sets one value, and the text for it. A missing key goes on a line of its own, unless lines must keep their numbers.
    pub fn replacement(
        &self,
        source: &[u8],
        key: &str,
        literal: &str,
        keep_lines: bool,
    ) -> (Range<usize>, String) {
        match self.entry(key) {
            Some(entry) if keep_lines => {
                (entry.span.clone(), format!("{literal}{}", line_ends(&source[entry.span.clone()])))
            }
            Some(entry) => (entry.span.clone(), literal.to_owned()),
            None => {
                let inside = &source[self.inside.clone()];
                let newline = match (source.contains(&b'\r'), source.contains(&b'\n')) {
                    _ if keep_lines => "",
                    (true, true) => "\r\n",
                    (true, false) => "\r",
                    (false, _) => "\n",
                };
                let next = inside.iter().find(|byte| !b" \t".contains(byte));
                let after = if matches!(next, Some(b'\r' | b'\n')) { "" } else { newline };
                (self.inside.start..self.inside.start, format!("{newline}    {key} = {literal},{after}"))
            }
        }
    }
}
