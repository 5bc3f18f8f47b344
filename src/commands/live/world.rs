//! A host with a console, which `watch` and the page keep alive.

use std::sync::Arc;

use super::Answer;
use crate::analysis::check_syntax;
use crate::base::text::{excerpt, is_identifier};
use crate::host::driver::Driver;
use crate::host::driver::Scenario;
use crate::package::File;
use crate::{Host, Result, Value};

const LABEL: &str = "the console";
const LONGEST_SHOWN: usize = 20_000;

fn chunk(source: &str) -> Arc<File> {
    Arc::new(File::new("console", "console", source.into()))
}

pub struct LiveWorld {
    pub host: Host,
    /// The Lua state of the console's lines.
    pub console: Driver,
}

impl LiveWorld {
    /// The console's `require` looks where the scenario's does.
    pub fn new(host: Host, scenario: Option<&Scenario>) -> Result<Self> {
        let console = scenario.map_or_else(|| Driver::new(&host, Vec::new()), |it| it.driver(&host))?;
        Ok(Self { host, console })
    }

    /// Runs an expression and shows its values, or else a statement.
    pub fn run(&self, source: &str, more_may_follow: bool) -> Result<Answer> {
        let Self { host, console: driver } = self;
        let (expression, statement) = (chunk(&format!("return {source}")), chunk(source));
        let errors = [&expression, &statement].map(|file| check_syntax(file));
        let ends_early = errors.iter().flatten().any(|error| error.message.ends_with("near '<eof>'"));
        if more_may_follow && errors.iter().all(Option::is_some) {
            return Ok(if ends_early { Answer::Incomplete } else { Answer::Malformed });
        }
        // The same mistake on the next line is a new one.
        host.forget_script_findings();
        let values = match driver.run(if errors[0].is_none() { &expression } else { &statement }, LABEL) {
            Err(crate::Error::Script(mut finding)) => {
                finding.source_line = finding
                    .source_line
                    .map(|_| statement.line(finding.line.unwrap_or(1)).unwrap_or_default().to_owned());
                finding.help = finding.help.filter(|help| help != crate::analysis::wording::NOTHING_RUNS);
                host.report(*finding);
                Vec::new()
            }
            other => other?,
        };
        if values == [Value::Nil] && matches!(source.trim(), "help" | "exit" | "quit") {
            host.print("Type game. and press Tab to list the calls. Ctrl-D or game.quit() leaves.");
        } else if !values.is_empty() {
            let shown: Vec<String> = values.iter().map(|value| host.show(value)).collect();
            host.print(&excerpt(&shown.join("\t"), LONGEST_SHOWN));
        }
        Ok(Answer::Done)
    }

    /// The names that could finish the word at the end of `line`. Only names and indexes are evaluated, never a call.
    pub fn complete(&self, line: &str) -> Vec<String> {
        let Self { host, console: driver } = self;
        let start = line
            .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || "_.:[]".contains(letter))
            .len();
        let (path, word) = line[start..].rsplit_once(['.', ':']).unwrap_or(("_G", &line[start..]));
        let source = format!(
            "local value, names = {path}, {{}} if type(value) ~= 'table' then return value end \
         for name in pairs(value) do names[#names + 1] = name end return names"
        );
        let mut names: Vec<String> = match driver.run(&chunk(&source), LABEL).unwrap_or_default().first() {
            Some(Value::Object(object)) => {
                // The engine's hundreds of members would bury the game's own until a letter narrows them.
                let class = host.game().class_or_unlisted(object.class());
                class
                    .members()
                    .filter(|member| member.script || !class.script || !word.is_empty())
                    .map(|member| member.name.to_owned())
                    .collect()
            }
            Some(names) => names.items().iter().filter_map(Value::as_str).map(Into::into).collect(),
            None => Vec::new(),
        };
        names.extend(["world", "drops", "contests"].map(String::from).into_iter().filter(|_| path == "game"));
        names.retain(|name| name.starts_with(word) && is_identifier(name));
        names.sort();
        names.dedup();
        names
    }
}
