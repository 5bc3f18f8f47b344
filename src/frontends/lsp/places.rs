//! The protocol's URIs and positions. No other module knows how either is spelled.
//!
//! The protocol counts lines from 0, and columns in UTF-16 units from 0. The rest of towerhost has paths, byte offsets
//! into a text without its BOM, and lines and characters from 1.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::package::File;
use crate::{Edit, Finding};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// `None` for what is no file, such as an editor's untitled buffer.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    decode(uri.as_str(), cfg!(windows)).map(PathBuf::from)
}

pub fn uri_of(path: &Path) -> Uri {
    encode(&path.to_string_lossy(), cfg!(windows)).parse().expect("all but letters and slashes is escaped")
}

fn decode(uri: &str, on_windows: bool) -> Option<String> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//").filter(|it| it.starts_with('/')));
    let path = path.unwrap_or(&rest);
    if !on_windows {
        return Some(path.to_owned());
    }
    // Editors differ in the case of a drive's letter, and one file must have one path.
    let path = match path.as_bytes() {
        [b'/', drive, b':', ..] => format!("{}{}", char::from(drive.to_ascii_uppercase()), &path[2..]),
        _ => path.to_owned(),
    };
    Some(path.replace('/', "\\"))
}

fn encode(path: &str, on_windows: bool) -> String {
    let path = if on_windows { path.replace('\\', "/") } else { path.to_owned() };
    let start = match path.as_bytes() {
        [b'/', b'/', ..] if on_windows => "",
        [b'/', ..] => "//",
        _ => "///",
    };
    format!("file:{start}{}", utf8_percent_encode(&path, ESCAPED))
}

/// A file as the editor has it.
#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    /// `None` for a file that isn't open.
    pub version: Option<i32>,
    pub file: Arc<File>,
    /// Most editors hide a BOM. One that sends it counts it as a column.
    has_bom: bool,
}

impl Document {
    /// `name` is the file's name inside its mod.
    pub fn open(uri: Uri, version: i32, name: &str, path: &Path, text: String) -> Self {
        let has_bom = text.starts_with('\u{feff}');
        Self {
            uri,
            version: Some(version),
            file: Arc::new(File::new(name, path, text.into_bytes())),
            has_bom,
        }
    }

    pub fn closed(file: Arc<File>) -> Self {
        Self { uri: uri_of(&file.path), version: None, file, has_bom: false }
    }

    pub fn is_spec(&self) -> bool {
        self.file.name.to_lowercase().starts_with("spec/")
    }

    pub fn text(&self) -> &str {
        &self.file.text
    }

    fn bom_width(&self, line: u32) -> u32 {
        u32::from(self.has_bom && line == 0)
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.file.line_span(position.line.saturating_add(1)) else {
            return self.text().len();
        };
        let mut left = position.character.saturating_sub(self.bom_width(position.line)) as usize;
        let passed = self.text()[line.range()].chars().take_while(|character| {
            left.checked_sub(character.len_utf16()).inspect(|rest| left = *rest).is_some()
        });
        line.start as usize + passed.map(char::len_utf8).sum::<usize>()
    }

    pub fn position(&self, offset: usize) -> Position {
        let (line, column) = self.file.position(offset as u32);
        self.position_at(line, column)
    }

    pub fn range(&self, span: std::ops::Range<usize>) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// From a finding's line and column.
    fn position_at(&self, line: u32, column: u32) -> Position {
        let before = self.file.line(line).unwrap_or_default().chars().take(column.saturating_sub(1) as usize);
        let line = line.saturating_sub(1);
        Position::new(line, self.bom_width(line) + before.map(char::len_utf16).sum::<usize>() as u32)
    }

    /// A line, counted from 1, without its indentation.
    pub fn line_range(&self, line: u32) -> Range {
        let text = self.file.line(line).unwrap_or_default();
        let indentation = text.chars().take_while(|character| character.is_whitespace()).count() as u32;
        Range::new(self.position_at(line, indentation + 1), self.position_at(line, u32::MAX))
    }

    /// The lines that a range touches, counted from 1.
    pub fn lines_of(range: Range) -> std::ops::RangeInclusive<u32> {
        range.start.line.saturating_add(1)..=range.end.line.saturating_add(1)
    }

    /// The code that a finding is about, or else its whole line.
    pub fn range_of_finding(&self, finding: &Finding) -> Range {
        let line = finding.line.unwrap_or(1);
        match (finding.column, finding.end_line.zip(finding.end_column)) {
            (Some(column), Some((end_line, end_column))) => {
                Range::new(self.position_at(line, column), self.position_at(end_line, end_column))
            }
            _ => self.line_range(line),
        }
    }

    pub fn range_of_edit(&self, edit: &Edit) -> Range {
        Range::new(self.position_at(edit.line, edit.column), self.position_at(edit.end_line, edit.end_column))
    }
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    #[test]
    fn each_editors_spelling_of_a_windows_path_gives_one_path() {
        let path = r"C:\Users\Zoë\my mod #1\entry.lua";
        for drive in ["file:///c%3A", "file:///C:", "file:/c:", "file://localhost/C:"] {
            let uri = format!("{drive}/Users/Zo%C3%AB/my%20mod%20%231/entry.lua");
            assert_eq!(decode(&uri, true).as_deref(), Some(path), "{uri}");
        }
        assert_eq!(encode(path, true), "file:///C%3A/Users/Zo%C3%AB/my%20mod%20%231/entry.lua");
    }

    #[test]
    fn shares_and_unix_paths_come_back_as_they_were() {
        assert_eq!(encode(r"\\server\mods\a.lua", true), "file://server/mods/a.lua");
        for (path, on_windows) in [(r"\\server\mods\a.lua", true), (r"/c:/100% a\b?.lua", false)] {
            assert_eq!(decode(&encode(path, on_windows), on_windows).as_deref(), Some(path));
        }
        assert_eq!(decode("untitled:Untitled-1", false), None);
    }
}
