//! The server's standard input and output. A message that can't be read gets an error, and the server goes on.

use std::thread::JoinHandle;

use lsp_server::{Connection, ErrorCode, Message};
use serde_json::{Value as Json, json};

use crate::frontends::framing;

/// The thread ends once the connection is dropped and all its messages are written.
pub fn open() -> (Connection, JoinHandle<()>) {
    let (ours, Connection { sender, receiver }) = Connection::memory();
    // The reader isn't joined, since it may wait for input for ever.
    std::thread::spawn(move || read_all(|message| sender.send(message).is_ok()));
    let writer = std::thread::spawn(move || {
        for message in receiver {
            let mut message = json!(message);
            message["jsonrpc"] = "2.0".into();
            framing::write(&message);
        }
    });
    (ours, writer)
}

fn read_all(take: impl Fn(Message) -> bool) {
    let (mut input, mut is_lost, mut has_begun) = (std::io::stdin().lock(), false, false);
    loop {
        let read = framing::read(&mut input, is_lost);
        is_lost = read.is_err();
        let message = match read {
            Ok(Some(body)) => parse(&body),
            Err(error) if has_begun => Err((Json::Null, ErrorCode::ParseError, error.to_string())),
            _ => return,
        };
        has_begun = true;
        match message {
            Ok(message) => {
                let is_last = matches!(&message, Message::Notification(it) if it.method == "exit");
                if !take(message) || is_last {
                    return;
                }
            }
            Err((id, code, message)) => framing::write(
                &json!({"jsonrpc": "2.0", "id": id, "error": {"code": code as i32, "message": message}}),
            ),
        }
    }
}

/// An error has the id of the request, if that much could be read.
fn parse(body: &[u8]) -> Result<Message, (Json, ErrorCode, String)> {
    let json: Json = serde_json::from_slice(body)
        .map_err(|error| (Json::Null, ErrorCode::ParseError, error.to_string()))?;
    let id = json["id"].clone();
    serde_json::from_value(json)
        .map_err(|_| (id, ErrorCode::InvalidRequest, "this is no request or notification".into()))
}
