mod api;
mod diagnosis;
mod error;
mod event;
mod finding;
mod limits;
mod package;
mod random;
mod syntax;
mod text;
mod value;
mod world;

pub use api::Game;
pub use error::{Error, Result};
pub use event::{Change, Event};
pub use finding::{Code, Finding, Severity};
pub use limits::Limits;
pub use value::{Function, Object, Value};
