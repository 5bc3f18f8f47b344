//! The methods of Array, Dictionary and Vector2, which the API tables don't list.

use super::guess::guess;
use crate::base::text::count;
use crate::game::api::Type;
use crate::{Code, Finding};

/// Each group is the least and the most arguments, and the methods that take those.
type Methods = &'static [(usize, usize, &'static str)];

const ARRAY: Methods = &[
    (0, 0, "size is_empty clear front back min max pick_random pop_back pop_front reverse shuffle sort hash"),
    (0, 0, "is_typed is_read_only make_read_only get_typed_builtin get_typed_class_name get_typed_script"),
    (0, 1, "duplicate duplicate_deep iter"),
    (
        1,
        1,
        "get append push_back push_front append_array assign has count erase fill pop_at remove_at resize",
    ),
    (1, 1, "all any filter map sort_custom is_same_typed"),
    (1, 2, "find rfind find_custom rfind_custom bsearch reduce"),
    (2, 2, "set insert"),
    (2, 3, "bsearch_custom"),
    (1, 4, "slice"),
];

const DICTIONARY: Methods = &[
    (0, 0, "size is_empty clear keys values hash sort is_read_only make_read_only is_typed"),
    (0, 1, "duplicate duplicate_deep"),
    (1, 1, "has has_all erase find_key assign"),
    (1, 2, "get get_or_add merge merged"),
    (2, 2, "set recursive_equal"),
];

const VECTOR2: Methods = &[
    (
        0,
        0,
        "clone length length_squared angle aspect normalized abs floor ceil round sign orthogonal is_finite",
    ),
    (0, 0, "is_normalized is_zero_approx max_axis_index min_axis_index"),
    (0, 1, "limit_length"),
    (1, 1, "dot cross distance_to distance_squared_to direction_to angle_to angle_to_point rotated project"),
    (1, 1, "bounce reflect slide snapped snappedf min max minf maxf posmod posmodv is_equal_approx"),
    (2, 2, "lerp slerp move_toward clamp clampf"),
    (4, 7, "bezier_derivative bezier_interpolate cubic_interpolate cubic_interpolate_in_time"),
];

pub fn name_of(ty: Type) -> &'static str {
    match ty {
        Type::Dictionary => "Dictionary",
        Type::Vector2 => "Vector2",
        _ => "Array",
    }
}

/// Each name, with the least and the most arguments.
pub fn methods(ty: &str) -> impl Iterator<Item = (&'static str, usize, usize)> {
    let groups = match ty {
        "Dictionary" => DICTIONARY,
        "Vector2" => VECTOR2,
        _ => ARRAY,
    };
    groups.iter().flat_map(|&(least, most, names)| names.split(' ').map(move |name| (name, least, most)))
}

pub fn has_method(ty: &str, name: &str) -> bool {
    methods(ty).any(|(known, ..)| known == name)
}

/// What is wrong with calling `name` on a `ty` with that many arguments after the colon, if the number is known.
pub fn bad_call(ty: &str, name: &str, arguments: Option<usize>) -> Option<Finding> {
    let Some((_, least, most)) = methods(ty).find(|(known, ..)| *known == name) else {
        let counts = matches!(name, "len" | "length") && has_method(ty, "size");
        let message = format!("{ty} has no method `{}`", crate::base::text::excerpt(name, 60));
        let finding = Finding::new(Code::UNKNOWN_MEMBER, message).about(name);
        return Some(match guess(name, methods(ty).map(|(name, ..)| name)).or(counts.then_some("size")) {
            Some(meant) => finding.meaning(meant),
            None => finding.help(format!("see Godot's documentation of {ty}")),
        });
    };
    let given = arguments.filter(|given| !(least..=most).contains(given))?;
    let expected = count(if given < least { least } else { most }, "argument");
    let message = format!("`{ty}:{name}` takes {expected} and is given {given}, so the game drops the call");
    Some(
        Finding::new(Code::BAD_CALL, message).help(format!("give it {expected} after the colon")).about(name),
    )
}

pub fn dot_call(name: &str) -> Finding {
    let message = format!(
        "`{name}` is called with a dot, and the methods of Array, Dictionary and Vector2 need a colon"
    );
    Finding::new(Code::BAD_CALL, message).help(format!("write :{name}(...)")).about(name)
}
