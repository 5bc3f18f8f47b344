//! Sliders, spin boxes and progress bars.

use crate::world::behaviours::Behaviours;
use crate::world::{Id, World};

impl World {
    /// The nearest value that a Range can hold.
    fn snap(&mut self, id: Id, mut value: f64) -> f64 {
        let [least, most, step, page] =
            ["min_value", "max_value", "step", "page"].map(|it| self.get(id, it).float());
        if step > 0.0 {
            value = ((value - least) / step).round() * step + least;
        }
        if self.get(id, "rounded").is_true() {
            value = value.round();
        }
        if !self.get(id, "allow_greater").is_true() {
            value = value.min(most - page);
        }
        if self.get(id, "allow_lesser").is_true() { value } else { value.max(least) }
    }

    /// A Range outside the tree sends no signal.
    fn set_range_value(&mut self, id: Id, value: f64) {
        let snapped = self.snap(id, value);
        if value.is_finite() && self.replace(id, "value", snapped) && self.is_inside_tree(id) {
            self.emit(id, "value_changed", &[snapped.into()]);
        }
    }

    fn set_bound(&mut self, id: Id, name: &str, bound: f64) {
        if !self.replace(id, name, bound) {
            return;
        }
        if name != "step" {
            let [least, most, page, value] =
                ["min_value", "max_value", "page", "value"].map(|it| self.get(id, it).float());
            self.init(id, "max_value", most.max(least));
            self.init(id, "page", page.min(most - least).max(0.0));
            self.set_range_value(id, value);
        }
        if self.is_inside_tree(id) {
            self.emit(id, "changed", &[]);
        }
    }

    /// A Range's least value, and how far it reaches from there.
    fn span(&mut self, id: Id) -> (f64, f64) {
        if self.get(id, "exp_edit").is_true() {
            self.note_unmodelled("the ratio of a Range with exp_edit");
        }
        let least = self.get(id, "min_value").float();
        (least, self.get(id, "max_value").float() - least)
    }
}

pub fn register(behaviours: &mut Behaviours) {
    for name in ["min_value", "max_value", "step", "page"] {
        behaviours
            .class("Range")
            .on_write(name, move |world, this, bound| world.set_bound(this, name, bound.float()));
    }
    behaviours
        .class("Range")
        .on_write("value", |world, this, value| world.set_range_value(this, value.float()))
        .method("set_value_no_signal", |world, this, arguments| {
            let value = world.snap(this, arguments.at(0).float());
            arguments.at(0).float().is_finite().then(|| world.store(this, "value", value))
        })
        .derived("ratio", |world, this| match world.span(this) {
            (_, 0.0) => 1.0,
            (least, span) => ((world.get(this, "value").float() - least) / span).clamp(0.0, 1.0),
        })
        .on_write("ratio", |world, this, ratio| {
            let (least, span) = world.span(this);
            world.set_range_value(this, least + span * ratio.float().clamp(0.0, 1.0));
        });
}
