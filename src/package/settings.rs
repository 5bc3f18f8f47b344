//! Checks `KEY=VALUE` against a mod's block and parameters, and writes it into the source.

use std::sync::Arc;

use super::block::{Block, Setting};
use super::metadata::{Parameter, ParameterType};
use super::{File, Package};
use crate::base::error::refuse;
use crate::base::text::{choices, is_identifier};
use crate::{Error, Result};

/// A value for `KEY` or `MOD.KEY`, as a user typed it.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Override {
    /// The id or folder of the mod that it is for; `None` for every mod that has the key.
    pub owner: Option<String>,
    pub key: String,
    pub value: String,
}

impl Override {
    /// `name` is `KEY` or `MOD.KEY`.
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        let name = name.trim();
        let (owner, key) = name.rsplit_once('.').map_or((None, name), |(owner, key)| (Some(owner), key));
        Self { owner: owner.map(Into::into), key: key.to_owned(), value: value.into() }
    }

    pub fn is_for(&self, package: &Package) -> bool {
        self.owner.as_ref().is_none_or(|owner| package.is_called(owner))
    }
}

impl std::str::FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('=').map(|(name, value)| Self::new(name, value)).ok_or("write it as KEY=VALUE")
    }
}

impl std::fmt::Display for Override {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.owner.iter().try_for_each(|owner| write!(f, "{owner}."))?;
        write!(f, "{}={}", self.key, self.value)
    }
}

pub fn boolean(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// The packages with the overrides in their blocks. A bare key goes to every mod that has it.
pub fn apply(packages: &[Package], overrides: &[Override]) -> Result<Vec<Package>> {
    let mut packages = packages.to_vec();
    for entry @ Override { owner, key, value: text } in overrides {
        if let Some(owner) =
            owner.as_deref().filter(|owner| !packages.iter().any(|package| package.is_called(owner)))
        {
            let ids = packages.iter().map(|package| package.id.as_str());
            return Err(Error::Config(format!("no mod is called `{owner}`; {}", choices(owner, ids))));
        }
        let mut meant: Vec<_> = packages.iter_mut().filter(|it| entry.is_for(it)).collect();
        if meant.len() > 1 {
            let keys: Vec<String> = meant.iter().flat_map(|package| package.keys()).collect();
            meant.retain(|package| package.keys().iter().any(|known| known == key));
            if meant.is_empty() {
                return Err(unknown_key(key, &keys));
            }
        }
        for package in meant {
            package.entry = package.entry_with(key, text)?;
        }
    }
    Ok(packages)
}

fn unknown_key(key: &str, keys: &[String]) -> Error {
    Error::Config(format!(
        "unknown configuration key `{key}`; {}",
        choices(key, keys.iter().map(String::as_str))
    ))
}

impl Package {
    /// The same file each time, so that it is compiled once however often a test restarts with this value.
    fn entry_with(&self, key: &str, text: &str) -> Result<Arc<File>> {
        let File { name, path, bytes, .. } = &*self.entry;
        let edited = || Ok(Arc::new(File::new(name, path, self.edit(bytes, &[(key, text)], true)?)));
        let known =
            self.configured_entries.get_or((bytes.clone(), key.into(), text.into()), || edited().ok());
        known.map_or_else(edited, Ok)
    }

    pub fn block(&self) -> Result<Block> {
        self.block_in(&self.entry.bytes)
    }

    fn block_in(&self, source: &[u8]) -> Result<Block> {
        Block::find(source).map_err(|missing| {
            let cause =
                if self.entry.is_utf16 { "it is saved as UTF-16; save it as UTF-8" } else { &missing };
            Error::Config(format!("{} has no configuration block: {cause}", self.entry.path.display()))
        })
    }

    pub fn parameter(&self, key: &str) -> Option<&Parameter> {
        self.parameters().get(*self.metadata.as_ref()?.by_name.get(key)?)
    }

    /// The block's keys, then the parameters that it lacks.
    pub fn keys(&self) -> Vec<String> {
        let in_block =
            self.block().map(|block| block.entries).unwrap_or_default().into_iter().map(|entry| entry.key);
        let declared = self.parameters().iter().map(|parameter| parameter.name.clone());
        let mut seen = std::collections::HashSet::new();
        in_block.chain(declared).filter(|key| is_identifier(key) && seen.insert(key.clone())).collect()
    }

    /// `source`, a version of this mod's entry file, with each key set to its text. Of two for one key, the later wins.
    pub fn edit(&self, source: &[u8], values: &[(&str, &str)], keep_lines: bool) -> Result<Vec<u8>> {
        let (block, mut seen, mut replacements) =
            (self.block_in(source)?, std::collections::HashSet::new(), Vec::new());
        for (key, text) in values.iter().rev() {
            let literal = self.literal_for(&block, key, text)?;
            replacements.extend(
                literal
                    .filter(|_| !seen.contains(key))
                    .map(|it| block.replacement(source, key, &it, keep_lines)),
            );
            seen.insert(key);
        }
        replacements.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut done) = (Vec::new(), 0);
        for (span, text) in replacements {
            edited.extend(source[done..span.start].iter().chain(text.as_bytes()));
            done = span.end;
        }
        Ok([&edited, &source[done..]].concat())
    }

    /// The Lua for a value that a user typed; `None` if the block has that value already.
    fn literal_for(&self, block: &Block, key: &str, text: &str) -> Result<Option<String>> {
        let (entry, parameter) = (block.entry(key), self.parameter(key).filter(|_| is_identifier(key)));
        if entry.is_none() && parameter.is_none() {
            return Err(unknown_key(key, &self.keys()));
        }
        let current = entry.map(|entry| &entry.value);
        if current.is_some_and(|current| current.to_string() == text) {
            return Ok(None);
        }
        let value = parse(text, current, parameter).map_err(|cause| {
            Error::Config(format!("{key}={}: {cause}", crate::base::text::excerpt(text, 60)))
        })?;
        if current == Some(&value) {
            return Ok(None);
        }
        let declared = parameter.and_then(|parameter| parameter.ty);
        let decimal =
            entry.map_or(declared == Some(ParameterType::Number), |entry| entry.written.contains('.'));
        // The manager reads no key at all if an integer is past 32 bits.
        let is_huge = matches!(value, Setting::Number(number) if number.abs() > i32::MAX.into());
        Ok(Some(value.literal(decimal || is_huge)))
    }
}

fn parse(text: &str, current: Option<&Setting>, parameter: Option<&Parameter>) -> Result<Setting, String> {
    // The block is what runs, so its type wins where the two disagree.
    let ty = match (current, parameter.and_then(|parameter| parameter.ty)) {
        (Some(Setting::Bool(_)), _) => ParameterType::Boolean,
        (Some(Setting::Text(_)), _) => ParameterType::Text,
        (Some(Setting::Number(_)), declared) if declared != Some(ParameterType::Integer) => {
            ParameterType::Number
        }
        (_, Some(declared)) => declared,
        (None, None) => ParameterType::Text,
        (Some(written), None) => {
            return Err(format!(
                "the block gives it as `{written}`, which isn't a plain value; edit the file"
            ));
        }
    };
    let value = match ty {
        ParameterType::Boolean => Setting::Bool(boolean(text).ok_or("the value must be true or false")?),
        ParameterType::Integer | ParameterType::Number => {
            let number = number(text.trim())?;
            if ty == ParameterType::Integer && number.fract() != 0.0 {
                return Err("the value must be a whole number".into());
            }
            Setting::Number(number)
        }
        ParameterType::Text => {
            let options = parameter.iter().flat_map(|parameter| &parameter.options);
            let alike = options.filter(|option| option.eq_ignore_ascii_case(text.trim()));
            Setting::Text(alike.max_by_key(|option| *option == text).map_or(text, String::as_str).to_owned())
        }
    };
    match parameter.filter(|parameter| !parameter.allows(&value)) {
        Some(parameter) if parameter.options.is_empty() => {
            Err(format!("the value must be {}", parameter.allowed().unwrap_or_default()))
        }
        Some(parameter) => Err(format!("the value must be one of {}", parameter.options.join(", "))),
        None => Ok(value),
    }
}

fn number(text: &str) -> Result<f64, String> {
    let finite = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    finite(text).ok_or_else(|| match finite(&text.replace(',', ".")) {
        // 1,000 could be one or a thousand, so a comma is never guessed.
        Some(_) => {
            format!("a comma isn't read in numbers; for a decimal use a period: {}", text.replace(',', "."))
        }
        None => "the value must be a number".into(),
    })
}

/// Those of the overrides that mean something to one of `packages`, for a host that loads only some of the mods.
pub fn relevant(packages: &[Package], overrides: &[Override]) -> Vec<Override> {
    overrides.iter().filter(|entry| apply(packages, std::slice::from_ref(entry)).is_ok()).cloned().collect()
}

/// The overrides of each series that `--compare` asks for: every combination of the keys' comma-separated values.
pub fn variants(compare: &[Override]) -> Result<Vec<Vec<Override>>> {
    const MOST_COMBINATIONS: usize = 64;
    let mut variants = vec![Vec::<Override>::new()];
    for compared in compare {
        let (values, mut seen) = (compared.value.split(',').map(str::trim), std::collections::HashSet::new());
        if let Some(value) = values.clone().find(|value| !seen.insert(*value)) {
            refuse!("--compare lists `{value}` twice; commas part the values, and decimals use a period");
        }
        if variants[0]
            .iter()
            .any(|earlier| (&earlier.owner, &earlier.key) == (&compared.owner, &compared.key))
        {
            refuse!("--compare names `{}` twice; list all its values once", compared.key);
        }
        if variants.len() > 1 && variants.len() * seen.len() > MOST_COMBINATIONS {
            refuse!("--compare gives more than {MOST_COMBINATIONS} combinations");
        }
        let with = |earlier: &[Override], value: &str| {
            [earlier, &[Override { value: value.to_owned(), ..compared.clone() }]].concat()
        };
        variants =
            variants.iter().flat_map(|earlier| values.clone().map(|value| with(earlier, value))).collect();
    }
    Ok(variants)
}

/// A series is named for what it compares, or else for its mods.
pub fn series_name(variant: &[Override], mods: &[String]) -> String {
    if variant.is_empty() {
        mods.join(" + ")
    } else {
        Vec::from_iter(variant.iter().map(Override::to_string)).join(" ")
    }
}

/// Each `MOD.KEY` with the value that a run uses, or the values that it compares.
pub fn in_effect(
    packages: &[Package],
    overrides: &[Override],
    compare: &[Override],
) -> Result<Vec<(String, String)>> {
    let mut values = Vec::new();
    for package in apply(packages, overrides)? {
        for entry in package.block().map(|block| block.entries).unwrap_or_default() {
            let compared = compare.iter().find(|it| it.key == entry.key && it.is_for(&package));
            let value = compared.map_or(entry.value.to_string(), |it| it.value.clone());
            values.push((format!("{}.{}", package.id, entry.key), value));
        }
    }
    Ok(values)
}
