//! What a call gives, and where its arguments go. The call's parts have been walked already.

use super::Solver;
use super::store::{Holder, Key};
use crate::analysis::shape::Shape;
use crate::game::api::{Member, Type};
use crate::package::syntax::{CHUNK, Expr};

const TEXT: Shape = Shape::Plain(Type::String);

/// The typings declare these as `Array[Node]`. Each holds the objects that a spawn hook was given.
const TOWER_LISTS: [(&str, &str); 4] = [
    ("get_users", "LogicControllerUser"),
    ("get_devices", "DeviceUnit"),
    ("get_locations", "Location"),
    ("get_merchants", "Merchant"),
];

impl<'a> Solver<'a> {
    pub(super) fn call(&mut self, callee: &'a Expr, arguments: &'a [Expr], colon: bool) -> Shape {
        let member = callee.as_member();
        let object = member.filter(|_| colon).map(|(object, _)| object);
        let given = object.into_iter().chain(arguments);
        let known = match (self.shape(callee), member) {
            (Shape::Function(function), _) => {
                let count = given.clone().count();
                for (index, argument) in given.enumerate() {
                    self.store.pass(function, index, self.shape(argument));
                }
                if arguments.last().is_some_and(Expr::is_open_ended) {
                    self.store.pass_unknown_from(function, count);
                }
                return self.store.get(Holder::Result(function));
            }
            (Shape::Method(method), _) => {
                given.for_each(|argument| self.give_to_game(argument));
                return self.game_method(method, arguments.first().and_then(Expr::as_string));
            }
            (_, Some((array, name))) if let array @ Shape::Array(_) = self.shape(array) => {
                self.array_method(array, name)
            }
            (_, Some((library, name))) => {
                library.as_global().and_then(|it| self.library(it, name, arguments))
            }
            _ => callee.as_global().and_then(|name| self.standard(name, arguments)),
        };
        known.unwrap_or_else(|| {
            if self.shape(callee) == Shape::Unset {
                return Shape::Unset;
            }
            self.store.escape(self.shape(callee));
            given.for_each(|argument| self.store.escape(self.shape(argument)));
            Shape::Unknown
        })
    }

    /// The game may call a function with anything. A table reaches it as nil.
    fn give_to_game(&mut self, argument: &Expr) {
        if let function @ Shape::Function(_) = self.shape(argument) {
            self.store.escape(function);
        }
    }

    /// The second result of `pcall` or `xpcall`, when the call succeeds.
    pub(super) fn protected_result(&mut self, callee: &Expr, arguments: &'a [Expr]) -> Option<Shape> {
        match (callee.as_global()?, arguments) {
            ("pcall", [body, rest @ ..]) | ("xpcall", [body, _, rest @ ..]) => {
                Some(self.call(body, rest, false))
            }
            _ => None,
        }
    }

    fn game_method(&self, method: &'static Member, literal: Option<&str>) -> Shape {
        let singleton = || self.game.class(literal?.strip_prefix("/root/")?);
        let listed = || self.game.class(TOWER_LISTS.iter().find(|(name, _)| *name == method.name)?.1);
        match (method.owner, method.name) {
            (_, "get_node" | "get_node_or_null") if let Some(class) = singleton() => Shape::Object(class),
            ("ModApiV1", _) if let Some(class) = listed() => Shape::Array(Some(class)),
            _ => method.signature().map_or(Shape::Unknown, |it| Shape::declared(self.game, it.returns())),
        }
    }

    fn array_method(&mut self, array: Shape, name: &str) -> Option<Shape> {
        match name {
            "get" | "front" | "back" | "pop_back" | "pop_front" | "pop_at" | "pick_random" => {
                Some(self.index(array, Key::Number))
            }
            "duplicate" | "slice" => Some(array),
            "size" | "find" | "count" => Some(Shape::NUMBER),
            _ => None,
        }
    }

    fn library(&mut self, library: &str, name: &str, arguments: &'a [Expr]) -> Option<Shape> {
        Some(match (library, name, arguments) {
            ("Array", "create", _) => Shape::Array(None),
            ("table", "insert", [list, .., item]) => {
                self.store.write(self.shape(list), Key::Number, self.shape(item));
                Shape::Unset
            }
            ("table", "remove", [list, ..]) => self.index(self.shape(list), Key::Number),
            ("table", "sort", [list, order @ ..]) => {
                let item = self.index(self.shape(list), Key::Number);
                match order.first().map(|order| self.shape(order)) {
                    Some(Shape::Function(order)) => {
                        (0..2).for_each(|index| self.store.pass(order, index, item))
                    }
                    Some(Shape::Unknown) => self.store.escape(item),
                    _ => {}
                }
                Shape::Unset
            }
            ("table", "concat", _) | ("string", "format" | "rep" | "sub" | "upper" | "lower", _) => TEXT,
            ("math", "floor" | "ceil" | "max" | "min" | "abs" | "random", _) => Shape::NUMBER,
            _ => return None,
        })
    }

    fn standard(&mut self, name: &str, arguments: &'a [Expr]) -> Option<Shape> {
        let first = arguments.first();
        let literal = first.and_then(Expr::as_string);
        Some(match (name, arguments) {
            ("create_node", _) => self.game.class(literal?).map_or(Shape::Unknown, Shape::Object),
            ("require", _) if literal.is_some() => {
                self.store.get(Holder::Result((self.modules.find(literal?)?, CHUNK)))
            }
            ("require", _) => {
                (0..self.files.len()).for_each(|file| self.store.escape(Shape::Function((file, CHUNK))));
                Shape::Unknown
            }
            ("assert", [value, ..]) => self.shape(value),
            ("error", _) if literal.is_some() => Shape::Unset,
            ("tostring" | "type", _) => TEXT,
            ("print", _) => Shape::Unset,
            ("pcall", [body, rest @ ..]) | ("xpcall", [body, _, rest @ ..]) => {
                self.call(body, rest, false);
                Shape::Plain(Type::Bool)
            }
            ("setmetatable", [table, metatable]) => {
                self.store.set_metatable(self.shape(table), self.shape(metatable));
                self.shape(table)
            }
            // The loop that these start is followed where it stands.
            ("ipairs", _) => Shape::Unknown,
            ("pairs", [table]) if let Shape::Table(table) = self.shape(table) => {
                self.store.list(table);
                Shape::Unknown
            }
            _ => return None,
        })
    }
}
