//! `mod.jsonc`, the manifest that the game reads.

use std::collections::BTreeMap;
use std::sync::Arc;

use jsonc_parser::ParseOptions;
use nodejs_semver::{Range, Version};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::File;
use crate::{Code, Finding, Severity};

pub const NAME: &str = "mod.jsonc";
const FIELDS: &[&str] = &[
    "id",
    "name",
    "version",
    "dependencies",
    "dependencies_optional",
    "incompatibilities",
    "load_before",
    "load_after",
];

/// JSON with comments and trailing commas, and none of the parser's other liberties.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Deserialize, Default)]
#[serde(default, expecting = "an object such as { \"id\": \"my-mod\" }")]
pub struct Manifest {
    pub id: Option<String>,
    pub name: Option<String>,
    pub version: Option<String>,
    pub dependencies: BTreeMap<String, String>,
    pub dependencies_optional: BTreeMap<String, String>,
    pub incompatibilities: BTreeMap<String, String>,
    pub load_before: Vec<String>,
    pub load_after: Vec<String>,
    #[serde(skip)]
    file: Option<Arc<File>>,
}

impl Manifest {
    pub fn parse(file: &Arc<File>, problems: &mut Vec<Finding>) -> Option<Self> {
        let manifest = match jsonc_parser::parse_to_serde_value::<Self>(&file.text, &JSONC) {
            Ok(manifest) => Self { file: Some(file.clone()), ..manifest },
            Err(error) => {
                let (line, column) = (error.line_display() as u32, error.column_display() as u32);
                let message =
                    format!("{NAME} can't be read at line {line}, column {column}: {}", error.kind());
                let help = "fix the JSON; until then the game skips this mod";
                problems.push(
                    Finding::new(Code::BAD_MANIFEST, message).at(&file.name, line).column(column).help(help),
                );
                return None;
            }
        };
        let mut warn = |key: &str, message: String, help: String| {
            problems.push(manifest.place(
                key,
                Finding::new(Code::BAD_MANIFEST, message).severity(Severity::Warning).help(help),
            ));
        };
        let keys: BTreeMap<String, IgnoredAny> =
            jsonc_parser::parse_to_serde_value(&file.text, &JSONC).unwrap_or_default();
        for key in keys
            .keys()
            .filter(|key| !FIELDS.contains(&key.as_str()) && FIELDS.contains(&key.to_lowercase().as_str()))
        {
            warn(
                key,
                format!("the game ignores `{key}`: its keys are in lower case"),
                format!("write `{}`", key.to_lowercase()),
            );
        }
        if let Some(version) = manifest.version.as_ref().filter(|version| Version::parse(version).is_err()) {
            warn(
                "version",
                format!("`{version}` isn't a version"),
                "write three numbers, such as 1.0.0".into(),
            );
        }
        let ranges = manifest
            .dependencies
            .iter()
            .chain(&manifest.dependencies_optional)
            .chain(&manifest.incompatibilities);
        for (id, text) in ranges.filter(|(_, text)| range(text).is_none()) {
            warn(
                id,
                format!("`{text}` isn't a version range"),
                "write one such as ^1.2.0, >=1.2.0 or *".into(),
            );
        }
        Some(manifest)
    }

    /// Places a finding on the line that names `key`.
    pub fn place(&self, key: &str, finding: Finding) -> Finding {
        let Some(file) = &self.file else { return finding };
        let quoted = format!("\"{key}\"");
        let line = file.line_where(|line| line.contains(&quoted) && !line.trim_start().starts_with("//"));
        finding.at(&file.name, line).about(key)
    }
}

/// A range in node's syntax. The library skips words that it can't read, which would hide a typo.
pub fn range(text: &str) -> Option<Range> {
    static PARSED: super::Memo<String, Option<Range>> = super::Memo::new();
    let is_operator = |word: &str| word.chars().all(|character| "<>=~^|-".contains(character));
    PARSED.get_or(text.to_owned(), || {
        let readable = text.split_whitespace().all(|word| is_operator(word) || Range::parse(word).is_ok());
        Range::parse(text).ok().filter(|_| readable)
    })
}
