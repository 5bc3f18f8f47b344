//! The methods of Godot's Array.

use std::cmp::Ordering;

use super::behaviours::Arguments;
use super::{Array, Variant, World};
use crate::diagnosis::builtin;

/// Caps `resize`. An Array of this size already passes a mod's memory limit.
const LARGEST_RESIZE: i64 = 1 << 23;

fn order(a: &Variant, b: &Variant) -> Ordering {
    a.float().total_cmp(&b.float()).then_with(|| a.text().cmp(b.text()))
}

/// Turns an index into a position. A negative index counts from the end.
fn position(index: &Variant, length: usize) -> Option<usize> {
    let index = index.int();
    usize::try_from(if index < 0 { index.saturating_add(length as i64) } else { index }).ok()
}

impl World {
    /// Runs a method of Array, Dictionary or Vector2. A bad call does nothing and gives nil.
    pub fn call_builtin(&mut self, receiver: &Variant, method: &str, arguments: &[Variant]) -> Variant {
        let ty = builtin::name_of(receiver.ty());
        if let Some(finding) = builtin::bad_call(ty, method, Some(arguments.len())) {
            return self.report(finding).into();
        }
        let arguments = Arguments(arguments);
        let result = match receiver {
            Variant::Array(array) => self.call_array(array, method, arguments),
            Variant::Dictionary(dictionary) => {
                self.work += dictionary.len();
                dictionary.call(method, arguments)
            }
            Variant::Vector2(x, y) => super::vectors::call((*x, *y), method, arguments),
            _ => None,
        };
        result.unwrap_or_else(|| self.unmodelled(&format!("{ty}.{method}"), Variant::Nil))
    }

    fn call_array(&mut self, array: &Array, method: &str, arguments: Arguments) -> Option<Variant> {
        let (first, length) = (arguments.at(0), array.items().len());
        let index = position(first, length).filter(|index| *index < length);
        let other = if matches!(method, "append_array" | "assign") { first.items() } else { Vec::new() };
        if !matches!(
            method,
            "size" | "is_empty" | "get" | "set" | "append" | "push_back" | "pop_back" | "front" | "back"
        ) {
            self.work += (length + other.len()) * if method == "sort" { 16 } else { 1 };
        }
        let found = |found: Option<usize>| found.map_or(-1, |index| index as i64).into();
        array.edit(|items| {
            Some(match method {
                "size" => length.into(),
                "is_empty" => items.is_empty().into(),
                "is_typed" => array.element.is_some().into(),
                "get" => index.map(|index| items[index].clone()).into(),
                "set" => index.map(|index| items[index] = arguments.value(1)).into(),
                "front" => items.first().cloned().into(),
                "back" => items.last().cloned().into(),
                "has" => items.contains(first).into(),
                "count" => items.iter().filter(|item| *item == first).count().into(),
                "find" => found(
                    (position(arguments.at(1), length).unwrap_or(0)..length).find(|at| items[*at] == *first),
                ),
                "rfind" => found(items.iter().rposition(|item| item == first)),
                "min" => items.iter().min_by(|a, b| order(a, b)).cloned().into(),
                "max" => items.iter().max_by(|a, b| order(a, b)).cloned().into(),
                "pick_random" => items.get(self.random.below(length)).cloned().into(),
                "duplicate" => Variant::array(array.element, items.clone()),
                "slice" => {
                    let end = arguments
                        .0
                        .get(1)
                        .map_or(Some(length), |end| position(end, length))
                        .unwrap_or(0)
                        .min(length);
                    let range = items.get(position(first, length).unwrap_or(0)..end).unwrap_or_default();
                    Variant::array(
                        array.element,
                        range.iter().step_by(arguments.at(2).int().max(1) as usize).cloned(),
                    )
                }
                "append" | "push_back" => items.push(first.clone()).into(),
                "push_front" => items.insert(0, first.clone()).into(),
                "append_array" => items.extend(other).into(),
                "assign" => (*items = other).into(),
                "insert" => position(first, length)
                    .filter(|at| *at <= length)
                    .map(|at| items.insert(at, arguments.value(1)))
                    .into(),
                "pop_back" => items.pop().into(),
                "pop_front" => (length > 0).then(|| items.remove(0)).into(),
                "pop_at" => index.map(|index| items.remove(index)).into(),
                "remove_at" => index.map(|index| drop(items.remove(index))).into(),
                "erase" => {
                    items.iter().position(|item| item == first).map(|at| drop(items.remove(at))).into()
                }
                "clear" => items.clear().into(),
                "fill" => items.fill(first.clone()).into(),
                "resize" => {
                    items.resize(first.int().clamp(0, LARGEST_RESIZE) as usize, Variant::Nil);
                    self.work += items.len();
                    0.into()
                }
                "reverse" => items.reverse().into(),
                "sort" => items.sort_by(order).into(),
                "shuffle" => {
                    (1..length).rev().for_each(|last| items.swap(last, self.random.below(last + 1))).into()
                }
                _ => return None,
            })
        })
    }
}
