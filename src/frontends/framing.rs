//! The framing that the editor's two protocols share: a `Content-Length` header, a blank line, and JSON.

use std::io::{BufRead, Read, Write};

use crate::Result;
use crate::base::error::refuse;
use crate::base::text::excerpt;

const LONGEST_HEADER: u64 = 1 << 10;
const LONGEST_MESSAGE: u64 = 16 << 20;

/// The body of the next message, or `None` once the editor has gone. With `is_lost`, as after an error, it passes
/// over whatever comes before the next header.
pub fn read(input: &mut impl BufRead, is_lost: bool) -> Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut header = Vec::new();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut header).unwrap_or(0) == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&header);
        let lower = header.to_ascii_lowercase();
        match (lower.rsplit_once("content-length:"), length) {
            (Some((before, value)), _) if before.is_empty() || is_lost => {
                length = value.trim().parse::<u64>().ok().filter(|length| *length <= LONGEST_MESSAGE);
                if length.is_none() {
                    refuse!("a message's Content-Length must be a number up to {LONGEST_MESSAGE}");
                }
            }
            (_, Some(length)) if header.trim().is_empty() => {
                let mut body = vec![0; length as usize];
                return Ok(input.read_exact(&mut body).ok().map(|()| body));
            }
            _ if is_lost || header.trim().is_empty() || lower.starts_with("content-type:") => {}
            _ => refuse!(
                "`{}` is no header of the protocol; this command is for an editor to start",
                excerpt(header.trim(), 60)
            ),
        }
    }
}

/// A failed write means that the editor has gone, which the reader finds out.
pub fn write(message: &serde_json::Value) {
    let (text, mut output) = (message.to_string(), std::io::stdout().lock());
    _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush());
}
