//! What an ordinary game brings, as steps.

use std::collections::HashSet;

use super::step::{Action, Step};
use crate::base::text::lua_string;
use crate::game::content::{Product, Profile};

pub const USER: &str = "game.spawn_user{profile = \"Blogger Hub\", floor = 2}";
pub const DEVICE: &str = "game.spawn_device{product = \"Blade5\"}";
pub const RELOAD: &str = "game.reload()";
pub const NEW_WORLD: &str = "game.new_world()";

fn steps<const N: usize>(lines: [&str; N]) -> Vec<Step> {
    lines.map(Step::lua).into()
}

fn device(product: &Product, floor: usize) -> Step {
    let floor = if floor == 0 { String::new() } else { format!(", floor = {floor}") };
    Step::lua(format!("game.spawn_device{{product = {}{floor}}}", lua_string(product.name)))
}

pub fn few() -> Vec<Step> {
    steps([USER, DEVICE])
}

/// Users from the ground floor to a high one, the most usual first, with a data centre and a shop.
pub fn users() -> Vec<Step> {
    steps([
        USER,
        "game.spawn_user{profile = \"Blogger Hub\", floor = 0}",
        "game.spawn_user{profile = \"Net Nester\", floor = 1, daily_rate = 50}",
        "game.spawn_user{profile = \"Net Nester\", floor = 1, daily_rate = 0}",
        "game.spawn_location{floor_num = 3, is_datacenter = true}",
        "game.spawn_user{profile = \"Blogger Hub\", floor = 60}",
        "game.spawn_merchant{}",
    ])
}

/// The most usual device, and then one of each hardware class.
pub fn devices() -> Vec<Step> {
    let mut classes = HashSet::new();
    let kinds =
        Product::all().iter().filter(|product| classes.insert(product.row.text("device_hardware_class")));
    let kinds = kinds.enumerate().map(|(index, product)| device(product, index % 2 * 60));
    std::iter::once(Step::lua(DEVICE)).chain(kinds).collect()
}

/// A device that is racked, cabled to another, and pointed at.
pub fn equipment() -> Step {
    Step::lua(format!(
        "local it = {DEVICE} game.mount(it, game.spawn_rack{{}}) game.plug(it, {DEVICE}) game.hover(it)"
    ))
}

/// About the users of 30 floors, and the devices to serve them.
pub fn grown() -> Vec<Step> {
    vec![Step::lua(USER).times(100), Step::lua(DEVICE).times(200)]
}

pub fn every_product() -> Vec<Step> {
    Product::all().iter().map(|product| device(product, 0)).collect()
}

pub fn every_profile() -> Vec<Step> {
    let spawn = |profile: &Profile| {
        let name = lua_string(profile.row.text("user_profile_name"));
        Step::lua(format!("game.spawn_user{{profile = {name}, floor = 1}}"))
    };
    Profile::all().iter().map(spawn).collect()
}

/// A little of everything that happens without a key or a spawn.
pub fn a_while() -> Vec<Step> {
    let time = [Action::Frame.times(5), Action::Second.times(12), Action::DayEnd.times(1)];
    let rest = steps([
        "game.input{class = \"InputEventMouseMotion\"}",
        "game.input{class = \"InputEventMouseButton\", button_index = 1, pressed = true}",
        "game.load(game.save())",
    ]);
    [&time[..], &rest].concat()
}

/// Mods are known to wait about 120 frames before they touch a world.
pub fn settling() -> Step {
    Action::Frame.times(130)
}

/// What makes the bundled extensions call a mod, for those of their modules that it requires.
pub fn of_extensions(is_required: impl Fn(&str) -> bool) -> Vec<Step> {
    let fights = "local pit = game.contests.arena(\"pit\") for _, won in ipairs{true, true, false} do \
                  pit.start{stake = 10, rats = 4} pit.finish{won = won} if won then pit.collect() end end";
    let kill = "game.drops.player{} game.drops.destroy(game.drops.creature{prefab = \"Troll\", level = 2})";
    let all = [("towerhost.contests", fights), ("towerhost.drops", kill)];
    all.into_iter().filter(|(module, _)| is_required(module)).map(|(_, line)| Step::lua(line)).collect()
}

pub fn departures() -> Vec<Step> {
    steps(["game.free(game.find(\"User\"))", "game.free(game.find(\"DeviceUnit\"))"])
}

pub fn basement() -> Vec<Step> {
    steps([
        "game.spawn_user{profile = \"Blogger Hub\", floor = -1}",
        "game.spawn_user{profile = \"Blogger Hub\", floor = -3}",
        "game.spawn_device{product = \"Blade5\", floor = -3}",
    ])
}

/// The player has run a command in the terminal, and is typing the next.
pub fn typing() -> Step {
    Step::lua("game.find(\"TextInput\").grab_focus() game.type(\"echo 1\\necho\")")
}

/// A scenario that spawns a little of everything, and uses each key and command of these mods that is there.
pub fn life_with<'a>(mods: impl Iterator<Item = &'a super::Checked>) -> String {
    let uses = mods.flat_map(|it| {
        it.shortcuts.iter().map(|key| ("press", key)).chain(it.commands.iter().map(|name| ("command", name)))
    });
    let used = |(call, name): (&str, &String)| {
        [Step::lua(format!("pcall(game.{call}, {})", lua_string(name))), Action::Frame.times(30)]
    };
    let inputs = std::collections::BTreeSet::from_iter(uses).into_iter().flat_map(used).collect();
    super::step::scenario(
        &[users(), devices(), vec![settling()], a_while(), inputs, vec![Action::DayEnd.times(8)]].concat(),
    )
}
