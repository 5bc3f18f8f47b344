//! An editor's side of the Debug Adapter Protocol.

use std::collections::{BTreeMap, VecDeque};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::Scratch;

/// Only a hung adapter meets this.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client<'a> {
    scratch: &'a Scratch,
    pub adapter: Child,
    messages: Receiver<Json>,
    events: VecDeque<Json>,
    sent: i64,
    /// All that the debug console has shown.
    pub output: String,
}

fn read_message(from: &mut impl BufRead) -> Option<Json> {
    let mut lines = from.lines().map_while(Result::ok);
    let length: usize = lines.next()?.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
    assert_eq!(lines.next()?, "");
    serde_json::from_reader(from.take(length as u64)).ok()
}

impl<'a> Client<'a> {
    pub fn start(scratch: &'a Scratch) -> Self {
        Self::start_with(scratch, json!({"adapterID": "towerhost", "pathFormat": "path"}))
    }

    pub fn start_with(scratch: &'a Scratch, initialize: Json) -> Self {
        let mut adapter =
            scratch.command(&["dap"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) =
            (BufReader::new(adapter.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|it| sender.send(it))
        });
        let mut client =
            Self { scratch, adapter, messages, events: VecDeque::new(), sent: 0, output: String::new() };
        client.ask("initialize", initialize);
        client.expect("initialized");
        client
    }

    pub fn write(&mut self, message: &str) {
        let input = self.adapter.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{message}", message.len()).unwrap();
    }

    #[track_caller]
    fn receive(&mut self) -> Json {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect(&self.output);
            match message["body"]["output"].as_str() {
                Some(text) => self.output += text,
                None => return message,
            }
        }
    }

    /// The response's body, or its message if it failed.
    #[track_caller]
    pub fn try_ask(&mut self, command: &str, arguments: Json) -> Result<Json, String> {
        self.sent += 1;
        self.write(
            &json!({"type": "request", "seq": self.sent, "command": command, "arguments": arguments})
                .to_string(),
        );
        loop {
            let mut message = self.receive();
            if message["type"] == "event" {
                self.events.push_back(message);
                continue;
            }
            assert_eq!((&message["request_seq"], &message["command"]), (&json!(self.sent), &json!(command)));
            return message["message"]
                .as_str()
                .map(String::from)
                .map_or_else(|| Ok(message["body"].take()), Err);
        }
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str, arguments: Json) -> Json {
        self.try_ask(command, arguments).unwrap()
    }

    /// The body of the next event, which must be of that kind.
    #[track_caller]
    pub fn expect(&mut self, event: &str) -> Json {
        let mut message = match self.events.pop_front() {
            Some(message) => message,
            None => self.receive(),
        };
        assert_eq!(message["event"], event, "{message}\n{}", self.output);
        message["body"].take()
    }

    pub fn set_breakpoints(&mut self, file: &str, breakpoints: Json) -> Vec<Json> {
        let arguments = json!({"source": {"path": self.scratch.path(file)}, "breakpoints": breakpoints});
        self.ask("setBreakpoints", arguments)["breakpoints"].as_array().unwrap().clone()
    }

    pub fn stop_on(&mut self, filters: &[&str]) {
        self.ask("setExceptionBreakpoints", json!({"filters": filters}));
    }

    /// Launches the mod in `m`.
    #[track_caller]
    pub fn launch(&mut self, mut arguments: Json) {
        arguments["program"] = json!(self.scratch.path("m"));
        // A busy machine mustn't end a run.
        arguments["maxSeconds"] = arguments.get("maxSeconds").cloned().unwrap_or(json!(600));
        self.ask("launch", arguments);
        self.ask("configurationDone", json!({}));
    }

    pub fn frames(&mut self) -> Vec<Json> {
        self.ask("stackTrace", json!({"threadId": 1}))["stackFrames"].as_array().unwrap().clone()
    }

    /// Waits for a stop, and gives it as `reason file:line`.
    #[track_caller]
    pub fn stopped(&mut self) -> String {
        let (reason, top) = (self.expect("stopped")["reason"].take(), self.frames().remove(0));
        format!("{} {}:{}", reason.as_str().unwrap(), top["source"]["name"].as_str().unwrap(), top["line"])
    }

    #[track_caller]
    pub fn go(&mut self, command: &str) -> String {
        self.ask(command, json!({"threadId": 1}));
        self.stopped()
    }

    /// Waits for the run's end, and gives its exit code.
    #[track_caller]
    pub fn ended(&mut self) -> i64 {
        let code = self.expect("exited")["exitCode"].as_i64().unwrap();
        self.expect("terminated");
        code
    }

    #[track_caller]
    pub fn run_to_end(&mut self) -> i64 {
        self.ask("continue", json!({"threadId": 1}));
        self.ended()
    }

    pub fn scope(&mut self, frame: usize, name: &str) -> Json {
        let id = self.frames()[frame]["id"].take();
        let scopes = self.ask("scopes", json!({"frameId": id}));
        scopes["scopes"].as_array().unwrap().iter().find(|scope| scope["name"] == name).unwrap().clone()
    }

    /// The variables inside a scope or a variable, by name.
    pub fn open(&mut self, parent: &Json) -> BTreeMap<String, Json> {
        let listed = self.ask("variables", json!({"variablesReference": parent["variablesReference"]}));
        let variables = listed["variables"].as_array().unwrap();
        variables
            .iter()
            .map(|variable| (variable["name"].as_str().unwrap().into(), variable.clone()))
            .collect()
    }

    pub fn evaluate(&mut self, frame: usize, expression: &str) -> Result<String, String> {
        let id = self.frames()[frame]["id"].take();
        let result =
            self.try_ask("evaluate", json!({"expression": expression, "frameId": id, "context": "repl"}))?;
        Ok(result["result"].as_str().unwrap().into())
    }

    #[track_caller]
    pub fn has_shown(&self, text: &str) {
        assert!(self.output.contains(text), "no `{text}` in:\n{}", self.output);
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        _ = self.adapter.kill();
        _ = self.adapter.wait();
    }
}
