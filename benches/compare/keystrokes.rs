//! How fast the language server gives a keystroke's findings, and what many edits leave behind.

use std::io::BufReader;
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Instant;

use lsp_server::{Message, Notification, Request};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use crate::check::generated_mod;
use crate::measure::{interleave, memory, percentile};
use crate::{luacheck, read, towerhost, write};

/// An editor with one mod's entry file open.
struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    uri: String,
    saved: String,
    version: usize,
}

impl Editor {
    fn open(entry: &str) -> Self {
        let mut server = towerhost(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let parts = entry.split(['/', '\\']).filter(|part| !part.is_empty());
        let path: String =
            parts.map(|part| format!("/{}", utf8_percent_encode(part, NON_ALPHANUMERIC))).collect();
        let mut editor =
            Self { server, output, uri: format!("file://{path}"), saved: read(entry), version: 0 };
        let capabilities = json!({"capabilities": {"workspace": {"inlayHint": {"refreshSupport": true}}}});
        editor.send(Request::new(1.into(), "initialize".into(), capabilities));
        editor.notify("initialized", json!({}));
        let document = json!({"uri": editor.uri, "languageId": "lua", "version": 0, "text": editor.saved});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        // The server's one request says that the first play is over, whose results each keystroke must then move.
        while !matches!(editor.receive(), Message::Request(_)) {}
        editor
    }

    fn send(&mut self, message: impl Into<Message>) {
        message.into().write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, parameters: Json) {
        self.send(Notification::new(method.into(), parameters));
    }

    fn receive(&mut self) -> Message {
        Message::read(&mut self.output).unwrap().expect("the server ended early")
    }

    /// Types a new mistake, in text that parses so that all of it is analysed. Gives the milliseconds to its finding.
    fn keystroke(&mut self) -> f64 {
        self.version += 1;
        let mistake = format!("mistake_{}", self.version);
        let changes = json!([{"text": format!("print(ModApiV1.{mistake})\n{}", self.saved.trim_start_matches('\u{feff}'))}]);
        let started = Instant::now();
        let document = json!({"uri": self.uri, "version": self.version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        loop {
            if let Message::Notification(published) = self.receive()
                && published.params["version"] == self.version
            {
                let milliseconds = started.elapsed().as_secs_f64() * 1e3;
                assert!(published.params.to_string().contains(&mistake), "the mistake wasn't found");
                return milliseconds;
            }
        }
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// The peer is luacheck, run on the file after each change.
fn compare(label: &str, entry: &str) {
    let mut editor = Editor::open(entry);
    let mut times: Vec<f64> = (0..200).map(|_| editor.keystroke()).collect();
    let [peer] = interleave(11, [luacheck(entry)]);
    let (ours, peer) = (percentile(&mut times, 0.95), peer.milliseconds);
    println!("{:42} {ours:9.1} ms {peer:9.1} ms {:7.2}x", format!("keystroke p95, {label}"), ours / peer);
}

pub fn run(scratch: &Path) {
    // With its editor types, as an author has it.
    let generated = |lines: usize| {
        let entry = write(scratch.join(format!("mod-{lines}/entry.lua")), &generated_mod(lines));
        assert!(towerhost(&["init", &entry]).output().unwrap().status.success());
        entry
    };
    let small = generated(500);
    compare("500 lines", &small);
    compare("3,200 lines", &generated(3_200));
    if let Some(folder) = std::env::var_os("TOWERHOST_BENCH_MODS") {
        let entries = Path::new(&folder).read_dir().unwrap().map(|it| it.unwrap().path().join("entry.lua"));
        let largest = entries.max_by_key(|entry| entry.metadata().map_or(0, |it| it.len())).unwrap();
        compare("the largest real mod", &std::path::absolute(largest).unwrap().to_string_lossy());
    }

    let mut editor = Editor::open(&small);
    let mut resident_after = |edits: usize| {
        (0..edits).for_each(|_| _ = editor.keystroke());
        memory(editor.server.id(), "VmRSS")
    };
    if let (Some(before), Some(after)) = (resident_after(200), resident_after(10_000)) {
        let [before, growth] = [before, after - before].map(|bytes| bytes as f64 / 1e6);
        println!("{:42} {growth:9.1} MB, from {before:.1} MB", "memory growth over 10,000 edits");
    }
}
