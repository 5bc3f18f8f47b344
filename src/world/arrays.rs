//! The methods of Godot's Array.

use std::cmp::Ordering;

use super::behaviours::Arguments;
use super::{Array, Variant, World};
use crate::analysis::wording::builtin;
use crate::game::api::Type;

/// Caps `resize`. An Array of this size already passes a mod's memory limit.
const LARGEST_RESIZE: i64 = 1 << 23;
/// A container can hold itself, so a deep copy gives up at this depth, and at this many values.
const DEEPEST_COPY: usize = 100;
const LARGEST_COPY: usize = 1 << 20;

const OK: i64 = 0;
const INVALID_PARAMETER: i64 = 31;

/// Godot's `<`. Numbers compare with numbers, and any other type only with itself.
fn order(a: &Variant, b: &Variant) -> Option<Ordering> {
    match (a, b) {
        (Variant::Int(_) | Variant::Float(_), Variant::Int(_) | Variant::Float(_))
        | (Variant::Bool(_), Variant::Bool(_)) => Some(a.float().total_cmp(&b.float())),
        (Variant::Text(_), Variant::Text(_)) => Some(a.text().cmp(b.text())),
        (Variant::Vector2(ax, ay), Variant::Vector2(bx, by)) => Some(ax.total_cmp(bx).then(ay.total_cmp(by))),
        _ => None,
    }
}

fn are_ordered(items: &[Variant]) -> bool {
    items.windows(2).all(|pair| order(&pair[0], &pair[1]).is_some())
}

/// Turns an index into a position. A negative index counts from the end.
fn position(index: i64, length: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index.saturating_add(length as i64) } else { index }).ok()
}

/// The elements from `begin` up to `end`. Bounds that disagree with the step's direction give none.
fn slice(items: &[Variant], begin: i64, end: i64, step: i64) -> Vec<Variant> {
    let length = items.len() as i64;
    if step == 0 || length == 0 || (begin < -length && step < 0) || (begin >= length && step > 0) {
        return Vec::new();
    }
    let from_end = |index: i64| if index < 0 { index + length } else { index };
    let (begin, end) = (from_end(begin.clamp(-length, length - 1)), from_end(end.clamp(-length - 1, length)));
    let indices = std::iter::successors(Some(begin), |index| index.checked_add(step));
    let inside = indices.take_while(|index| if step > 0 { *index < end } else { *index > end });
    inside.map(|index| items[index as usize].clone()).collect()
}

/// `None` once it has copied more values than `budget`.
fn copy_within(value: &Variant, depth: usize, budget: &mut usize) -> Option<Variant> {
    *budget = budget.checked_sub(1).filter(|_| depth < DEEPEST_COPY)?;
    let mut copy = |value: &Variant| copy_within(value, depth + 1, budget);
    Some(match value {
        Variant::Array(array) => {
            Variant::array(array.element, array.items().iter().map(copy).collect::<Option<Vec<_>>>()?)
        }
        Variant::Dictionary(dictionary) => {
            let flat = dictionary.0.items();
            let entries = flat.chunks_exact(2).map(|entry| Some((copy(&entry[0])?, copy(&entry[1])?)));
            Variant::dictionary(entries.collect::<Option<Vec<_>>>()?)
        }
        plain => plain.clone(),
    })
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
            Variant::Dictionary(dictionary) => self.call_dictionary(dictionary, method, arguments),
            Variant::Vector2(x, y) => super::vectors::call((*x, *y), method, arguments),
            _ => None,
        };
        result.unwrap_or_else(|| self.unmodelled(&format!("{ty}.{method}"), Variant::Nil))
    }

    pub(super) fn deep_copy(&mut self, value: &Variant) -> Option<Variant> {
        let mut budget = LARGEST_COPY;
        let copy = copy_within(value, 0, &mut budget);
        self.work += (LARGEST_COPY - budget) * 10;
        copy
    }

    /// Passes on the result of a search. Godot would also have found another container with the same contents.
    pub(super) fn note_if_missed<T>(&mut self, sought: &Variant, found: Option<T>) -> Option<T> {
        if found.is_none() && matches!(sought, Variant::Array(_) | Variant::Dictionary(_)) {
            self.note_unmodelled("finding an Array or a Dictionary by its contents");
        }
        found
    }

    /// `value` as an element of a typed Array, if it can be one. A Lua number becomes an int in an `Array[int]`.
    fn as_element(&mut self, array: &Array, value: &Variant) -> Option<Variant> {
        match array.element.map(Type::parse) {
            None => Some(value.clone()),
            Some(ty) => self.fits(value, ty).then(|| self.force(value.clone(), ty)),
        }
    }

    /// Like [`as_element`](Self::as_element), and tells the mod if the Array refuses the value.
    pub fn new_element(&mut self, array: &Array, value: &Variant) -> Option<Variant> {
        self.as_element(array, value).or_else(|| {
            let (ty, given) = (Type::Array(array.element), self.type_name(value));
            let help = "a typed Array takes only elements of its type";
            self.refuse_write(&ty.to_string(), &format!("it can't hold {given}"), help);
            None
        })
    }

    fn call_array(&mut self, array: &Array, method: &str, arguments: Arguments) -> Option<Variant> {
        if !matches!(
            method,
            "size" | "is_empty" | "get" | "set" | "append" | "push_back" | "pop_back" | "front" | "back"
        ) {
            self.work += array.items().len() * if method == "sort" { 16 } else { 1 };
        }
        match method {
            "has" | "count" | "find" | "rfind" | "erase" => Some(self.search_array(array, method, arguments)),
            "append" | "push_back" | "push_front" | "fill" | "set" | "insert" | "append_array" | "assign" => {
                Some(self.add_to_array(array, method, arguments))
            }
            "duplicate" | "slice" => {
                let (items, is_deep) = match method {
                    "duplicate" => (array.items().clone(), arguments.flag(0, false)),
                    _ => {
                        let (begin, end, step) =
                            (arguments.int(0, 0), arguments.int(1, i64::MAX), arguments.int(2, 1));
                        (slice(&array.items(), begin, end, step), arguments.flag(3, false))
                    }
                };
                let copy = Variant::array(array.element, items);
                if is_deep { self.deep_copy(&copy) } else { Some(copy) }
            }
            _ => array.edit(|items| self.work_on_items(items, array.element, method, arguments.at(0).int())),
        }
    }

    fn search_array(&mut self, array: &Array, method: &str, arguments: Arguments) -> Variant {
        let sought = self.as_element(array, arguments.at(0));
        let items = array.items();
        let is_at = |index: &usize| Some(&items[*index]) == sought.as_ref();
        let found = match method {
            "rfind" => {
                let last = position(arguments.int(1, -1), items.len()).filter(|last| *last < items.len());
                (0..last.map_or(items.len(), |last| last + 1)).rfind(is_at)
            }
            _ => usize::try_from(arguments.int(1, 0)).ok().and_then(|first| (first..items.len()).find(is_at)),
        };
        let count = if method == "count" { (0..items.len()).filter(is_at).count() } else { 0 };
        drop(items);
        match (method, self.note_if_missed(arguments.at(0), found)) {
            ("has", found) => found.is_some().into(),
            ("count", _) => count.into(),
            ("erase", found) => found.map(|index| drop(array.edit(|items| items.remove(index)))).into(),
            (_, found) => found.map_or(-1, |index| index as i64).into(),
        }
    }

    fn add_to_array(&mut self, array: &Array, method: &str, arguments: Arguments) -> Variant {
        let given = match (method, arguments.at(0)) {
            ("append_array" | "assign", Variant::Array(other)) => other.items().clone(),
            ("append_array" | "assign", _) => {
                return self.refuse_call(method, "it takes an Array", "build one with Array.create()").into();
            }
            _ => arguments.0.last().cloned().into_iter().collect(),
        };
        self.work += given.len().saturating_sub(1);
        let new: Option<Vec<Variant>> = given.iter().map(|value| self.new_element(array, value)).collect();
        let index = position(arguments.at(0).int(), array.items().len());
        let is_done = array.edit(|items| {
            let mut new = new?;
            match method {
                "assign" => *items = new,
                "push_front" => items.insert(0, new.pop()?),
                "fill" => items.fill(new.pop()?),
                "set" => *items.get_mut(index?)? = new.pop()?,
                "insert" => items.insert(index.filter(|index| *index <= items.len())?, new.pop()?),
                _ => items.append(&mut new),
            }
            Some(())
        });
        (method == "insert").then_some(is_done.map_or(INVALID_PARAMETER, |()| OK)).into()
    }

    /// The methods that take no element. `number` is their argument, if they have one.
    fn work_on_items(
        &mut self,
        items: &mut Vec<Variant>,
        element: Option<&'static str>,
        method: &str,
        number: i64,
    ) -> Option<Variant> {
        let length = items.len();
        let index = position(number, length).filter(|index| *index < length);
        let by_order = |a: &&Variant, b: &&Variant| order(a, b).unwrap_or(Ordering::Equal);
        Some(match method {
            "size" => length.into(),
            "is_empty" => items.is_empty().into(),
            "is_typed" => element.is_some().into(),
            // Unlike `[]`, it takes no negative index.
            "get" => index.filter(|_| number >= 0).map(|index| items[index].clone()).into(),
            "front" => items.first().cloned().into(),
            "back" => items.last().cloned().into(),
            "min" => items.iter().min_by(by_order).filter(|_| are_ordered(items)).cloned().into(),
            "max" => items.iter().max_by(by_order).filter(|_| are_ordered(items)).cloned().into(),
            "pick_random" => items.get(self.random.below(length)).cloned().into(),
            "pop_back" => items.pop().into(),
            "pop_front" => (length > 0).then(|| items.remove(0)).into(),
            "pop_at" => index.map(|index| items.remove(index)).into(),
            "remove_at" => index.map(|index| drop(items.remove(index))).into(),
            "clear" => items.clear().into(),
            "resize" if number < 0 => INVALID_PARAMETER.into(),
            "resize" => {
                let blank = Variant::empty(element.map_or(Type::Any, Type::parse));
                items.resize(number.min(LARGEST_RESIZE) as usize, blank);
                self.work += items.len();
                OK.into()
            }
            "reverse" => items.reverse().into(),
            "sort" if are_ordered(items) => items.sort_by(|a, b| by_order(&a, &b)).into(),
            "shuffle" => {
                (1..length).rev().for_each(|last| items.swap(last, self.random.below(last + 1))).into()
            }
            _ => return None,
        })
    }
}
