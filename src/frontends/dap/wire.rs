//! The protocol's messages, and their framing.

use std::io::{BufRead, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::base::error::refuse;
use crate::base::text::excerpt;
use crate::{Error, Result};

const LONGEST_HEADER: u64 = 1 << 10;
const LONGEST_MESSAGE: u64 = 16 << 20;
/// Lua runs on one thread, which the protocol wants numbered.
pub const THREAD: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Request {
    pub seq: i64,
    pub command: String,
    #[serde(default)]
    pub arguments: Json,
}

impl Request {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let arguments = if self.arguments.is_null() { &json!({}) } else { &self.arguments };
        serde_path_to_error::deserialize(arguments)
            .map_err(|error| Error::Request(format!("the arguments of {} are wrong: {error}", self.command)))
    }
}

/// The body of the next message, or `None` once the client has gone.
pub fn read(input: &mut impl BufRead) -> Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut header = Vec::new();
        if input.take(LONGEST_HEADER).read_until(b'\n', &mut header).unwrap_or(0) == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&header);
        match (header.split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse::<u64>().ok().filter(|length| *length <= LONGEST_MESSAGE);
                if length.is_none() {
                    refuse!("a message's Content-Length must be a number up to {LONGEST_MESSAGE}");
                }
            }
            (Some((name, _)), _) if name.eq_ignore_ascii_case("Content-Type") => {}
            (_, None) if header.trim().is_empty() => {}
            (_, Some(length)) if header.trim().is_empty() => {
                let mut body = vec![0; length as usize];
                return Ok(input.read_exact(&mut body).ok().map(|()| body));
            }
            _ => refuse!(
                "`{}` is no header of the Debug Adapter Protocol; `towerhost dap` is for an editor to start",
                excerpt(header.trim(), 60)
            ),
        }
    }
}

/// Numbers the adapter's messages, and writes them to standard output.
#[derive(Default)]
pub struct Writer {
    sent: i64,
}

impl Writer {
    pub fn event(&mut self, event: &str, body: Json) {
        self.send(json!({"type": "event", "event": event, "body": body}));
    }

    pub fn respond(&mut self, request: &Request, result: Result<Json, String>) {
        let mut response = json!({
            "type": "response", "request_seq": request.seq, "command": request.command, "success": result.is_ok(),
        });
        match result {
            Ok(body) => response["body"] = body,
            Err(message) => response["message"] = message.into(),
        }
        self.send(response);
    }

    /// A failed write means that the client has gone, which the reader finds out.
    fn send(&mut self, mut message: Json) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        let (text, mut output) = (message.to_string(), std::io::stdout().lock());
        _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush());
    }
}
