//! A small editor that speaks the protocol, and counts positions on its own.

use std::collections::HashMap;
use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, Response, ResponseError};
use serde_json::{Value as Json, json};

use crate::support::Scratch;

/// Stands for the cursor in a text.
const CURSOR: char = '|';

pub struct Editor<'a> {
    scratch: &'a Scratch,
    pub server: Child,
    messages: Receiver<Message>,
    /// The text of each open file, by its name.
    pub texts: HashMap<String, String>,
    /// By URI.
    diagnostics: HashMap<String, Vec<Json>>,
    plays: usize,
    counter: i32,
}

impl<'a> Editor<'a> {
    /// Has the folder `m` open.
    pub fn start(scratch: &'a Scratch, flags: &[&str]) -> Self {
        let mut command = scratch.command(&[&["lsp"], flags].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ((sender, messages), mut output) =
            (mpsc::channel(), BufReader::new(server.stdout.take().unwrap()));
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                _ = sender.send(message);
            }
        });
        let (texts, diagnostics) = Default::default();
        let mut editor = Self { scratch, server, messages, texts, diagnostics, plays: 0, counter: 0 };
        let capabilities = json!({
            "workspace": {"inlayHint": {"refreshSupport": true}},
            "textDocument": {"completion": {"completionItem": {"snippetSupport": true}}, "hover": {"contentFormat": ["markdown"]}},
        });
        let folders = json!([{"uri": editor.uri("m"), "name": "m"}]);
        editor.request("initialize", json!({"capabilities": capabilities, "workspaceFolders": folders}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.scratch.path(name).to_string_lossy().replace('\\', "/");
        let escape = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b'~' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        };
        format!("file:///{}", path.trim_start_matches('/').bytes().map(escape).collect::<String>())
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Json) {
        self.send(Notification::new(method.into(), parameters));
    }

    /// Takes one message, and returns it if it is a response.
    fn receive(&mut self) -> Option<Response> {
        match self.messages.recv_timeout(Duration::from_secs(300)).expect("the server says more") {
            Message::Response(response) => return Some(response),
            Message::Notification(Notification { params, .. }) => {
                let uri = params["uri"].as_str().unwrap().to_owned();
                self.diagnostics.insert(uri, params["diagnostics"].as_array().unwrap().clone());
            }
            Message::Request(request) => {
                self.plays += usize::from(request.method == "workspace/inlayHint/refresh");
                self.send(Response::new_ok(request.id, ()));
            }
        }
        None
    }

    pub fn try_request(&mut self, method: &str, parameters: Json) -> Result<Json, ResponseError> {
        self.counter += 1;
        self.send(Request::new(self.counter.into(), method.into(), parameters));
        std::iter::repeat_with(|| self.receive()).flatten().next().unwrap().response_result
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, parameters: Json) -> Json {
        self.try_request(method, parameters).unwrap()
    }

    /// Returns the exit status.
    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Json::Null);
        self.server.wait().unwrap().code()
    }

    /// Opens a file with this text, or changes an open one's. The disk stays as it is.
    pub fn set(&mut self, name: &str, text: &str) {
        self.counter += 1;
        let (uri, version) = (self.uri(name), self.counter);
        if self.texts.insert(name.into(), text.into()).is_some() {
            let document = json!({"uri": uri, "version": version});
            self.notify(
                "textDocument/didChange",
                json!({"textDocument": document, "contentChanges": [{"text": text}]}),
            );
        } else {
            let document = json!({"uri": uri, "version": version, "languageId": "lua", "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
    }

    pub fn open(&mut self, name: &str) {
        self.set(name, &self.scratch.read(name));
    }

    pub fn save(&mut self, name: &str) {
        self.scratch.write(name, &self.texts[name]);
        self.notify("textDocument/didSave", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn close(&mut self, name: &str) {
        self.texts.remove(name);
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn wait_for_play(&mut self) {
        while self.plays == 0 {
            self.receive();
        }
        self.plays -= 1;
    }

    pub fn place(&self, name: &str, position: Json) -> Json {
        json!({"textDocument": {"uri": self.uri(name)}, "position": position})
    }

    /// Types a text, and makes a request at its `|`.
    pub fn ask(&mut self, method: &str, name: &str, text: &str) -> Json {
        let before = &text[..text.find(CURSOR).unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.set(name, &text.replacen(CURSOR, "", 1));
        let at = self.place(name, json!({"line": before.matches('\n').count(), "character": character}));
        self.request(&format!("textDocument/{method}"), at)
    }

    /// A request about all of a file.
    pub fn ask_of_file(&mut self, method: &str, name: &str) -> Vec<Json> {
        let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}});
        let parameters =
            json!({"textDocument": {"uri": self.uri(name)}, "range": range, "context": {"diagnostics": []}});
        self.request(&format!("textDocument/{method}"), parameters).as_array().cloned().unwrap_or_default()
    }

    /// A file's errors and warnings. The server publishes them before it answers any request.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Json> {
        self.ask_of_file("inlayHint", name);
        let all = self.diagnostics.get(&self.uri(name)).into_iter().flatten();
        all.filter(|diagnostic| diagnostic["severity"].as_u64() <= Some(2)).cloned().collect()
    }

    /// Each as `code@line:text`, with the line counted from 1 and the text that it underlines.
    pub fn underlined(&mut self, name: &str) -> Vec<String> {
        let text = self.texts.get(name).cloned().unwrap_or_else(|| self.scratch.read(name));
        let describe = |diagnostic: &Json| {
            let (code, range) = (diagnostic["code"].as_str().unwrap_or_default(), &diagnostic["range"]);
            format!("{code}@{}:{}", range["start"]["line"].as_u64().unwrap() + 1, &text[span(&text, range)])
        };
        self.diagnostics(name).iter().map(describe).collect()
    }

    /// Applies the quick fix whose title holds `title`.
    #[track_caller]
    pub fn fix(&mut self, name: &str, title: &str) {
        let actions = self.ask_of_file("codeAction", name);
        let Some(action) = actions.iter().find(|action| action["title"].as_str().unwrap().contains(title))
        else {
            panic!("no `{title}` in {actions:#?}")
        };
        let mut text = self.texts[name].clone();
        for edit in action["edit"]["changes"][self.uri(name)].as_array().unwrap().iter().rev() {
            text.replace_range(span(&text, &edit["range"]), edit["newText"].as_str().unwrap());
        }
        self.set(name, &text);
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// The bytes of a range of the protocol's.
fn span(text: &str, range: &Json) -> std::ops::Range<usize> {
    let offset = |position: &Json| {
        let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start
            + String::from_utf16(&text[start..].encode_utf16().take(character).collect::<Vec<_>>())
                .unwrap()
                .len()
    };
    offset(&range["start"])..offset(&range["end"])
}
