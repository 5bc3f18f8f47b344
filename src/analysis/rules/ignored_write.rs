//! Writes that the game is sure to drop, whatever the value: to a method, or of a type that doesn't convert.

use super::Analysis;
use crate::analysis::shape::Shape;
use crate::game::api::Type;
use crate::{Code, Finding};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let findings = analysis.assignments().filter_map(|(source, target, value)| {
        let ((object, name), value) = (target.as_member()?, value?);
        let Shape::Object(class) = source.shape(object) else { return None };
        let member = class.member(name)?;
        let path = format!("{}.{name}", member.owner);
        let Some(ty) = member.field_type() else {
            let message = format!("`{path}` isn't a property, so the game drops this write");
            let finding = Finding::new(Code::IGNORED_WRITE, message).about(name);
            return Some(
                source.place(finding.help("a mod can't replace the game's methods or constants"), target),
            );
        };
        let (given, help) = match (ty, source.shape(value)) {
            (Type::String, Shape::Plain(Type::Float)) => ("a number", "convert the value with tostring()"),
            (Type::String, Shape::Plain(Type::Bool)) => ("a boolean", "convert the value with tostring()"),
            (Type::Bool, Shape::Plain(Type::String)) => ("a string", "give true or false"),
            _ => return None,
        };
        let message = format!("`{path}` is of type {ty}, so the game drops this write of {given}");
        let finding = Finding::new(Code::IGNORED_WRITE, message).help(help).about(name);
        let wrapped =
            [source.file.insert(value.span.start, "tostring("), source.file.insert(value.span.end, ")")];
        let finding =
            if ty == Type::String { finding.offer("Wrap it in tostring", wrapped) } else { finding };
        Some(source.place(finding, target))
    });
    findings.collect()
}
