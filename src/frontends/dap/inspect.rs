//! Answering the client's questions about Lua that is stopped.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::source::{self, Counting};
use super::wire::Request;
use crate::base::error::refuse;
use crate::base::text::is_identifier;
use crate::base::threads::locked;
use crate::host::bridge::{Paused, Scope, Variable};
use crate::package::File;
use crate::{Code, Error, Result};

const SCOPES: [(Scope, &str); 3] =
    [(Scope::Locals, "Locals"), (Scope::Upvalues, "Upvalues"), (Scope::Globals, "Globals")];

/// Runs the user's expressions, and lets another thread see one that never ends.
#[derive(Default)]
pub struct Evaluator {
    running_since: Mutex<Option<Instant>>,
}

impl Evaluator {
    fn run(&self, at: &mut Paused, frame: usize, source: &str) -> Result<Vec<Variable>> {
        *locked(&self.running_since) = Some(Instant::now());
        let results = at.evaluate(frame, source);
        *locked(&self.running_since) = None;
        results.map_err(|message| Error::Request(message.trim_start_matches("(evaluated):1: ").into()))
    }

    /// Refuses a statement, so that a condition `x = 1`, mistyped for `x == 1`, changes nothing.
    pub fn expression(&self, at: &mut Paused, frame: usize, source: &str) -> Result<Vec<Variable>> {
        self.run(at, frame, &format!("return {source}"))
    }

    /// Replaces each `{expression}` in a log point's message by its value.
    pub fn fill_in(&self, at: &mut Paused, message: &str) -> String {
        let (mut filled, mut rest) = (String::new(), message);
        while let Some((before, after)) = rest.split_once('{')
            && let Some(end) = closing_brace(after)
        {
            let value = self
                .expression(at, 0, &after[..end])
                .map_or_else(|error| format!("({error})"), |it| bare(&it));
            filled.extend([before, &value]);
            rest = &after[end + 1..];
        }
        filled + rest
    }

    pub fn has_run_for(&self, limit: Duration) -> bool {
        locked(&self.running_since).is_some_and(|since| since.elapsed() > limit)
    }
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.find(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0
    })
}

/// The values as text, with strings out of their quotes.
fn bare(values: &[Variable]) -> String {
    let text = |value: &Variable| {
        let unquoted = value.text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
        unquoted.unwrap_or(&value.text).to_owned()
    };
    values.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// The failure that Lua is stopped on.
pub struct Exception {
    pub code: Code,
    pub text: String,
}

/// What a `variablesReference` stands for.
#[derive(Clone)]
struct Container {
    frame: usize,
    contents: Contents,
    /// Lua for the value in that frame. `None` for locals and upvalues, which need no prefix.
    expression: Option<String>,
}

#[derive(Clone, Copy)]
enum Contents {
    Scope(Scope),
    Children(usize),
}

impl Container {
    /// Lua for one of its variables, such as `list[1]` or `user.location`.
    fn expression_of(&self, name: &str) -> String {
        match &self.expression {
            None => name.into(),
            Some(outer) if name == "(metatable)" => format!("getmetatable({outer})"),
            Some(outer) if name.starts_with('[') => format!("{outer}{name}"),
            Some(outer) => format!("{outer}.{name}"),
        }
    }
}

/// The arguments of all the questions. Frames, references and sources are numbered from 1.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    start_frame: usize,
    levels: usize,
    frame_id: Option<usize>,
    variables_reference: usize,
    source_reference: usize,
    expression: String,
    context: String,
    name: String,
    value: String,
}

/// Lasts for one stop, as the references that it gives out do.
pub struct Inspector<'a, 'at, 'lua> {
    at: &'a mut Paused<'at, 'lua>,
    evaluator: &'a Evaluator,
    counting: Counting,
    sources: &'a mut Vec<Arc<File>>,
    exception: Option<Exception>,
    containers: Vec<Container>,
}

impl<'a, 'at, 'lua> Inspector<'a, 'at, 'lua> {
    pub fn new(
        at: &'a mut Paused<'at, 'lua>,
        evaluator: &'a Evaluator,
        counting: Counting,
        sources: &'a mut Vec<Arc<File>>,
        exception: Option<Exception>,
    ) -> Self {
        Self { at, evaluator, counting, sources, exception, containers: Vec::new() }
    }

    pub fn answer(&mut self, request: &Request) -> Result<Json> {
        let given: Arguments = request.parse()?;
        let frame = given.frame_id.unwrap_or(1).saturating_sub(1);
        match request.command.as_str() {
            "stackTrace" => Ok(self.stack_trace(given.start_frame, given.levels)),
            "scopes" => self.scopes(frame),
            "variables" => Ok(self.variables(&self.container(given.variables_reference)?)),
            "evaluate" => self.evaluate(frame, &given.expression, &given.context),
            "setVariable" => self.set(&self.container(given.variables_reference)?, &given.name, &given.value),
            "source" if let Some(file) = self.sources.get(given.source_reference.wrapping_sub(1)) => {
                Ok(json!({"content": file.text, "mimeType": "text/x-lua"}))
            }
            "exceptionInfo" if let Some(Exception { code, text }) = &self.exception => {
                Ok(json!({"exceptionId": code.name(), "description": text, "breakMode": "always"}))
            }
            other => refuse!("there is nothing for `{other}` to give here"),
        }
    }

    fn stack_trace(&mut self, first: usize, levels: usize) -> Json {
        let frames = self.at.frames();
        let wanted = frames.iter().zip(1..).skip(first).take(if levels == 0 { usize::MAX } else { levels });
        let listed: Vec<Json> = wanted
            .map(|(frame, id)| {
                json!({
                    "id": id, "name": frame.name, "source": self.source(&frame.file),
                    "line": self.counting.client_line(frame.line), "column": self.counting.first_column(),
                })
            })
            .collect();
        json!({"stackFrames": listed, "totalFrames": frames.len()})
    }

    /// The client has to ask for the text of the sample tower, and of a file in a zip.
    fn source(&mut self, file: &Arc<File>) -> Json {
        source::on_disk(&file.path).unwrap_or_else(|| {
            let known = self.sources.iter().position(|known| Arc::ptr_eq(known, file));
            let index = known.unwrap_or(self.sources.len());
            self.sources.extend(known.is_none().then(|| file.clone()));
            json!({"name": file.name, "sourceReference": index + 1})
        })
    }

    fn scopes(&mut self, frame: usize) -> Result<Json> {
        if frame >= self.at.frames().len() {
            refuse!("there is no such frame");
        }
        let scopes = SCOPES.map(|(scope, name)| {
            let expression = (scope == Scope::Globals).then(|| "_G".into());
            let reference = self.refer_to(Container { frame, contents: Contents::Scope(scope), expression });
            json!({"name": name, "variablesReference": reference, "expensive": false})
        });
        Ok(json!({"scopes": scopes}))
    }

    fn refer_to(&mut self, container: Container) -> usize {
        self.containers.push(container);
        self.containers.len()
    }

    fn container(&self, reference: usize) -> Result<Container> {
        let Some(container) = self.containers.get(reference.wrapping_sub(1)) else {
            refuse!("that variable is from an earlier stop")
        };
        Ok(container.clone())
    }

    /// The fields that a variable and the result of an expression share. `key` is the one for its text.
    fn describe(&mut self, key: &str, variable: &Variable, frame: usize, expression: &str) -> Json {
        let reference = variable.children.map_or(0, |children| {
            let expression = Some(expression.into());
            self.refer_to(Container { frame, contents: Contents::Children(children), expression })
        });
        json!({key: variable.text, "type": variable.type_name, "variablesReference": reference})
    }

    fn variables(&mut self, container: &Container) -> Json {
        let variables = match container.contents {
            Contents::Scope(scope) => self.at.variables(container.frame, scope),
            Contents::Children(children) => self.at.children(children),
        };
        let describe = |variable: Variable| {
            let expression = container.expression_of(&variable.name);
            let mut described = self.describe("value", &variable, container.frame, &expression);
            (described["name"], described["evaluateName"]) = (variable.name.into(), expression.into());
            described
        };
        json!({"variables": variables.into_iter().map(describe).collect::<Vec<_>>()})
    }

    fn evaluate(&mut self, frame: usize, source: &str, context: &str) -> Result<Json> {
        let results = match context {
            // A pointer that rests on a selected call mustn't make that call.
            "hover" if source.contains(['(', '{', ':']) => refuse!("a call isn't evaluated on hover"),
            "hover" | "watch" => self.evaluator.expression(self.at, frame, source)?,
            _ => self.evaluator.run(self.at, frame, source)?,
        };
        let [result] = &results[..] else {
            let texts: Vec<&str> = results.iter().map(|result| &*result.text).collect();
            return Ok(json!({"result": texts.join(", "), "variablesReference": 0}));
        };
        let is_path = source.split('.').all(is_identifier);
        Ok(self.describe(
            "result",
            result,
            frame,
            &if is_path { source.into() } else { format!("({source})") },
        ))
    }

    /// Reads the variable again, since the game may have converted or dropped the value.
    fn set(&mut self, container: &Container, name: &str, value: &str) -> Result<Json> {
        let (frame, target) = (container.frame, container.expression_of(name));
        self.evaluator.run(self.at, frame, &format!("{target} = {value}"))?;
        let Some(now) = self.evaluator.expression(self.at, frame, &target)?.pop() else {
            refuse!("`{name}` can't be set")
        };
        Ok(self.describe("value", &now, frame, &target))
    }
}
