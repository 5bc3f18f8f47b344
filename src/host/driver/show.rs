//! Values as a person reads them, for the console and for snapshots. Stored snapshots depend on this text.

use crate::base::text::is_identifier;
use crate::{Host, Object, Value};

const LINE_WIDTH: usize = 80;

/// The properties that are always shown for an object, before its changed ones. The first matching class counts.
const MAIN_PROPERTIES: &[(&str, &[&str])] = &[
    ("User", &["username", "daily_rate"]),
    ("DeviceUnit", &["product_name", "device_hardware_class", "price"]),
    ("Location", &["floor_num", "display_name"]),
    ("GameWorld", &["player_cash_balance", "n_days", "time_mult"]),
    ("LogicController", &["installed_cpu", "installed_mem", "installed_sto", "installed_nbw"]),
    ("NetworkControlModule", &["network_address", "dhcp_enabled"]),
    ("DayCycleController", &["day_clock", "paused"]),
    ("CreditTransaction", &["amount", "details", "category"]),
    ("RandomEvent", &["occurence_rate", "enabled"]),
    ("PropMod", &["name", "submitted"]),
    ("DeviceListing", &["listing_title", "price", "stock"]),
    ("InputEventKey", &["keycode", "pressed"]),
    ("Button", &["name", "text"]),
    ("Label", &["name", "text"]),
    ("Node", &["name"]),
];

impl Host {
    /// Shows a table on one line if it fits, and else with a line for each entry.
    pub(crate) fn show(&self, value: &Value) -> String {
        let entries: Vec<String> = match value {
            Value::Object(object) => return self.show_object(*object),
            Value::List(items) => items.iter().map(|item| self.show(item)).collect(),
            Value::Map(entries) => (entries.iter())
                .map(|(key, value)| match key.as_str() {
                    Some(name) if is_identifier(name) => format!("{name} = {}", self.show(value)),
                    _ => format!("[{}] = {}", self.show(key), self.show(value)),
                })
                .collect(),
            _ => return value.to_string(),
        };
        match entries.join(", ") {
            line if line.len() <= LINE_WIDTH && !line.contains('\n') => format!("{{{line}}}"),
            _ => format!("{{\n  {},\n}}", entries.join(",\n").replace('\n', "\n  ")),
        }
    }

    fn show_object(&self, object: Object) -> String {
        let class = self.game().class_or_unlisted(object.class());
        let names =
            MAIN_PROPERTIES.iter().find(|(known, _)| class.is_a(known)).map_or(&[][..], |(_, names)| names);
        let floor = self
            .get(object, "location")
            .ok()
            .and_then(|floor| self.get(floor.as_object()?, "floor_num").ok());
        let properties: crate::Result<Vec<_>> =
            names.iter().map(|name| Ok((*name, self.get(object, name)?))).collect();
        let Ok(mut properties) = properties else { return format!("{} (gone)", object.class()) };
        properties.extend(floor.map(|floor| ("floor", floor)));
        let mut world = self.inner.shared.world.borrow_mut();
        let changed = world.id(object.id).map(|id| world.changed_properties(id)).unwrap_or_default();
        properties.extend(changed.into_iter().filter(|(name, _)| !names.contains(name)));
        format!("{} {}", object.class(), Value::record(properties))
    }
}
