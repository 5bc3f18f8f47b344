//! What a mod can call, described for people. `towerhost api`, the language server and the editor types all use it.

mod changes;
mod content;
pub mod driver;
mod entry;
pub mod globals;
mod lookup;
mod uses;

pub use changes::{Changes, Difference, changes};
pub use content::Item;
pub use entry::{Entry, EntryKind, builtin_members, meaning_of, members};
pub use lookup::{Request, Response, run};
