//! The bundled extensions. They use only the library's public API: a test compiles them outside the crate.

mod arguments;
mod contests;
pub mod drops;
pub mod rewards;
mod scaling;

pub fn bundled() -> Vec<Box<dyn towerhost::Extension>> {
    vec![
        Box::new(scaling::Scaling),
        Box::new(drops::Drops::default()),
        Box::new(contests::Contests::default()),
    ]
}
