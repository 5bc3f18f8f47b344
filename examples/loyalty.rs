//! A reward system of one's own: loyalty points that outlive a mod's reloads.
//!
//! `cargo run --example loyalty`

use std::cell::Cell;
use std::rc::Rc;

use towerhost::mlua::{self, Lua, Table};
use towerhost::{Context, Extension, Host};

const MOD: &str = r#"
local loyalty = require("towerhost.loyalty")
function on_user_spawned(user) loyalty.award(user.location.floor_num) end
function on_points_redeemed(points) ModApiV1.get_game_world().modify_player_cash(points * 100, "loyalty", 1) end
"#;

#[derive(Default)]
struct Loyalty {
    points: Rc<Cell<i64>>,
}

impl Extension for Loyalty {
    fn name(&self) -> &'static str {
        "loyalty"
    }

    fn module(&self, lua: &Lua, _: &Context) -> mlua::Result<Table> {
        let points = self.points.clone();
        let award = lua.create_function(move |_, more: i64| {
            points.set(points.get().saturating_add(more));
            Ok(())
        })?;
        lua.create_table_from([("award", award)])
    }

    fn driver(&self, lua: &Lua, context: &Context) -> mlua::Result<Option<Table>> {
        let (points, context) = (self.points.clone(), context.clone());
        let redeem = lua.create_function(move |_, ()| {
            context.fire("on_points_redeemed", &[points.take().into()]);
            Ok(())
        })?;
        lua.create_table_from([("redeem", redeem)]).map(Some)
    }

    fn hooks(&self) -> &[&str] {
        &["on_points_redeemed"]
    }

    fn reset(&self) {
        self.points.set(0);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::temp_dir().join(format!("towerhost-loyalty-{}", std::process::id()));
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("entry.lua"), MOD)?;

    let host = Host::builder().extension(Loyalty::default()).load([&folder])?;
    host.spawn_user(3, &[])?;
    host.reload()?;
    host.spawn_user(4, &[])?;
    let paid =
        host.run_scenario("redeem", "game.loyalty.redeem() return game.world.player_transactions[1].amount")?;
    println!("7 points, earned before and after a reload, paid {}", paid[0]);
    Ok(std::fs::remove_dir_all(folder)?)
}
