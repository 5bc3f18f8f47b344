//! `metadata.yaml`, the manifest that the community mod manager reads.

use serde_json::Value as Yaml;

use super::File;
use super::block::Setting;
use crate::{Code, Finding, Severity};

pub const NAME: &str = "metadata.yaml";

pub struct Metadata {
    pub id: Option<String>,
    pub version: Option<String>,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum ParameterType {
    Boolean,
    Integer,
    Number,
    Text,
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Parameter {
    pub name: String,
    pub line: u32,
    pub ty: Option<ParameterType>,
    pub default: Option<Setting>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub options: Vec<String>,
    pub label: Option<String>,
    pub description: String,
}

/// PowerShell, which the manager is written in, ignores the case of keys.
fn field<'a>(map: &'a Yaml, key: &str) -> Option<&'a Yaml> {
    map.as_object()?.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) => Some(text.trim().to_owned()),
        Yaml::Number(_) | Yaml::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The text of a top-level number.
fn as_written(file: &File, key: &str) -> Option<String> {
    let mut lines = file.text.lines().filter_map(|line| line.split_once(':'));
    Some(lines.find(|(name, _)| name.eq_ignore_ascii_case(key))?.1.split_whitespace().next()?.to_owned())
}

impl Metadata {
    pub fn parse(file: &File, problems: &mut Vec<Finding>) -> Option<Self> {
        let mut refuse = |line: u32, column: u32, cause: &str| {
            let message = format!("{NAME} can't be read at line {line}, column {column}: {cause}");
            let help = "fix the YAML; the mod still loads, but without its parameters";
            problems.push(
                Finding::new(Code::BAD_MANIFEST, message).at(&file.name, line).column(column).help(help),
            );
            None
        };
        let document = match read_yaml::<Yaml>(&file.text) {
            Ok(document) if document.is_object() || document.is_null() => document,
            Ok(_) => return refuse(1, 1, "it isn't a list of `Key: value` lines"),
            Err((line, column, cause)) => return refuse(line, column, &cause),
        };
        problems.extend(super::manager::misreadings(file));
        let listed = field(&document, "Parameters").and_then(Yaml::as_array).into_iter().flatten();
        let parameters = listed.filter_map(|item| Parameter::parse(item, file, problems)).collect();
        // As a number, version 1.10 would lose its zero.
        let text = |key| match field(&document, key)? {
            Yaml::Number(number) => as_written(file, key).or(Some(number.to_string())),
            other => scalar(other),
        };
        Some(Self { id: text("ID"), version: text("Version"), parameters })
    }
}

/// YAML in which `no` and `off` are words. An error is its line, column and cause.
fn read_yaml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, (u32, u32, String)> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let (line, column) = error.location().map_or((1, 1), |at| (at.line() as u32, at.column() as u32));
        let cause = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        (line, column, cause.split(" at line ").next().unwrap_or_default().to_owned())
    })
}

impl Parameter {
    fn parse(item: &Yaml, file: &File, problems: &mut Vec<Finding>) -> Option<Self> {
        let text = |key| field(item, key).and_then(scalar);
        let name = text("Name")?;
        let line = file.line_where(|line| {
            line.trim_start().starts_with('-')
                && line.split_once(':').is_some_and(|(_, rest)| rest.trim().trim_matches(['"', '\'']) == name)
        });
        let ty = match text("Type").unwrap_or_default().to_lowercase().as_str() {
            "boolean" | "bool" => Some(ParameterType::Boolean),
            "integer" | "int" => Some(ParameterType::Integer),
            "number" | "float" => Some(ParameterType::Number),
            "select" | "string" => Some(ParameterType::Text),
            "section" | "info" | "warning" => return None,
            _ => None,
        };
        let mut number = |key| {
            let written = text(key)?;
            let number = written.parse::<f64>().ok().filter(|number| number.is_finite());
            if number.is_none() {
                let message = format!("the {key} of `{name}` is `{written}`, which isn't a number");
                let finding =
                    Finding::new(Code::BAD_MANIFEST, message).severity(Severity::Warning).about(key);
                problems.push(finding.at(&file.name, line).help("write digits, with a period for decimals"));
            }
            number
        };
        let (min, max) = (number("Min"), number("Max"));
        let default = match (ty, field(item, "Default")) {
            (Some(ParameterType::Integer | ParameterType::Number), _) | (None, Some(Yaml::Number(_))) => {
                number("Default").map(Setting::Number)
            }
            (Some(ParameterType::Boolean), _) | (None, Some(Yaml::Bool(_))) => {
                text("Default").and_then(|written| super::settings::boolean(&written)).map(Setting::Bool)
            }
            (_, default) => {
                default.and_then(Yaml::as_str).map(str::to_owned).or(text("Default")).map(Setting::Text)
            }
        };
        let options = field(item, "Options")
            .and_then(Yaml::as_array)
            .into_iter()
            .flatten()
            .filter_map(scalar)
            .collect();
        let description = text("Description").or(text("Label")).unwrap_or_default();
        let step = text("Step")
            .and_then(|step| step.parse().ok())
            .filter(|step: &f64| step.is_normal() && *step > 0.0);
        Some(Self { name, line, ty, default, min, max, step, options, label: text("Label"), description })
    }

    /// The values that it allows, in words.
    pub fn allowed(&self) -> Option<String> {
        match (self.min, self.max) {
            _ if !self.options.is_empty() => Some(self.options.join(", ")),
            (Some(min), Some(max)) => Some(format!("{min} to {max}")),
            (Some(min), None) => Some(format!("{min} or more")),
            (None, Some(max)) => Some(format!("{max} or less")),
            (None, None) => None,
        }
    }

    pub fn allows(&self, value: &Setting) -> bool {
        let listed = self.options.is_empty() || self.options.contains(&value.to_string());
        let in_range =
            |number| self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max);
        match *value {
            Setting::Number(number) => {
                in_range(number) && (listed || self.options.iter().any(|it| it.parse() == Ok(number)))
            }
            _ => listed,
        }
    }
}
