//! Byte spans of a text, and their lines and columns.

use std::ops::Range;

/// Byte offsets into a file's text, which has no BOM. The end is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From this span's start to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }
}

/// Where each line of a text starts. Lines and columns count from 1, and a column counts characters.
pub struct LineIndex(Vec<u32>);

impl LineIndex {
    pub fn of(text: &str) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1);
        Self(std::iter::once(0).chain(after_breaks).collect())
    }

    /// A line without its line break.
    pub fn line(&self, text: &str, number: u32) -> Option<Span> {
        let start = *self.0.get((number as usize).checked_sub(1)?)? as usize;
        let line = text[start..].lines().next().unwrap_or_default();
        Some(Span::new(start, start + line.len()))
    }

    pub fn position(&self, text: &str, offset: u32) -> (u32, u32) {
        let line = self.0.partition_point(|start| *start <= offset);
        let before = &text[self.0[line - 1] as usize..text.floor_char_boundary(offset as usize)];
        (line as u32, before.chars().count() as u32 + 1)
    }

    /// `None` if the text has no such place. The column just past a line's last character counts as one.
    pub fn offset(&self, text: &str, line: u32, column: u32) -> Option<u32> {
        let span = self.line(text, line)?;
        let starts = text[span.range()].char_indices().map(|(at, _)| span.start + at as u32);
        starts.chain([span.end]).nth((column as usize).checked_sub(1)?)
    }
}
