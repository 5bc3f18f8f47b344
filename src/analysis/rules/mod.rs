//! The static checks, one to a file. `tests/fixtures/findings` has a wrong and a right mod for each code.

mod bad_call;
mod banned_access;
mod config_mismatch;
mod config_unread;
mod dead_hook;
mod missing_module;
mod truncated_module;
mod undefined_global;
mod unknown_member;

use super::Analysis;
use crate::Finding;
use crate::package::File;
use crate::syntax::{Expr, Node, walk};

const RULES: &[fn(&Analysis) -> Vec<Finding>] = &[
    bad_call::check,
    banned_access::check,
    config_mismatch::check,
    config_unread::check,
    dead_hook::check,
    missing_module::check,
    truncated_module::check,
    undefined_global::check,
    unknown_member::check,
];

pub fn run(analysis: &Analysis) -> Vec<Finding> {
    RULES.iter().flat_map(|rule| rule(analysis)).collect()
}

impl Analysis<'_> {
    fn each_node<'a>(&'a self, mut visit: impl FnMut(&'a File, Node<'a>)) {
        for file in &self.files {
            walk(&super::syntax(file).chunk.body, &mut |node| visit(file, node));
        }
    }

    /// Asks `judge` about every expression, and places what it finds there.
    fn each_expr<'a>(&'a self, mut judge: impl FnMut(&'a File, &'a Expr) -> Option<Finding>) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.each_node(|file, node| {
            if let Node::Expr(expr) = node {
                findings.extend(judge(file, expr).map(|finding| place(finding, file, expr)));
            }
        });
        findings
    }
}

/// Points at the name that the finding is about, or else at the whole call that has it as an argument.
fn place(finding: Finding, file: &File, expr: &Expr) -> Finding {
    let is_named = finding.subject.rsplit('.').next() == Some(&file.text[expr.focus.range()]);
    file.place(
        finding,
        if is_named || expr.as_call().is_none() { expr.focus } else { expr.focus.through(expr.span) },
    )
}
