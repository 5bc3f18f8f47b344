//! A configuration block that disagrees with the parameters.

use super::Analysis;
use crate::base::text::{count, is_identifier};
use crate::package::Package;
use crate::package::block::{Block, END, Entry, START, Setting};
use crate::package::metadata::{self, Parameter, ParameterType};
use crate::package::parameter_edits;
use crate::{Code, Finding};

/// A script that replaces the parameters of metadata.yaml in the manager.
const UI_SCRIPT: &str = "ui-config.ps1";

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let package = analysis.package;
    match Block::find(&package.entry.bytes) {
        Ok(block) => [disagreements(package, &block), decimal_commas(package, &block)].concat(),
        Err(missing) => Vec::from_iter(no_block(package, &missing)),
    }
}

fn mismatch(message: String, help: impl Into<String>, subject: String) -> Finding {
    Finding::new(Code::CONFIG_MISMATCH, message).help(help).about(subject)
}

fn no_block(package: &Package, missing: &str) -> Option<Finding> {
    let offers_settings = |script: &crate::package::File| {
        script.text.lines().any(|line| line.trim_start().to_lowercase().starts_with("default"))
    };
    let text = &package.entry.text;
    let has_marker = text.contains("local config") && {
        let in_capitals = text.to_ascii_uppercase();
        [START, END].iter().any(|marker| in_capitals.contains(marker))
    };
    let offer = match package.parameters().len() {
        0 if package.files.get(UI_SCRIPT).is_some_and(|script| offers_settings(&script)) => {
            format!("{UI_SCRIPT} offers settings")
        }
        0 if has_marker => "there is a configuration marker".to_owned(),
        0 => return None,
        declared => format!("{} declares {}", metadata::NAME, count(declared, "parameter")),
    };
    let message = format!("{offer}, but the mod manager can save none in {}: {missing}", package.entry.name);
    let line = package.entry.line_where(|line| line.starts_with("local config"));
    Some(
        mismatch(
            message,
            "put `local config = { ... }` between the START and END marker lines",
            "config".into(),
        )
        .at(&package.entry.name, line),
    )
}

fn disagreements(package: &Package, block: &Block) -> Vec<Finding> {
    let mut findings = Vec::new();
    for parameter in package.parameters() {
        findings.extend(match block.entry(&parameter.name) {
            Some(entry) => {
                disagreement(package, entry, parameter).map(|it| it.at(&package.entry.name, entry.line))
            }
            None => Some(not_in_block(package, block, parameter)),
        });
    }
    if !package.parameters().is_empty() && package.files.get(UI_SCRIPT).is_none() {
        findings.extend(block.entries.iter().filter(|entry| package.parameter(&entry.key).is_none()).map(
            |entry| {
                let message =
                    format!("`{}` has no parameter, so the mod manager doesn't offer it", entry.key);
                mismatch(
                    message,
                    format!("to offer it, add it to {} with `towerhost config --sync`", metadata::NAME),
                    entry.key.clone(),
                )
                .at(&package.entry.name, entry.line)
                .note_if(true)
            },
        ));
    }
    findings
}

fn not_in_block(package: &Package, block: &Block, parameter: &Parameter) -> Finding {
    let (name, file) = (&parameter.name, &package.entry);
    let message = format!(
        "the parameter `{name}` isn't in the block, so the mod runs without the default that the manager shows"
    );
    let opening = file.line_span(block.line).filter(|line| file.text[line.range()].trim_end().ends_with('{'));
    let edit =
        opening.zip(parameter.default.as_ref()).filter(|_| is_identifier(name)).map(|(line, default)| {
            let literal = default.literal(parameter.ty == Some(ParameterType::Number));
            file.insert(line.end, format!("{}    {name} = {literal},", file.line_ending()))
        });
    mismatch(message, format!("add `{name} = ...` to the block"), name.clone())
        .at(metadata::NAME, parameter.line)
        .offer("Add it to the block", edit)
}

fn disagreement(package: &Package, entry: &Entry, parameter: &Parameter) -> Option<Finding> {
    let (key, written) = (&entry.key, &entry.written);
    let has_its_type = match (&entry.value, parameter.ty) {
        (Setting::Other(_), _) => return None,
        (_, None)
        | (Setting::Bool(_), Some(ParameterType::Boolean))
        | (Setting::Text(_), Some(ParameterType::Text)) => true,
        (Setting::Number(number), Some(ty)) => {
            ty == ParameterType::Number
                || (ty == ParameterType::Integer && number.fract() == 0.0)
                || !parameter.options.is_empty()
        }
        _ => false,
    };
    let default = parameter.default.as_ref().filter(|default| default.to_string() != entry.value.to_string());
    let (message, help) = match default {
        _ if !has_its_type => (
            format!("`{key}` is {written} in the block, which isn't of its parameter's Type"),
            "give both the same type",
        ),
        _ if !parameter.allows(&entry.value) => (
            format!("`{key}` is {written} in the block, and its parameter allows {}", parameter.allowed()?),
            "change the value or the parameter",
        ),
        Some(default) => {
            let message = format!(
                "`{key}` is {written} in the block, and its default in {} is {default}",
                metadata::NAME
            );
            let help = format!(
                "the block is what runs, and `towerhost config --as-default` writes it to {}; `--reset` goes the other way",
                metadata::NAME
            );
            let edit = parameter_edits::new_default(package, parameter, &entry.value);
            return Some(
                mismatch(message, help, key.clone()).offer(format!("Make {written} its default"), edit),
            );
        }
        None => return None,
    };
    Some(mismatch(message, help, key.clone()))
}

fn decimal_commas(package: &Package, block: &Block) -> Vec<Finding> {
    let has_comma = |entry: &&Entry| matches!(entry.value, Setting::Number(_)) && entry.written.contains(',');
    let finding = |Entry { key, value, written, line, .. }: &Entry| {
        let message = format!("`{key}` is written {written}, which Lua reads as {value}");
        let help = "decimals use a period, and thousands no mark";
        mismatch(message, help, format!("comma.{key}")).at(&package.entry.name, *line)
    };
    block.entries.iter().filter(has_comma).map(finding).collect()
}
