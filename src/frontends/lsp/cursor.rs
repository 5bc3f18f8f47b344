//! The word at a place in Lua text that may be half typed, what is open around it, and how to make that text parse.

use std::ops::Range;

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, TokenType};

use crate::package::File;

/// How many broken lines above the word may be blanked.
const MOST_BLANKED: usize = 3;

pub struct Cursor<'a> {
    text: &'a str,
    /// The name that the place is in or at the end of. Empty where none has been typed yet.
    pub word: Range<usize>,
    /// The tokens before the word, without comments.
    tokens: Vec<Range<usize>>,
    /// The brackets and blocks that are open at the word, outermost first.
    open: Vec<Open>,
}

struct Open {
    /// The index of the token that opened it.
    token: usize,
    closer: &'static str,
    commas: u32,
}

/// The innermost bracket around the word.
pub struct Bracket<'a> {
    pub opener: &'a str,
    /// The index of its token.
    pub token: usize,
    pub commas: u32,
}

impl<'a> Cursor<'a> {
    /// `None` inside a comment, a string or a number.
    pub fn at(text: &'a str, offset: usize) -> Option<Self> {
        let is_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let start = text[..offset].trim_end_matches(is_name).len();
        let end = text.len() - text[offset..].trim_start_matches(is_name).len();
        let is_number = text[start..end].starts_with(|first: char| first.is_ascii_digit());
        let end = if is_number && start < offset {
            return None;
        } else if is_number {
            start
        } else {
            end
        };
        let mut cursor = Self { text, word: start..end, tokens: Vec::new(), open: Vec::new() };
        // The underscore comes out as a name of its own only if the place is in code.
        let before = format!("{}_", &text[..start]);
        let mut lexer = Lexer::new_lazy(&before, LuaVersion::luajit());
        for result in std::iter::from_fn(|| lexer.process_next()).take(before.len() + 1) {
            let (LexerResult::Ok(token) | LexerResult::Recovered(token, _)) = result else { continue };
            let span = token.start_position().bytes()..token.end_position().bytes();
            if span.end > start {
                let is_own_name =
                    span.start == start && matches!(token.token_type(), TokenType::Identifier { .. });
                return is_own_name.then_some(cursor);
            }
            if !token.token_type().is_trivia() {
                cursor.pass(span);
            }
        }
        None
    }

    fn pass(&mut self, span: Range<usize>) {
        let (spelling, token) = (&self.text[span.clone()], self.tokens.len());
        self.tokens.push(span);
        let closers: &[&str] = match spelling {
            "(" => &[")"],
            "[" => &["]"],
            "{" => &["}"],
            "if" => &["end", "then"],
            "elseif" => &["then"],
            "while" | "for" => &["end", "do"],
            "repeat" => &["until true"],
            "function" => &["end"],
            "do" if self.open.last().is_none_or(|open| open.closer != "do") => &["end"],
            ")" | "]" | "}" | "then" | "do" | "end" | "until" => {
                let closed = self.open.iter().rposition(|open| open.closer.starts_with(spelling));
                return self.open.truncate(closed.unwrap_or(self.open.len()));
            }
            "," => return self.open.last_mut().into_iter().for_each(|open| open.commas += 1),
            _ => &[],
        };
        self.open.extend(closers.iter().map(|closer| Open { token, closer, commas: 0 }));
    }

    pub fn name(&self) -> &'a str {
        &self.text[self.word.clone()]
    }

    /// The span of the token that stands `back` tokens before the word: 1 for the one just before it.
    pub fn span_before(&self, back: usize) -> Option<Range<usize>> {
        self.tokens.get(self.tokens.len().checked_sub(back)?).cloned()
    }

    /// The text of that token, or nothing.
    pub fn before(&self, back: usize) -> &'a str {
        self.span_before(back).map_or("", |span| &self.text[span])
    }

    pub fn is_member(&self) -> bool {
        matches!(self.before(1), "." | ":")
    }

    pub fn is_at_top_level(&self) -> bool {
        self.open.is_empty()
    }

    /// `None` if a block is nearer, as in the body of a function that is an argument.
    pub fn bracket(&self) -> Option<Bracket<'a>> {
        self.open.last().and_then(|open| self.as_bracket(open))
    }

    /// The parenthesis of the call whose arguments the word is among, even inside a table.
    pub fn call(&self) -> Option<Bracket<'a>> {
        self.open.iter().rev().map_while(|open| self.as_bracket(open)).find(|bracket| bracket.opener == "(")
    }

    fn as_bracket(&self, open: &Open) -> Option<Bracket<'a>> {
        let opener = &self.text[self.tokens[open.token].clone()];
        matches!(opener, "(" | "[" | "{").then_some(Bracket {
            opener,
            token: open.token,
            commas: open.commas,
        })
    }

    /// The tokens before a bracket, nearest first, each with the offset of its start.
    pub fn leading_to(&self, bracket: &Bracket) -> impl Iterator<Item = (usize, &'a str)> {
        self.tokens[..bracket.token].iter().rev().map(|span| (span.start, &self.text[span.clone()]))
    }

    /// The file, changed as little as will make it parse. A name starts where the word does, and the code before it
    /// keeps its offsets.
    pub fn parsable(&self, file: &File) -> Option<File> {
        let text = self.text;
        let (head, name, rest) = (&text[..self.word.start], self.name(), &text[self.word.end..]);
        // What follows a dot may be the start of a name that is a keyword so far.
        let name = if self.is_member() || name.is_empty() { "_" } else { name };
        let line_start = head.rfind('\n').map_or(0, |at| at + 1);
        let later_lines = rest.find('\n').map_or("", |at| &rest[at..]);
        let closers = |from: usize| {
            let open = self.open.iter().rev().filter(|open| self.tokens[open.token].start >= from);
            open.map(|open| format!(" {}", open.closer)).collect::<String>()
        };
        let endings = [
            rest.to_owned(),
            format!("(){rest}"),
            format!("(){}{later_lines}", closers(line_start)),
            format!("(){}", closers(0)),
        ];
        let attempt = |head: &str, ending: &str| {
            File::new(&file.name, &file.path, format!("{head}{name}{ending}").into())
        };
        let mut head = head.to_owned();
        for _ in 0..=MOST_BLANKED {
            let mut broken_line = 0;
            for attempt in endings.iter().map(|ending| attempt(&head, ending)) {
                match attempt.syntax() {
                    Ok(_) => return Some(attempt),
                    Err(refusal) => broken_line = refusal.line,
                }
            }
            let broken = file.line_span(broken_line)?.range();
            // A parser often notices an unfinished line only at the start of the next.
            let above = head.get(..broken.start)?.trim_end();
            let is_unfinished = above.ends_with(['.', ':', '=']) || broken.start >= line_start;
            let blanked =
                if is_unfinished { above.rfind('\n').map_or(0, |at| at + 1)..above.len() } else { broken };
            head.replace_range(blanked.clone(), &" ".repeat(blanked.len()));
        }
        None
    }
}
