//! Turns rows of the game's content into objects' properties.

use crate::Value;
use crate::game::api::{Class, Kind, Member, Type};
use crate::game::content::{self, Cell, Product, Profile, Row};
use crate::world::{Id, World};

pub type Properties = Vec<(&'static Member, Value)>;

/// The cells that are properties of `class`. `prefix` picks a child's columns.
fn properties(class: &'static Class, row: &Row, prefix: &str) -> Properties {
    let property = |(column, cell): (&str, Cell)| {
        let field = class.field(column.strip_prefix(prefix)?).filter(|field| field.script)?;
        let value = match (field.field_type()?, cell.number) {
            (Type::String, _) => cell.text.into(),
            (Type::Bool, _) => (cell.text == "true").into(),
            (Type::Float, Some(number)) => number.into(),
            (Type::Int, Some(number)) => (number as i64).into(),
            (Type::Int, None) => enum_value(class, field.name, cell.text)?.into(),
            _ => return None,
        };
        Some((field, value))
    };
    row.cells().filter_map(property).collect()
}

/// The enum of `mount_type` is `MountType`.
pub(super) fn enum_value(class: &'static Class, property: &str, key: &str) -> Option<i64> {
    let name: String = property.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let Kind::Enum(pairs) = class.member(name)?.kind else { return None };
    pairs.split(',').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('=')?.parse().ok())
}

impl World {
    pub fn profile_properties(&self, profile: &Profile) -> Properties {
        properties(self.user_class(), &profile.row, "")
    }

    pub fn product_properties(&self, product: &Product) -> Properties {
        let device = self.game.class_or_unlisted("DeviceUnit");
        let part = |class: &str, prefix: &str| {
            let own = properties(self.game.class_or_unlisted(class), &product.row, prefix);
            match own.is_empty() {
                true => false.into(),
                false => Value::record(own.into_iter().map(|(field, value)| (field.name, value))),
            }
        };
        let first = [("scene_file_path", content::resource(product.scene).into())];
        let last = [
            ("warranty_period_remaining", product.warranty_days().into()),
            ("sale_warranty", product.warranty_days().into()),
            ("logic_controller", part("LogicController", "logic_controller.")),
            ("power_controller", part("PowerController", "power_controller.")),
        ];
        let declared = |(name, value): (&str, Value)| Some((device.field(name)?, value));
        let first = first.into_iter().filter_map(declared);
        first
            .chain(properties(device, &product.row, ""))
            .chain(last.into_iter().filter_map(declared))
            .collect()
    }

    /// The product that a device was made from, if it is a real one.
    pub fn product_of(&self, device: Id) -> Option<&'static Product> {
        Product::at(self.stored(device, self.class(device).field("scene_file_path")?)?.text())
    }

    /// Gives a new object its first values. They are no mod's change, even when a mod's call made the object.
    pub(super) fn furnish(&mut self, id: Id, properties: &[(&'static Member, Value)]) {
        let actor = self.actor.take();
        for (field, value) in properties {
            // Typings from another version may give a property a type that the table's value doesn't fit.
            _ = self.write_from_script(id, field, value);
        }
        self.actor = actor;
    }

    pub(super) fn furnish_as(&mut self, device: Id, product: &'static Product) {
        let known = self.tower.market.furnishings.get(product.scene).cloned();
        let properties = known.unwrap_or_else(|| self.product_properties(product).into());
        self.furnish(device, &properties);
        self.tower.market.furnishings.insert(product.scene, properties);
    }

    pub(super) fn furnish_from(&mut self, id: Id, row: &Row) {
        self.furnish(id, &properties(self.class(id), row, ""));
    }

    /// The number of days that have ended.
    pub fn days_passed(&mut self) -> i64 {
        self.get(self.game_node(), "n_days").int()
    }
}
