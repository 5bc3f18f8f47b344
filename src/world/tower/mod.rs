//! Behaviours, in a file for each area of the game. `docs/fidelity.md` grades them.

pub mod building;
mod camera;
mod census;
mod devices;
pub mod economy;
mod files;
pub mod floors;
pub mod frames;
mod furnishing;
mod market;
mod modding;
mod orders;
mod ports;
mod power;
mod proposals;
mod racks;
mod saves;
pub mod scene;
mod screens;
mod scripts;
mod terminal;
pub mod ui;

pub fn register(behaviours: &mut super::behaviours::Behaviours) {
    building::register(behaviours);
    camera::register(behaviours);
    devices::register(behaviours);
    economy::register(behaviours);
    files::register(behaviours);
    frames::register(behaviours);
    market::register(behaviours);
    modding::register(behaviours);
    orders::register(behaviours);
    ports::register(behaviours);
    power::register(behaviours);
    proposals::register(behaviours);
    racks::register(behaviours);
    scene::register(behaviours);
    screens::register(behaviours);
    scripts::register(behaviours);
    terminal::register(behaviours);
    floors::register(behaviours);
    ui::register(behaviours);
}
