//! Which lines of the mods ran, over all spec files.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::jobs::Job;
use crate::analysis::lines_with_code;
use crate::host::bridge::Coverage;

#[derive(Serialize, Deserialize)]
pub struct FileCoverage {
    pub path: PathBuf,
    /// Every line that has code, with how often it ran.
    pub hits: BTreeMap<u32, u64>,
}

/// How often each line ran, by its file's path and its number.
#[derive(Default)]
pub struct Hits(HashMap<(PathBuf, u32), u64>);

impl Hits {
    pub fn add(&mut self, coverage: Coverage) {
        for (file, lines) in coverage.into_values() {
            lines
                .into_iter()
                .for_each(|(line, hits)| *self.0.entry((file.path.clone(), line)).or_default() += hits);
        }
    }

    /// The coverage of every source of the mods that have specs, including sources that no test loaded.
    pub fn of_mods(&self, jobs: &[Job]) -> Vec<FileCoverage> {
        let packages =
            jobs.chunk_by(|a, b| a.package.files.root == b.package.files.root).map(|jobs| &jobs[0].package);
        let measure = |file: std::sync::Arc<crate::package::File>| {
            let hits = lines_with_code(&file)
                .into_iter()
                .map(|line| (line, self.0.get(&(file.path.clone(), line)).copied().unwrap_or(0)))
                .collect();
            FileCoverage { path: file.path.clone(), hits }
        };
        packages.flat_map(|package| package.sources().unwrap_or_default()).map(measure).collect()
    }
}
