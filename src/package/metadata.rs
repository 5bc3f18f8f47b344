//! `metadata.yaml`, the manifest that the community mod manager reads.

use super::File;
use super::block::Setting;
use super::yaml::{self, Node, Yaml};
use crate::{Code, Finding, Severity};
use rustc_hash::FxHashMap;

pub const NAME: &str = "metadata.yaml";

pub struct Metadata {
    pub id: Option<String>,
    pub version: Option<String>,
    pub parameters: Vec<Parameter>,
    /// The index of the first parameter of each name.
    pub(super) by_name: FxHashMap<String, usize>,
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
    pub spelled_type: String,
    pub default: Option<Setting>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub step: Option<f64>,
    pub options: Vec<String>,
    pub label: Option<String>,
    pub description: String,
}

impl Metadata {
    pub fn parse(file: &File, problems: &mut Vec<Finding>) -> Option<Self> {
        let quoted = super::manager::with_colons_quoted(file, problems);
        let file = quoted.as_ref().unwrap_or(file);
        let mut refuse = |line: u32, column: u32, cause: &str| {
            let message = format!("{NAME} can't be read at line {line}, column {column}: {cause}");
            let help = "fix the YAML; the mod still loads, but without its parameters";
            problems.push(
                Finding::new(Code::BAD_MANIFEST, message).at(&file.name, line).column(column).help(help),
            );
            None
        };
        let document = match yaml::read(file) {
            Ok(document) if matches!(document.value, Yaml::Map(_) | Yaml::Null) => document,
            Ok(_) => return refuse(1, 1, "it isn't a list of `Key: value` lines"),
            Err((line, column, cause)) => return refuse(line, column, &cause),
        };
        problems.extend(super::manager::misreadings(file));
        let listed = document.field("Parameters").into_iter().flat_map(Node::items);
        let parameters: Vec<_> = listed.filter_map(|item| Parameter::parse(item, file, problems)).collect();
        let text = |key| Some(document.field(key)?.text(file)?.trim().to_owned());
        let by_name =
            parameters.iter().enumerate().rev().map(|(index, it)| (it.name.clone(), index)).collect();
        Some(Self { by_name, id: text("ID"), version: text("Version"), parameters })
    }
}

impl Parameter {
    fn parse(item: &Node, file: &File, problems: &mut Vec<Finding>) -> Option<Self> {
        let scalar = |node: &Node| Some(node.text(file)?.trim().to_owned());
        let text = |key| item.field(key).and_then(scalar);
        let name = text("Name")?;
        let line = item.field("Name")?.line;
        let spelled_type = text("Type").unwrap_or_default();
        let ty = match spelled_type.to_lowercase().as_str() {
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
        let default = match (ty, item.field("Default").map(|it| &it.value)) {
            (Some(ParameterType::Integer | ParameterType::Number), _) | (None, Some(Yaml::Number)) => {
                number("Default").map(Setting::Number)
            }
            (Some(ParameterType::Boolean), _) | (None, Some(Yaml::Bool)) => {
                text("Default").and_then(|written| super::settings::boolean(&written)).map(Setting::Bool)
            }
            _ => {
                item.field("Default").and_then(|it| it.text(file)).map(|text| Setting::Text(text.to_owned()))
            }
        };
        let options = item.field("Options").into_iter().flat_map(Node::items).filter_map(scalar).collect();
        let description = text("Description").or(text("Label")).unwrap_or_default();
        let step = text("Step")
            .and_then(|step| step.parse().ok())
            .filter(|step: &f64| step.is_normal() && *step > 0.0);
        Some(Self {
            name,
            line,
            ty,
            spelled_type,
            default,
            min,
            max,
            step,
            options,
            label: text("Label"),
            description,
        })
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
