//! The conversation with the editor. Requests about stopped code are passed on to the debuggee.

use std::sync::mpsc::{self, SyncSender};

use serde_json::{Value as Json, json};

use super::breakpoints::{Breakpoints, Failures};
use super::debuggee::{Debuggee, Order, Reply};
use super::source::Counting;
use super::stops::Step;
use super::wire::{Request, THREAD, Writer};
use crate::base::error::refuse;
use crate::commands::worker::{Failure, Process};
use crate::{Error, Result};

/// A mod that prints faster than the editor reads has to wait.
const MOST_QUEUED: usize = 256;

enum Input {
    Message(Vec<u8>),
    ClientGone(Result<()>),
    Reply(Reply),
    DebuggeeGone,
}

struct Adapter {
    writer: Writer,
    inputs: SyncSender<Input>,
    counting: Counting,
    breakpoints: Breakpoints,
    debuggee: Option<Process<Debuggee>>,
    has_launched: bool,
    is_configured: bool,
    is_stopped: bool,
    /// The requests that the debuggee has yet to answer, oldest first.
    waiting: Vec<Request>,
}

/// Serves one debugging session, until the client disconnects.
pub fn serve() -> Result<()> {
    let (sender, inputs) = mpsc::sync_channel(MOST_QUEUED);
    let mut adapter = Adapter {
        writer: Writer::default(),
        inputs: sender.clone(),
        counting: Counting::default(),
        breakpoints: Breakpoints::default(),
        debuggee: None,
        has_launched: false,
        is_configured: false,
        is_stopped: false,
        waiting: Vec::new(),
    };
    std::thread::spawn(move || {
        let mut input = std::io::stdin().lock();
        loop {
            match crate::frontends::framing::read(&mut input, false) {
                Ok(Some(message)) => _ = sender.send(Input::Message(message)),
                end => return sender.send(Input::ClientGone(end.map(drop))),
            }
        }
    });
    for input in inputs {
        match input {
            Input::Message(message) => match serde_json::from_slice::<Request>(&message) {
                Ok(request) if request.command == "disconnect" => {
                    adapter.end();
                    adapter.writer.respond(&request, Ok(json!({})));
                    break;
                }
                Ok(request) => adapter.take(request),
                Err(error) => adapter.complain(&format!("a message from the editor is no request: {error}")),
            },
            Input::ClientGone(result) => return result,
            // What a killed debuggee had still sent no longer counts.
            Input::Reply(_) | Input::DebuggeeGone if adapter.debuggee.is_none() => {}
            Input::Reply(reply) => adapter.hear(reply),
            Input::DebuggeeGone => adapter.report_death(),
        }
    }
    Ok(())
}

fn capabilities() -> Json {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsLogPoints": true,
        "supportsEvaluateForHovers": true,
        "supportsSetVariable": true,
        "supportsExceptionInfoRequest": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": Failures::offered(),
    })
}

impl Adapter {
    fn take(&mut self, request: Request) {
        let result = self.carry_out(&request).map_err(|error| error.to_string());
        let Some(result) = result.transpose() else { return self.waiting.push(request) };
        let succeeded = result.is_ok();
        self.writer.respond(&request, result);
        match (request.command.as_str(), succeeded) {
            ("initialize", true) => self.writer.event("initialized", json!({})),
            ("launch" | "attach", false) if self.debuggee.is_none() => {
                self.writer.event("terminated", json!({}))
            }
            ("terminate", _) => self.end(),
            _ => {}
        }
    }

    /// The response's body, or `None` if the debuggee will give it.
    fn carry_out(&mut self, request: &Request) -> Result<Option<Json>> {
        let mut body = json!({});
        match request.command.as_str() {
            "initialize" if request.arguments["pathFormat"] == "uri" => {
                refuse!("towerhost takes paths, not URIs; set the client's pathFormat to `path`")
            }
            "initialize" => (self.counting, body) = (request.parse()?, capabilities()),
            "launch" => return self.launch(request).map(|()| None),
            "attach" => refuse!("there is no running game to attach to; use a `launch` configuration"),
            "setBreakpoints" => {
                body["breakpoints"] = self.breakpoints.set(request.parse()?, self.counting).into();
                self.order(&Order::Breakpoints(self.breakpoints.clone()));
            }
            "setExceptionBreakpoints" => {
                self.breakpoints.failures = Failures::chosen(&request.arguments["filters"]);
                self.order(&Order::Breakpoints(self.breakpoints.clone()));
            }
            "configurationDone" => {
                self.is_configured = true;
                self.order(&Order::Run);
            }
            "threads" => body["threads"] = json!([{"id": THREAD, "name": "Lua"}]),
            "pause" if self.is_stopped => {}
            "pause" => self.order(&Order::Pause),
            "continue" => self.resume(None)?,
            "next" => self.resume(Some(Step::Over))?,
            "stepIn" => self.resume(Some(Step::In))?,
            "stepOut" => self.resume(Some(Step::Out))?,
            "terminate" => {}
            "stackTrace" | "scopes" | "variables" | "setVariable" | "evaluate" | "exceptionInfo"
            | "source" => {
                self.ensure_stopped()?;
                self.order(&Order::Ask(request.clone()));
                return Ok(None);
            }
            other => refuse!("towerhost doesn't support the request `{other}`"),
        }
        Ok(Some(body))
    }

    fn launch(&mut self, request: &Request) -> Result<()> {
        if std::mem::replace(&mut self.has_launched, true) {
            refuse!("this session has been launched already");
        }
        let launch = request.parse()?;
        let (process, replies) = Process::start()?;
        self.debuggee = Some(process);
        self.order(&Order::Launch(Box::new(launch), self.counting));
        self.order(&Order::Breakpoints(self.breakpoints.clone()));
        if self.is_configured {
            self.order(&Order::Run);
        }
        let inputs = self.inputs.clone();
        let mut heard = replies.map(Input::Reply).chain([Input::DebuggeeGone]);
        let relay = std::thread::Builder::new().spawn(move || heard.all(|input| inputs.send(input).is_ok()));
        relay.map(drop).map_err(Error::io("towerhost"))
    }

    fn order(&self, order: &Order) {
        self.debuggee.iter().for_each(|debuggee| debuggee.send(order));
    }

    fn ensure_stopped(&self) -> Result<()> {
        if !self.is_stopped {
            refuse!("no Lua code is stopped; set a breakpoint or pause first");
        }
        Ok(())
    }

    fn resume(&mut self, step: Option<Step>) -> Result<()> {
        self.ensure_stopped()?;
        self.is_stopped = false;
        self.order(&Order::Resume(step));
        Ok(())
    }

    fn hear(&mut self, reply: Reply) {
        match reply {
            Reply::Answer(result) => {
                let request = self.waiting.remove(0);
                let has_failed_to_launch = request.command == "launch" && result.is_err();
                self.writer.respond(&request, result);
                if has_failed_to_launch {
                    self.end();
                }
            }
            Reply::Output(body) => self.writer.event("output", body),
            Reply::Stopped(body) => {
                self.is_stopped = true;
                self.writer.event("stopped", body);
            }
            Reply::Finished { failed } => self.exit(failed.into()),
        }
    }

    fn complain(&mut self, text: &str) {
        self.writer.event("output", json!({"category": "important", "output": format!("{text}\n")}));
    }

    fn report_death(&mut self) {
        let status = self.debuggee.as_ref().map(Process::kill).unwrap_or_default();
        self.complain(&Failure::Died(status).to_string());
        self.exit(2);
    }

    fn exit(&mut self, code: u8) {
        self.writer.event("exited", json!({"exitCode": code}));
        self.end();
    }

    /// Kills the debuggee, if there is one.
    fn end(&mut self) {
        self.is_stopped = false;
        for request in std::mem::take(&mut self.waiting) {
            self.writer.respond(&request, Err("the run has ended".into()));
        }
        if self.debuggee.take().is_some() {
            self.writer.event("terminated", json!({}));
        }
    }
}
