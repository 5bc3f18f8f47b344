//! The handshake, the loop over messages, and what each notification does.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as notifications, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{InitializeParams, Uri};
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use super::places::path_of;
use super::play::Finished;
use super::play::Input;
use super::workspace::Workspace;
use super::{Options, diagnostics, requests};
use crate::{Error, Result};

struct Server {
    connection: Connection,
    workspace: Workspace,
    inputs: Sender<Input>,
    /// Whether the editor can be told to ask for its inlay hints again.
    refreshes_hints: bool,
    requests_sent: i32,
    is_shut_down: bool,
}

fn capabilities() -> Json {
    // Each change brings the whole text, so the two sides can't drift apart.
    json!({
        "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL, "save": true},
        "completionProvider": {"triggerCharacters": [".", ":", "\"", "'"]},
        "hoverProvider": true,
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "codeActionProvider": {"codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX]},
        "inlayHintProvider": true,
    })
}

/// Serves one editor on standard input and output. Returns whether it asked for a shutdown before it left.
pub fn serve(options: Options) -> Result<bool> {
    let (connection, writer) = super::transport::open();
    let was_shut_down = converse(connection, options);
    _ = writer.join();
    was_shut_down
}

fn converse(connection: Connection, options: Options) -> Result<bool> {
    let not_an_editor = |error: &dyn std::fmt::Display| {
        Error::Request(format!("`lsp` is for an editor to start, and speaks only its protocol: {error}"))
    };

    let (id, hello) = connection.initialize_start().map_err(|error| not_an_editor(&error))?;
    let hello: InitializeParams = serde_json::from_value(hello).map_err(|error| not_an_editor(&error))?;
    let about = json!({"name": "towerhost", "version": env!("CARGO_PKG_VERSION")});
    connection
        .initialize_finish(id, json!({"capabilities": capabilities(), "serverInfo": about}))
        .map_err(|error| not_an_editor(&error))?;

    let (inputs, waiting) = mpsc::channel();
    let (messages, forward) = (connection.receiver.clone(), inputs.clone());
    std::thread::spawn(move || {
        _ = messages
            .iter()
            .map(Input::Message)
            .chain([Input::Closed])
            .try_for_each(|it| forward.send(it).ok());
    });
    let editor = hello.capabilities.workspace.clone().unwrap_or_default();
    let mut server = Server {
        connection,
        workspace: Workspace::new(options, &hello),
        inputs,
        refreshes_hints: editor.inlay_hint.is_some_and(|it| it.refresh_support == Some(true)),
        requests_sent: 0,
        is_shut_down: false,
    };
    if editor.did_change_watched_files.is_some_and(|it| it.dynamic_registration == Some(true)) {
        server.watch_files();
    }
    while let Ok(first) = waiting.recv() {
        // Keystrokes that came during the last reading are taken together.
        for input in std::iter::once(first).chain(waiting.try_iter()) {
            match input {
                Input::Message(Message::Request(request)) => server.answer(request),
                Input::Message(Message::Notification(notification)) => server.take(notification),
                Input::Message(Message::Response(_)) => {}
                Input::Played(finished) => server.take_play(*finished),
                Input::Closed => return Ok(server.is_shut_down),
            }
        }
        server.catch_up();
    }
    Ok(server.is_shut_down)
}

impl Server {
    fn send(&self, message: impl Into<Message>) {
        // If the editor is gone, its input ends too.
        _ = self.connection.sender.send(message.into());
    }

    fn ask(&mut self, method: &str, parameters: Json) {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), method.into(), parameters));
    }

    fn watch_files(&mut self) {
        let watchers = json!({"watchers": [{"globPattern": "**/*.{lua,jsonc,yaml}"}]});
        let method = notifications::DidChangeWatchedFiles::METHOD;
        let registrations = json!([{"id": method, "method": method, "registerOptions": watchers}]);
        self.ask(request::RegisterCapability::METHOD, json!({"registrations": registrations}));
    }

    /// Reads the mods that have changed, and tells the editor of their findings.
    fn catch_up(&mut self) {
        for root in self.workspace.read_changed(&self.inputs) {
            for parameters in diagnostics::to_publish(&mut self.workspace, &root) {
                self.send(Notification::new(notifications::PublishDiagnostics::METHOD.into(), parameters));
            }
        }
    }

    fn take_play(&mut self, finished: Finished) {
        if self.workspace.take_play(finished) {
            self.catch_up();
            if self.refreshes_hints {
                self.ask(request::InlayHintRefreshRequest::METHOD, Json::Null);
            }
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server has shut down".into()))
        } else if method == request::Shutdown::METHOD {
            self.is_shut_down = true;
            Ok(Json::Null)
        } else {
            self.catch_up();
            catch_unwind(AssertUnwindSafe(|| requests::answer(&self.workspace, &method, params)))
                .unwrap_or_else(|_| Err((ErrorCode::InternalError, format!("towerhost failed at {method}"))))
        };
        self.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn take(&mut self, Notification { method, params }: Notification) {
        if self.apply(&method, params).is_none() {
            tracing::debug!(method, "a notification had no effect");
        }
    }

    fn apply(&mut self, method: &str, parameters: Json) -> Option<()> {
        fn parse<T: DeserializeOwned>(parameters: Json) -> Option<T> {
            serde_json::from_value(parameters).ok()
        }
        let mut saved = |uri: &Uri| path_of(uri).map(|path| self.workspace.note_save(&path));
        match method {
            notifications::DidSaveTextDocument::METHOD => {
                saved(&parse::<lsp_types::DidSaveTextDocumentParams>(parameters)?.text_document.uri)
            }
            notifications::DidChangeWatchedFiles::METHOD => {
                let changes = parse::<lsp_types::DidChangeWatchedFilesParams>(parameters)?.changes;
                let paths = changes.iter().filter_map(|change| path_of(&change.uri));
                paths.for_each(|path| self.workspace.note_change_on_disk(&path));
                Some(())
            }
            notifications::DidOpenTextDocument::METHOD => {
                let opened = parse::<lsp_types::DidOpenTextDocumentParams>(parameters)?.text_document;
                self.workspace.open(opened.uri, opened.version, opened.text)
            }
            notifications::DidChangeTextDocument::METHOD => {
                let mut changed = parse::<lsp_types::DidChangeTextDocumentParams>(parameters)?;
                let (document, text) = (changed.text_document, changed.content_changes.pop()?.text);
                self.workspace.change(document.uri, document.version, text)
            }
            notifications::DidCloseTextDocument::METHOD => self
                .workspace
                .close(&parse::<lsp_types::DidCloseTextDocumentParams>(parameters)?.text_document.uri),
            _ => None,
        }
    }
}
