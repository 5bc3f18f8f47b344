//! Behaviours, in a file for each area of the game. `docs/fidelity.md` grades them.

mod building;
mod census;
mod controls;
mod devices;
pub mod economy;
mod files;
pub mod frames;
pub mod input;
mod market;
mod modding;
mod nodes;
mod objects;
mod proposals;
pub mod real;
mod saves;
pub mod scene;
pub mod tower;
pub mod ui;

pub fn register(behaviours: &mut super::behaviours::Behaviours) {
    building::register(behaviours);
    controls::register(behaviours);
    devices::register(behaviours);
    economy::register(behaviours);
    files::register(behaviours);
    frames::register(behaviours);
    input::register(behaviours);
    market::register(behaviours);
    modding::register(behaviours);
    nodes::register(behaviours);
    objects::register(behaviours);
    proposals::register(behaviours);
    scene::register(behaviours);
    tower::register(behaviours);
    ui::register(behaviours);
}
