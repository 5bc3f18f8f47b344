//! The protocol's messages.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::{Error, Result};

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
            Err(message) => {
                // `format` is a template, so the text goes in as a variable.
                response["body"] =
                    json!({"error": {"id": 1, "format": "{message}", "variables": {"message": message}}});
                response["message"] = message.into();
            }
        }
        self.send(response);
    }

    fn send(&mut self, mut message: Json) {
        self.sent += 1;
        message["seq"] = self.sent.into();
        crate::frontends::framing::write(&message);
    }
}
