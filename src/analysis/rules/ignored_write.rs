//! Writes that the game is sure to drop, whatever the value: to a method, or of a type that doesn't convert.

use super::Analysis;
use crate::Finding;
use crate::analysis::shape::Shape;
use crate::analysis::wording;
use crate::game::api::Type;

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let findings = analysis.assignments().filter_map(|(source, target, value)| {
        let ((object, name), value) = (target.as_member()?, value?);
        let Shape::Object(class) = source.shape(object) else { return None };
        let member = class.member(name)?;
        let (given, shown) = match source.shape(value) {
            Shape::Plain(Type::Bool) => (Type::Int, "a boolean"),
            Shape::Plain(Type::String) => (Type::String, "a string"),
            Shape::Plain(_) => (Type::Float, "a number"),
            _ => (Type::Any, ""),
        };
        let finding = (!member.takes(given)).then(|| wording::ignored_write(member, shown))?;
        let wrapped =
            [source.file.insert(value.span.start, "tostring("), source.file.insert(value.span.end, ")")];
        let finding = if member.field_type() == Some(Type::String) {
            finding.offer("Wrap it in tostring", wrapped)
        } else {
            finding
        };
        Some(source.place(finding, target))
    });
    findings.collect()
}
