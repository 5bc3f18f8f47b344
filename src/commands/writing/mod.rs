//! Writing files. A file is written whole or not at all, and never over something that the user would miss.
//!
//! | To write | Use |
//! |---|---|
//! | a report or a zip, at a path that the user gave | [`Guard`] |
//! | a mod's own file, on purpose | [`edit`], [`replace_unchanged`] |
//! | files that mustn't exist yet | [`create_all`] |

mod editing;
mod guard;
mod whole;

pub use editing::{edit, replace_unchanged};
pub use guard::Guard;
pub use whole::create_all;
