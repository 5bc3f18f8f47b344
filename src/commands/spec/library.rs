//! The Rust side of `lua/spec`: running its blocks by number, and what it records while a test runs.

use std::cell::RefCell;
use std::rc::Rc;

use super::snapshots::Snapshots;
use crate::base::error::refuse;
use crate::host::bridge::Compiled;
use crate::host::driver::Driver;
use crate::{Event, Finding, Function, Host, Result, Value};

/// The spec library as one chunk, each file a module that the next can require.
macro_rules! library {
    ($($name:literal),*) => {
        concat!(
            $("package.loaded['spec.", $name, "'] = (function(...) ", include_str!(concat!("../../../lua/spec/", $name, ".lua")), " end)(...) ",)*
            "return package.loaded['spec.suite']"
        )
    };
}

const SOURCE: &str =
    library!("compare", "spelling", "match", "copies", "spies", "checks", "assertions", "scopes", "suite");
const MOST_PRINTED: usize = 200;

/// The number of the group that is the spec file itself.
pub const FILE: i64 = 1;

#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Describe,
    It,
    Pending,
    Setup,
    Teardown,
    LazySetup,
    LazyTeardown,
    BeforeEach,
    AfterEach,
}

/// A group, a test or a hook, as the spec declared it.
#[derive(Clone)]
pub struct Block {
    pub number: i64,
    pub kind: Kind,
    pub name: String,
    pub line: Option<u32>,
}

/// What is recorded while one test runs.
#[derive(Default)]
pub struct Transcript {
    /// Empty outside a test.
    pub snapshot_key: String,
    snapshots_taken: usize,
    pub called_pending: bool,
    finalisers: i64,
    /// The codes that the test asked for with `assert.finding`.
    pub expected: Vec<String>,
    pub findings: Vec<Finding>,
    printed: Vec<String>,
    lines_dropped: usize,
}

impl Transcript {
    pub fn hear(&mut self, event: &Event) {
        match event {
            Event::Finding(finding) => self.findings.push(finding.clone()),
            Event::Print { text, mod_id: None, .. } if self.printed.len() < MOST_PRINTED => {
                self.printed.push(text.clone())
            }
            Event::Print { mod_id: None, .. } => self.lines_dropped += 1,
            _ => {}
        }
    }

    /// Starts afresh. What was printed since the last test stays, to be shown with this one.
    pub fn begin(&mut self, snapshot_key: String) {
        let printed = std::mem::take(&mut self.printed);
        *self = Self { snapshot_key, printed, lines_dropped: self.lines_dropped, ..Self::default() };
    }

    pub fn take_printed(&mut self) -> Vec<String> {
        let dropped = std::mem::take(&mut self.lines_dropped);
        self.printed.extend((dropped > 0).then(|| format!("(and {dropped} more)")));
        std::mem::take(&mut self.printed)
    }
}

pub struct Library {
    functions: Value,
    transcript: Rc<RefCell<Transcript>>,
}

impl Library {
    /// The next file that `driver` runs is the spec.
    pub fn load(
        driver: &Driver,
        host: &Host,
        transcript: &Rc<RefCell<Transcript>>,
        snapshots: &Rc<RefCell<Snapshots>>,
    ) -> Result<Self> {
        static COMPILED: Compiled = Compiled::new();
        let runner = callbacks(host, transcript, snapshots);
        let functions = driver.sandbox.run_builtin(SOURCE, &COMPILED, &[runner])?.remove(0);
        Ok(Self { functions, transcript: transcript.clone() })
    }

    fn call(&self, name: &str, number: i64) -> Result<Value> {
        let Value::Function(function) = self.functions.field(name) else {
            unreachable!("suite.lua returns {name}")
        };
        Ok(function.call(&[number.into()])?.pop().unwrap_or_default())
    }

    pub fn run(&self, block: &Block) -> Result<()> {
        self.call("run", block.number).map(drop)
    }

    /// What a group's body declared, in order.
    pub fn contents(&self, group: i64) -> Result<Vec<Block>> {
        let block = |fields: &Value| {
            let [number, kind, name, line] = fields.items() else { return None };
            Some(Block {
                number: number.as_i64()?,
                kind: serde_json::from_value(kind.as_str()?.into()).ok()?,
                name: text_of(name)?,
                line: u32::try_from(line.as_i64()?).ok().filter(|line| *line > 0),
            })
        };
        let Some(blocks) = self.call("contents", group)?.items().iter().map(block).collect() else {
            refuse!("the spec has broken the spec library")
        };
        Ok(blocks)
    }

    /// Runs the `finally` functions of the test that has just run, the last first.
    pub fn finalise(&self) -> impl Iterator<Item = Result<()>> {
        (1..=std::mem::take(&mut self.transcript.borrow_mut().finalisers))
            .rev()
            .map(|index| self.call("finalise", index).map(drop))
    }

    /// Ends a test or a group.
    pub fn finish(&self, block: &Block) -> Result<()> {
        self.call("finish", block.number).map(drop)
    }
}

fn text_of(name: &Value) -> Option<String> {
    name.as_bytes().map(|bytes| String::from_utf8_lossy(bytes).into_owned())
}

/// The functions through which the spec library calls the runner.
fn callbacks(host: &Host, transcript: &Rc<RefCell<Transcript>>, snapshots: &Rc<RefCell<Snapshots>>) -> Value {
    type Body = Box<dyn Fn(&mut Transcript, &[Value]) -> Result<Value>>;
    let function = |body: Body| {
        let transcript = transcript.clone();
        Value::Function(Function::new(move |arguments| {
            Ok(vec![body(&mut transcript.borrow_mut(), arguments)?])
        }))
    };
    let (host, snapshots) = (host.share(), snapshots.clone());
    let snapshot = move |transcript: &mut Transcript, arguments: &[Value]| {
        if transcript.snapshot_key.is_empty() {
            refuse!("assert.snapshot works only inside a test that has a name");
        }
        let name = arguments.get(1).and_then(text_of).unwrap_or_else(|| {
            transcript.snapshots_taken += 1;
            transcript.snapshots_taken.to_string()
        });
        let (key, value) = (format!("{}: {name}", transcript.snapshot_key), arguments.first());
        Ok(snapshots.borrow_mut().check(&key, &host, value.unwrap_or(&Value::Nil))?.into())
    };
    let skip = |transcript: &mut Transcript, _: &[Value]| {
        transcript.called_pending = true;
        Ok(Value::Nil)
    };
    let count_finaliser = |transcript: &mut Transcript, _: &[Value]| {
        transcript.finalisers += 1;
        Ok(transcript.finalisers.into())
    };
    let expect = |transcript: &mut Transcript, codes: &[Value]| {
        transcript.expected.extend(codes.iter().filter_map(Value::as_str).map(Into::into));
        Ok(Value::Nil)
    };
    Value::record([
        ("snapshot", function(Box::new(snapshot))),
        ("skip", function(Box::new(skip))),
        ("count_finaliser", function(Box::new(count_finaliser))),
        ("expect", function(Box::new(expect))),
    ])
}
