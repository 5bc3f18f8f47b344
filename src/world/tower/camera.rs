//! The player's camera, and what the mouse points at.

use crate::Result;
use crate::base::error::refuse;
use crate::world::behaviours::Behaviours;
use crate::world::{Id, Variant, World};

const HOVERED: &str = "towerhost/hovered";

impl World {
    fn camera(&mut self) -> Option<Id> {
        let game = self.roots.game_world.filter(|game| !self.is_freed(*game))?;
        self.child_named(game, "Camera")
    }

    /// Points the mouse at a node, or at nothing.
    pub fn hover(&mut self, node: Option<Id>) -> Result<()> {
        if let Some(other) = node.filter(|node| !self.is_a(*node, "Node2D")) {
            refuse!("the mouse can't point at {}, which is no Node2D", self.handle(other));
        }
        let Some(mouse) = self.camera().and_then(|camera| self.linked(camera, "mp_mouse")) else {
            refuse!("the player's camera has been freed");
        };
        let text = node.and_then(|node| self.enclosing(node, "DeviceUnit")).map(|device| {
            let state = if self.is_unpowered(device) { "\n[color=red]Unpowered[/color]" } else { "" };
            self.get(device, "product_name").text().to_owned() + state
        });
        self.set_loose(mouse, HOVERED, node.into());
        if let Some(label) = self.linked(mouse, "hovertxt") {
            self.set(label, "text", text.unwrap_or_default());
        }
        Ok(())
    }
}

fn make_player(world: &mut World, game: Id) -> Variant {
    let camera = world.create_child(game, "MyCustomCamera", "Camera");
    let mouse = world.create_child(game, "MultiplayerMouse", "Mouse");
    world.init(camera, "mp_mouse", mouse);
    world.init(mouse, "camera", camera);
    Variant::array(Some("MultiplayerMouse"), [mouse])
}

pub fn register(behaviours: &mut Behaviours) {
    behaviours.class("GameWorld").parts("players", make_player);
    behaviours.class("ModApiV1").method("get_player_camera", |world, _, _| world.camera());
    behaviours
        .class("Viewport")
        .method("get_camera_2d", |world, this, _| world.camera().filter(|_| this == world.roots.root));
    behaviours
        .class("MyCustomCamera")
        .derived("current_location", |world, this| {
            let (index, floors) =
                (world.get(this, "current_location_idx").int(), world.get(world.game_node(), "locations"));
            usize::try_from(index).ok().and_then(|index| floors.items().get(index).cloned())
        })
        .starts_as("current_location_idx", 0)
        .setter("warp_to_floor", "current_location_idx");
    behaviours
        .class("MultiplayerMouse")
        .starts_as("curr_picked", ())
        .derived("curr_hover", |world, this| {
            world.loose(this, HOVERED)?.object().filter(|node| !world.is_freed(*node))
        })
        .parts("hovertxt", |world, this| {
            let label = world.create_control(this, "RichTextLabel", "HoverText");
            world.init(label, "bbcode_enabled", true);
            label
        });
}
