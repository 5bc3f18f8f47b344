//! The configurations that are played besides the mod's own.

use crate::commands::check::step::Step;
use crate::package::Package;
use crate::package::block::Setting;
use crate::package::metadata::ParameterType;

/// The values that one key may have besides its own.
struct Choices {
    key: String,
    switched: Vec<Setting>,
    bounds: [Option<Setting>; 2],
    options: Vec<Setting>,
}

/// Each sets many keys at once, and none to the value that it has.
pub struct Configurations {
    /// Every switch on, and every switch off.
    pub on: Vec<Step>,
    pub off: Vec<Step>,
    /// Every minimum, every maximum, every first option, every second, and so on.
    pub values: Vec<Vec<Step>>,
}

fn choices(package: &Package) -> Vec<Choices> {
    let Ok(block) = package.block() else { return Vec::new() };
    let of_key = |key: String| {
        let (current, parameter) = (block.entry(&key).map(|entry| &entry.value), package.parameter(&key));
        let is_other = |value: &Setting| {
            current
                .is_none_or(|it| it != value && std::mem::discriminant(it) == std::mem::discriminant(value))
        };
        let is_switch = matches!(current, Some(Setting::Bool(_)))
            || parameter.is_some_and(|it| it.ty == Some(ParameterType::Boolean));
        let options = parameter.into_iter().flat_map(|it| &it.options).cloned().map(Setting::Text);
        let bounds = parameter.map_or([None; 2], |it| [it.min, it.max]);
        Choices {
            switched: [true, false]
                .map(Setting::Bool)
                .into_iter()
                .filter(|it| is_switch && is_other(it))
                .collect(),
            bounds: bounds.map(|bound| bound.map(Setting::Number).filter(is_other)),
            options: options.filter(is_other).collect(),
            key,
        }
    };
    package.keys().into_iter().map(of_key).collect()
}

pub fn configurations(package: &Package) -> Configurations {
    let keys = choices(package);
    let set =
        |key: &Choices, value: &Setting| Step::Setting(format!("{} = {}", key.key, value.literal(false)));
    let all = |pick: &dyn Fn(&Choices) -> Option<&Setting>| -> Vec<Step> {
        keys.iter().filter_map(|key| Some(set(key, pick(key)?))).collect()
    };
    let [on, off] =
        [true, false].map(|on| all(&|key| key.switched.iter().find(|it| **it == Setting::Bool(on))));
    let bounds = [0, 1].map(|end| all(&|key| key.bounds[end].as_ref()));
    let most_options = keys.iter().map(|key| key.options.len()).max().unwrap_or(0);
    let options = (0..most_options).map(|index| all(&|key| key.options.get(index)));
    Configurations {
        on,
        off,
        values: bounds.into_iter().chain(options).filter(|it| !it.is_empty()).collect(),
    }
}
