//! Modules with non-ASCII text, whose end the game cuts off.

use super::Analysis;
use crate::Finding;
use crate::analysis::wording::modules::as_the_game_reads;

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let modules = analysis.files.iter().filter(|file| file.name != analysis.package.entry.name);
    modules.filter_map(|file| as_the_game_reads(file).1).collect()
}
