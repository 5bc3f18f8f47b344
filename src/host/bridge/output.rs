//! What a state prints. As in the game's log, `print` and `io.write` share one stream, which shows whole lines.

use super::{Exit, SandboxState, Stack};

/// A printed line counts as at least this many bytes.
const SHORTEST_LINE: usize = 64;

impl SandboxState {
    /// Prints a line of its own, as `Mod.mod_log` does.
    #[inline]
    pub(super) fn log(&self, stack: &Stack, line: &[u8]) -> Result<(), Exit> {
        self.count_output(stack, line.len().max(SHORTEST_LINE))?;
        self.show_line(line);
        Ok(())
    }

    /// Ends the line that `io.write` has begun with `text`.
    #[inline]
    pub(super) fn print(&self, stack: &Stack, text: &[u8]) -> Result<(), Exit> {
        if self.unfinished_line.borrow().is_empty() {
            return self.log(stack, text);
        }
        self.count_output(stack, text.len().max(SHORTEST_LINE))?;
        self.show_line(&[&self.unfinished_line.take(), text].concat());
        Ok(())
    }

    pub(super) fn write(&self, stack: &Stack, mut text: &[u8]) -> Result<(), Exit> {
        if let Some(end) = memchr::memrchr(b'\n', text) {
            self.print(stack, &text[..end])?;
            text = &text[end + 1..];
        }
        self.count_output(stack, text.len())?;
        self.unfinished_line.borrow_mut().extend_from_slice(text);
        // A line can grow over many calls, each within its limit.
        if self.unfinished_line.borrow().len() > self.shared.limits.output {
            self.finish_line();
        }
        Ok(())
    }

    /// Shows what has been written since the last line's end, if anything has.
    pub(super) fn finish_line(&self) {
        if !self.unfinished_line.borrow().is_empty() {
            self.show_line(&self.unfinished_line.take());
        }
    }

    #[inline]
    fn show_line(&self, line: &[u8]) {
        self.note_shown(line);
        self.shared.print(self.mod_id.as_deref(), line);
    }

    #[inline]
    fn count_output(&self, stack: &Stack, bytes: usize) -> Result<(), Exit> {
        if self.mod_id.is_none() {
            // A script has no limit of its own on output, so its instructions pay for it.
            self.meter.charge(bytes + bytes.min(SHORTEST_LINE) * 2);
            return Ok(());
        }
        let limit = self.shared.limits.output;
        self.printed.set(self.printed.get() + bytes);
        if self.printed.get() <= limit {
            return Ok(());
        }
        let passed = format!("{} KiB of output", limit >> 10);
        Err(self
            .fault(self.over_limit(&passed, "look for a print in a loop", "--max-output"), self.here(stack)))
    }
}
