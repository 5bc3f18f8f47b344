//! RandomNumberGenerator. All of them draw from the world's one seeded stream.

use crate::world::behaviours::Behaviours;

pub fn register(behaviours: &mut Behaviours) {
    for property in ["seed", "state"] {
        behaviours.class("RandomNumberGenerator").on_write(property, move |world, this, value| {
            world.note_unmodelled("seeding a RandomNumberGenerator, so its numbers won't repeat");
            world.init(this, property, value);
        });
    }
    behaviours
        .class("RandomNumberGenerator")
        .method("randomize", |_, _, _| ())
        .method("randf", |world, _, _| world.random.unit())
        .method("randi", |world, _, _| world.random.below(u32::MAX as usize))
        .method("randf_range", |world, _, arguments| {
            let (from, to) = (arguments.at(0).float(), arguments.at(1).float());
            from + world.random.unit() * (to - from)
        })
        .method("randi_range", |world, _, arguments| {
            let (from, to) = (arguments.at(0).float(), arguments.at(1).float());
            (from.min(to) + (world.random.unit() * ((to - from).abs() + 1.0)).floor()) as i64
        });
}
