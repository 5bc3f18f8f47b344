//! What a mod can call, described for people. `towerhost api`, the language server and the editor types all use it.

mod changes;
pub mod driver;
mod entry;
pub mod globals;
mod lookup;

pub use changes::{Changes, Difference, changes};
pub use entry::{Entry, EntryKind, builtin_members, members};
pub use lookup::{Request, Response, run};
