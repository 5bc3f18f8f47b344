//! One file's contents, and what is worked out from them once.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::SystemTime;

use crate::package::syntax::{self, LineIndex, Refusal, Span, Syntax};
use crate::{Code, Edit, Finding};

pub struct File {
    /// Inside its mod, with `/` between folders.
    pub name: String,
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Without a BOM. If its lines end in CR alone, each is an LF here.
    pub text: String,
    pub is_utf16: bool,
    pub has_cr_line_ends: bool,
    pub modified: Option<SystemTime>,

    syntax: OnceLock<Result<Syntax, Refusal>>,
    lines: OnceLock<LineIndex>,
}

impl File {
    pub fn new(name: impl Into<String>, path: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        let (text, encoding, _) = encoding_rs::UTF_8.decode(&bytes);
        // Without a BOM, UTF-16 shows in the zero half of each ASCII character.
        let has_zero_halves =
            matches!(bytes[..], [0, 1..=255, 0, 1..=255, ..] | [1..=255, 0, 1..=255, 0, ..]);
        let has_cr_line_ends = !text.contains('\n') && text.contains('\r');
        Self {
            name: name.into(),
            path: path.into(),
            text: if has_cr_line_ends { text.replace('\r', "\n") } else { text.into_owned() },
            is_utf16: encoding != encoding_rs::UTF_8 || has_zero_halves,
            has_cr_line_ends,
            bytes,
            modified: None,

            syntax: OnceLock::new(),
            lines: OnceLock::new(),
        }
    }

    /// A file that belongs to no mod, such as a scenario. It is known by the path that was given.
    pub fn read(path: &std::path::Path) -> crate::Result<Self> {
        use std::io::Read;
        let mut bytes = Vec::new();
        let limit = super::files::LARGEST_FILE;
        let read = std::fs::File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes));
        match read.map_err(crate::Error::io(path))? as u64 {
            size if size > limit => Err(crate::Error::io(path)(super::files::too_large())),
            _ => Ok(Self::new(path.to_string_lossy(), path, bytes)),
        }
    }

    pub fn syntax(&self) -> Result<&Syntax, &Refusal> {
        self.syntax.get_or_init(|| syntax::parse(&self.text)).as_ref()
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::of(&self.text))
    }

    pub fn line_ending(&self) -> &'static str {
        match self.text.split_once('\n') {
            _ if self.has_cr_line_ends => "\r",
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    pub fn line_span(&self, number: u32) -> Option<Span> {
        self.lines().line(&self.text, number)
    }

    pub fn line(&self, number: u32) -> Option<&str> {
        let span = self.line_span(number).filter(|span| (span.start as usize) < self.text.len())?;
        Some(&self.text[span.range()])
    }

    /// The line and the column of an offset into `text`.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        self.lines().position(&self.text, offset)
    }

    /// The offset into `text` of a line and a column, if there is such a place.
    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        self.lines().offset(&self.text, line, column)
    }

    pub fn place(&self, finding: Finding, span: Span) -> Finding {
        let ((line, column), (end_line, end_column)) = (self.position(span.start), self.position(span.end));
        Finding {
            end_line: Some(end_line),
            end_column: Some(end_column),
            ..finding.at(&self.name, line).column(column)
        }
    }

    /// The edit that puts `text` in the place of `span`.
    pub fn edit(&self, span: Span, text: impl Into<String>) -> Edit {
        let ((line, column), (end_line, end_column)) = (self.position(span.start), self.position(span.end));
        Edit { file: self.name.clone(), line, column, end_line, end_column, text: text.into() }
    }

    pub fn insert(&self, offset: u32, text: impl Into<String>) -> Edit {
        self.edit(Span { start: offset, end: offset }, text)
    }

    /// For a finding that knows only its line or its start: the word at its column, or the one place where the
    /// line names its subject.
    fn span_on_line(&self, finding: &Finding, number: u32) -> Option<Span> {
        let (line, start) = (self.line(number)?, self.line_span(number)?.start as usize);
        let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        if let Some(column) = finding.column {
            let at = self.offset(number, column)? as usize;
            let rest = &line[at - start..];
            let word = rest.find(|letter| !is_word(letter)).unwrap_or(rest.len());
            return Some(Span::new(at, at + word.max(rest.chars().next().map_or(0, char::len_utf8))));
        }
        let subject = finding.subject.as_str();
        let subject = if line.contains(subject) { subject } else { subject.rsplit('.').next()? };
        let mut named = line
            .match_indices(Some(subject).filter(|it| !it.is_empty())?)
            .map(|(at, _)| at)
            .filter(|at| !line[..*at].ends_with(is_word) && !line[at + subject.len()..].starts_with(is_word));
        let at = start + named.next().filter(|_| named.next().is_none())?;
        Some(Span::new(at, at + subject.len()))
    }

    /// Lua places a write on its statement's last line. This gives the line that names `member`, if one ends there.
    pub fn line_of_write(&self, last: u32, member: &str) -> u32 {
        let is_plain = |line: &str| line.contains(member);
        if !crate::base::text::is_identifier(member) || self.line(last).is_some_and(is_plain) {
            return last;
        }
        let writes = self.syntax().map_or(&[][..], |syntax| &syntax.long_writes);
        writes
            .iter()
            .find(|(name, lines)| name == member && *lines.end() == last)
            .map_or(last, |(_, lines)| *lines.start())
    }

    /// Whether the line, in using the member `name`, tests for it or has done so first. Running knows no column.
    pub fn expects_absence(&self, line: u32, name: &str) -> bool {
        let (Ok(syntax), Some(span)) = (self.syntax(), self.line_span(line)) else { return false };
        // A quoted key's place is its quote.
        let mut places =
            self.text[span.range()].match_indices(name).flat_map(|(at, _)| [at, at.saturating_sub(1)]);
        places.any(|at| syntax.guards().expects_absence(name, span.start + at as u32))
    }

    /// Whether the line gets the member `name` by a computed key and tests it, as a loop over several names does.
    pub fn tries_names(&self, line: u32, name: &str) -> bool {
        self.syntax().is_ok_and(|syntax| syntax.guards().tests_computed_key(line))
            && self.line(line).is_some_and(|text| !text.contains(&format!(".{name}")))
    }

    /// The bytes with the edits made, and all others as they are. `None` if an edit has no place or overlaps another.
    pub fn with_edits<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> Option<Vec<u8>> {
        let place = |edit: &'a Edit| {
            Some((
                self.offset(edit.line, edit.column)?,
                self.offset(edit.end_line, edit.end_column)?,
                &edit.text,
            ))
        };
        let mut edits =
            edits.into_iter().map(place).collect::<Option<Vec<_>>>().filter(|_| !self.is_utf16)?;
        edits.sort();
        let (mut edited, mut done) = (Vec::new(), 0);
        for (start, end, text) in edits {
            edited.extend(self.bytes.get(done..self.byte_offset(start))?);
            edited.extend(text.as_bytes());
            done = self.byte_offset(end);
        }
        edited.extend(&self.bytes[done..]);
        Some(edited)
    }

    /// Where an offset into `text` is in `bytes`, which may have a BOM and bytes that aren't UTF-8.
    fn byte_offset(&self, offset: u32) -> usize {
        let without_bom = self.bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&self.bytes);
        let (mut left, mut at) = (offset as usize, self.bytes.len() - without_bom.len());
        for chunk in without_bom.utf8_chunks() {
            if left <= chunk.valid().len() {
                break;
            }
            left = (left - chunk.valid().len()).saturating_sub(char::REPLACEMENT_CHARACTER.len_utf8());
            at += chunk.valid().len() + chunk.invalid().len();
        }
        at + left
    }

    /// The first line that `matches`, or else line 1.
    pub fn line_where(&self, matches: impl Fn(&str) -> bool) -> u32 {
        self.text.lines().position(matches).map_or(1, |index| index as u32 + 1)
    }

    /// Whether `towerhost: allow(CODE)` stands on that line, or in a comment line above it.
    pub fn allows(&self, code: Code, line: u32) -> bool {
        let is_comment =
            |line: &&str| ["--", "//", "#"].iter().any(|mark| line.trim_start().starts_with(mark));
        let above = self.line(line.saturating_sub(1)).filter(is_comment);
        self.line(line).into_iter().chain(above).any(|line| allows(line, code))
    }

    /// Adds this file's path, and the finding's line and span. `None` if a comment there allows it.
    pub fn locate_unless_allowed(&self, mut finding: Finding) -> Option<Finding> {
        const LONGEST_QUOTE: usize = 400;
        finding.path = Some(self.path.clone());
        let Some(number) = finding.line else { return Some(finding) };
        if self.allows(finding.code, number) {
            return None;
        }
        let line = self.line(number);
        finding.source_line = line.map(|line| crate::base::text::excerpt(line, LONGEST_QUOTE));
        if finding.end_column.is_none()
            && let Some(span) = self.span_on_line(&finding, number)
        {
            let ((_, column), (_, end)) = (self.position(span.start), self.position(span.end));
            (finding.column, finding.end_line, finding.end_column) = (Some(column), Some(number), Some(end));
        }
        Some(finding)
    }
}

fn allows(line: &str, code: Code) -> bool {
    let listed = line.split_once("towerhost:").and_then(|(_, rest)| rest.trim_start().strip_prefix("allow("));
    listed
        .and_then(|rest| rest.split_once(')'))
        .is_some_and(|(codes, _)| codes.split(',').any(|it| it.trim() == code.name()))
}
