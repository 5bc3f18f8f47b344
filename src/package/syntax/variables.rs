//! Which variables a piece of code sets and uses, by the names that Lua's error messages give them.

use super::{Expr, ExprKind, LocalId, Node, Span, Statement, Syntax, walk};

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Variable<'a> {
    Local(LocalId),
    Global(&'a str),
}

pub(super) fn variable(expr: &Expr) -> Option<Variable<'_>> {
    expr.as_local().map(Variable::Local).or(expr.as_global().map(Variable::Global))
}

fn overlaps(a: Span, b: Span) -> bool {
    a.start < b.end && b.start < a.end
}

impl Syntax {
    /// The name of a local, a global, or the field of `a.field`.
    pub(super) fn variable_name<'a>(&'a self, expr: &'a Expr) -> Option<&'a str> {
        match &expr.kind {
            ExprKind::Local(local) => Some(&self.local(*local).name),
            ExprKind::Global(name) => Some(name),
            _ => expr.as_member().map(|(_, name)| name),
        }
    }

    /// The variables and table fields that get their value from code in `span`.
    pub fn variables_set_in(&self, span: Span) -> Vec<&str> {
        // A function's body doesn't give the function its value, and a table's fields are named one by one.
        let is_from_span = |value: &Expr| {
            overlaps(value.span, span) && !matches!(value.kind, ExprKind::Function(_) | ExprKind::Table(_))
        };
        let mut names = Vec::new();
        walk(&self.chunk.body, &mut |node| match node {
            Node::Statement(Statement::Assign { targets, values, .. }) if values.iter().any(is_from_span) => {
                names.extend(targets.iter().filter_map(|target| self.variable_name(target)));
            }
            Node::Expr(Expr { kind: ExprKind::Table(fields), .. }) => {
                let set = fields.iter().filter(|(_, value)| is_from_span(value));
                names.extend(set.filter_map(|(key, _)| key.as_ref()?.as_string()));
            }
            _ => {}
        });
        names
    }

    /// Whether the code in `span` uses a parameter of its innermost function as it came: the one called `name`, or with
    /// no name, one that it assigns whole.
    pub fn takes_from_caller(&self, span: Span, name: Option<&str>) -> bool {
        let (mut parameters, mut assigned) = (&[][..], Vec::new());
        walk(&self.chunk.body, &mut |node| match node {
            Node::Expr(expr)
                if let Some(function) = expr.as_function().filter(|it| overlaps(it.span, span)) =>
            {
                parameters = &function.parameters
            }
            Node::Statement(Statement::Assign { values, declares: false, .. }) => {
                assigned
                    .extend(values.iter().filter(|it| overlaps(it.span, span)).filter_map(Expr::as_local));
            }
            _ => {}
        });
        let is_meant = |local: &LocalId| {
            name.map_or(assigned.contains(local), |name| self.local(*local).name == name && name != "self")
        };
        parameters.iter().any(|local| self.local(*local).writes.is_empty() && is_meant(local))
    }

    pub fn variables_used_in(&self, span: Span) -> Vec<&str> {
        let mut names = Vec::new();
        walk(&self.chunk.body, &mut |node| {
            if let Node::Expr(expr) = node {
                names.extend(self.variable_name(expr).filter(|_| overlaps(expr.focus, span)));
            }
        });
        names
    }

    /// Whether the global function `hook` assigns a variable of that name which outlives its call.
    pub fn hook_assigns(&self, hook: &str, variable: &str) -> bool {
        let (mut bodies, mut found) = (Vec::new(), false);
        walk(&self.chunk.body, &mut |node| {
            if let Node::Statement(Statement::Assign { targets, values, .. }) = node {
                let defined =
                    targets.iter().zip(values).filter(|(target, _)| target.as_any_global() == Some(hook));
                bodies.extend(defined.filter_map(|(_, value)| value.as_function()));
            }
        });
        for function in bodies {
            walk(&function.body, &mut |node| {
                if let Node::Statement(Statement::Assign { targets, declares: false, .. }) = node {
                    found |= targets.iter().any(|target| self.variable_name(target) == Some(variable));
                }
            });
        }
        found
    }
}
