//! A configuration block that disagrees with the parameters, or that the community mod manager would misread.

use super::Analysis;
use crate::package::Package;
use crate::package::block::{Block, END, Entry, START, Setting};
use crate::package::metadata::{self, Parameter, ParameterType};
use crate::text::count;
use crate::{Code, Finding};

/// A script that replaces the parameters of metadata.yaml in the manager.
const UI_SCRIPT: &str = "ui-config.ps1";

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let package = analysis.package;
    match Block::find(&package.entry.bytes) {
        Ok(block) => {
            [disagreements(package, &block), decimal_commas(package, &block), traps(package, &block)].concat()
        }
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
    let has_marker = text.contains("local config")
        && [START, END].iter().any(|marker| text.to_uppercase().contains(marker));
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
        let name = &parameter.name;
        findings.extend(match block.entry(name) {
            Some(entry) => disagreement(entry, parameter).map(|(message, help)| mismatch(message, help, name.clone()).at(&package.entry.name, entry.line)),
            None => {
                let message = format!("the parameter `{name}` isn't in the block, so the mod runs without the default that the manager shows");
                Some(mismatch(message, format!("add `{name} = ...` to the block"), name.clone()).at(metadata::NAME, parameter.line))
            }
        });
    }
    if !package.parameters().is_empty() && package.files.get(UI_SCRIPT).is_none() {
        findings.extend(block.entries.iter().filter(|entry| package.parameter(&entry.key).is_none()).map(
            |entry| {
                let message =
                    format!("`{}` has no parameter, so the mod manager doesn't offer it", entry.key);
                mismatch(message, format!("to offer it, add it to {}", metadata::NAME), entry.key.clone())
                    .at(&package.entry.name, entry.line)
                    .note_if(true)
            },
        ));
    }
    findings
}

fn disagreement(entry: &Entry, parameter: &Parameter) -> Option<(String, &'static str)> {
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
    Some(match default {
        _ if !has_its_type => (
            format!("`{key}` is {written} in the block, which isn't of its parameter's Type"),
            "give both the same type",
        ),
        _ if !parameter.allows(&entry.value) => (
            format!("`{key}` is {written} in the block, and its parameter allows {}", parameter.allowed()?),
            "change the value or the parameter",
        ),
        Some(default) => (
            format!("`{key}` is {written} in the block, and its default in {} is {default}", metadata::NAME),
            "the block is what runs; make the two agree before a release, as `towerhost config --reset` does",
        ),
        None => return None,
    })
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

/// The manager reads the block line by line, and ends it at the first `}`.
fn traps(package: &Package, block: &Block) -> Vec<Finding> {
    let (file, mut findings) = (&package.entry, Vec::new());
    let mut trap = |line: u32, subject: &str, what: String, help: &str| {
        findings.push(
            mismatch(
                format!("the mod manager would misread the block: {what}"),
                help,
                format!("manager.{subject}"),
            )
            .at(&file.name, line),
        );
    };
    if !block.opening.split_whitespace().eq(["local", "config", "=", "{"]) {
        trap(
            block.line,
            "config",
            "it looks for exactly `local config = {`".into(),
            "put spaces around the =",
        );
    }
    let inside = &file.bytes[block.inside.clone()];
    if let Some(brace) = inside.iter().position(|byte| *byte == b'}') {
        let line = block.line + inside[..brace].iter().filter(|byte| **byte == b'\n').count() as u32;
        trap(
            line,
            "}",
            "it ends the block at this `}`".into(),
            "keep tables out of the block; in a string write \\125, and in a comment leave it out",
        );
    }
    for (index, Entry { key, value, written, line, .. }) in block.entries.iter().enumerate() {
        let is_plain_number = written
            .trim_start_matches('-')
            .split(['.', ','])
            .all(|digits| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit()));
        let (what, help) = match value {
            _ if index > 0 && block.entries[index - 1].line == *line => {
                (format!("`{key}` shares its line with another key"), "put each key on a line of its own")
            }
            Setting::Text(_) if written.contains("--") => {
                (format!("it cuts the string of `{key}` at `--`"), "write the second dash as \\45")
            }
            Setting::Number(number)
                if is_plain_number && !written.contains('.') && i32::try_from(*number as i64).is_err() =>
            {
                (
                    format!("`{key}` is past 32 bits, which makes it read no key at all"),
                    "write it as a decimal, ending in .0",
                )
            }
            Setting::Text(_) if written.starts_with('"') => continue,
            Setting::Number(_) if is_plain_number => continue,
            Setting::Bool(_) => continue,
            Setting::Other(_) if written.contains('}') => continue,
            _ => (
                format!("it takes the value of `{key}` for a string, and saves it as one"),
                "use true, false, a plain number or a double-quoted string",
            ),
        };
        trap(*line, key, what, help);
    }
    findings
}
