//! Reads and writes of a name that an object's class lacks.

use std::collections::HashMap;

use super::super::shape::Shape;
use super::super::syntax;
use super::{Analysis, place};
use crate::Finding;
use crate::api::is_banned_member;
use crate::diagnosis::{self, Access, builtin};
use crate::syntax::{Expr, Node, Statement};

pub fn check(analysis: &Analysis) -> Vec<Finding> {
    let (mut findings, mut judged) = (Vec::new(), HashMap::new());
    // A mod can add methods to Array by writing to its metatable.
    let extends_array = |name: &str| {
        analysis
            .files
            .iter()
            .any(|file| ["Array.", "Array:"].iter().any(|it| file.text.contains(&format!("{it}{name}"))))
    };
    let mut judge = |expr: &Expr, access: &dyn Fn(&str) -> Access| {
        let (object, name) = expr.as_member()?;
        match analysis.types.shape(object) {
            Shape::Object(class)
                if class.member(name).is_none() && !is_banned_member(class, name.as_bytes()) =>
            {
                let key = (class.name, name.to_owned(), access(name) as u8);
                judged
                    .entry(key)
                    .or_insert_with(|| diagnosis::unknown_member(analysis.game, class, name, access(name)))
                    .clone()
            }
            Shape::Array(_) if name.parse::<f64>().is_err() => {
                builtin::bad_call("Array", name, None).filter(|_| !extends_array(name))
            }
            _ => None,
        }
    };
    analysis.each_node(|file, node| match node {
        Node::Expr(expr) => {
            let access = |name: &str| {
                if syntax(file).globals.tested.contains(name) { Access::Probe } else { Access::Read }
            };
            if let Some(finding) = judge(expr, &access) {
                let is_guarded = syntax(file).globals.asked_for.contains(&finding.subject);
                findings.push(place(finding.note_if(is_guarded), file, expr));
            }
        }
        Node::Statement(Statement::Assign { targets, .. }) => {
            findings.extend(
                targets
                    .iter()
                    .filter_map(|target| Some(place(judge(target, &|_| Access::Write)?, file, target))),
            );
        }
        Node::Statement(_) => {}
    });
    findings
}
