//! Who lives in the tower and what stands in it, beside what the game alone would have made of each.

use crate::Value;
use crate::game::api::Member;
use crate::world::{Id, Variant, World};

pub struct Resident {
    pub floor: i64,
    /// The floor's `display_name`.
    pub floor_kind: Variant,
    pub profile: Variant,
    /// The daily rate before any mod changed it.
    pub base_rate: i64,
    pub rate: i64,
}

/// A number on a real device that isn't the product's.
pub struct Alteration {
    pub property: &'static str,
    pub from: f64,
    pub to: f64,
}

impl World {
    pub fn residents(&mut self) -> Vec<Resident> {
        let users = self.users_with_base_rates();
        let resident = |(user, base_rate)| {
            let mut of_floor = |name| self.get_through(user, "location", name).unwrap_or_default();
            let (floor, floor_kind) = (of_floor("floor_num").int(), of_floor("display_name"));
            let (profile, rate) = (self.get(user, "user_profile_name"), self.get(user, "daily_rate").int());
            Resident { floor, floor_kind, profile, base_rate, rate }
        };
        users.into_iter().map(resident).collect()
    }

    /// One list for each real device.
    pub fn alterations(&mut self) -> Vec<Vec<Alteration>> {
        let mut all = Vec::new();
        for device in self.tower.devices.clone() {
            let Some(product) = self.product_of(device) else { continue };
            let mut found = Vec::new();
            for (field, first) in self.product_properties(product) {
                match field.name {
                    // A shop's warranty may differ from the product's, and it runs down.
                    "sale_warranty" | "warranty_period_remaining" => {}
                    _ => self.compare(device, field, &first, &mut found),
                }
            }
            all.push(found);
        }
        all
    }

    fn compare(&self, id: Id, field: &'static Member, first: &Value, found: &mut Vec<Alteration>) {
        match (self.stored(id, field), first) {
            (Some(Variant::Object(part)), Value::Map(properties)) => {
                for (name, first) in properties {
                    let field = name.as_str().and_then(|name| self.class(*part).field(name));
                    field.into_iter().for_each(|field| self.compare(*part, field, first, found));
                }
            }
            (Some(now), _) if let Some((from, to)) = first.as_f64().zip(now.number()) => {
                found.extend((from != to).then_some(Alteration { property: field.name, from, to }));
            }
            _ => {}
        }
    }
}
