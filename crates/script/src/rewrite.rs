//! Changes a script's source where the VM has no other way in. No line moves.
//!
//! - `a ^ b` would use the platform's `pow`, whose last digits differ between machines.
//! - `a .. b` would make strings of any size, which take time that no step counts.
//! - A table or a function as a key would put an address into the order of a loop.

use std::{collections::BTreeSet, ops::Range};

use full_moon::{
    ast::{
        Assignment, Ast, BinOp, CompoundAssignment, CompoundOp, Expression, Field, Index, Prefix,
        Suffix, Var,
    },
    node::Node,
    visitors::Visitor,
};

/// No name of a script's own may contain this.
pub(crate) const RESERVED: &str = "__gavel";

/// Gives the line and the words of a fault, if it cannot be done.
pub(crate) fn rewrite(source: &str, ast: &Ast) -> Result<String, (usize, &'static str)> {
    let mut rewriter = Rewriter { source, edits: Vec::new(), within: BTreeSet::new(), fault: None };
    rewriter.visit_ast(ast);
    rewriter.fault.map_or(Ok(()), Err)?;
    rewriter.edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut done) = (String::new(), 0);
    for (range, text) in rewriter.edits {
        out.extend([source.get(done..range.start).unwrap_or_default(), &text]);
        done = range.end;
    }
    Ok(out + source.get(done..).unwrap_or_default())
}

/// In bytes. A node's own `range` leaves out some closing brackets.
pub(crate) fn extent(node: &impl Node) -> Range<usize> {
    let ends = node
        .tokens()
        .map(|it| it.token().start_position().bytes()..it.token().end_position().bytes());
    ends.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
}

struct Rewriter<'a> {
    source: &'a str,
    edits: Vec<(Range<usize>, String)>,
    /// The operands of a `..`. One check serves a whole chain.
    within: BTreeSet<*const Expression>,
    fault: Option<(usize, &'static str)>,
}

impl Rewriter<'_> {
    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    /// Closing brackets are all alike, so they may be put in as early as the opening ones.
    fn wrap(&mut self, node: &impl Node, function: &str) {
        let Range { start, end } = extent(node);
        self.insert(start, format!(" {RESERVED}_{function}("));
        self.insert(end, ")");
    }

    fn check_key(&mut self, key: &Expression) {
        if !matches!(key, Expression::Number(_) | Expression::String(_)) {
            self.wrap(key, "key");
        }
    }

    fn check_target(&mut self, target: &Var) {
        if let Var::Expression(target) = target
            && let Some(Suffix::Index(Index::Brackets { expression, .. })) =
                target.suffixes().last()
        {
            self.check_key(expression);
        }
    }
}

impl Visitor for Rewriter<'_> {
    fn visit_expression(&mut self, node: &Expression) {
        match node {
            Expression::BinaryOperator { binop: BinOp::Caret(operator), .. } => {
                self.wrap(node, "pow");
                self.edits.push((extent(operator), ",".into()));
            }
            Expression::BinaryOperator { binop: BinOp::TwoDots(_), rhs, .. } => {
                if !self.within.contains(&std::ptr::from_ref(node)) {
                    self.wrap(node, "text");
                }
                self.within.insert(&**rhs);
            }
            _ => {}
        }
    }

    fn visit_field(&mut self, node: &Field) {
        if let Field::ExpressionKey { key, .. } = node {
            self.check_key(key);
        }
    }

    fn visit_assignment(&mut self, node: &Assignment) {
        node.variables().iter().for_each(|it| self.check_target(it));
    }

    fn visit_compound_assignment(&mut self, node: &CompoundAssignment) {
        self.check_target(node.lhs());
        let (operator, function, between) = match node.compound_operator() {
            CompoundOp::CaretEqual(it) => (it, "pow", ","),
            CompoundOp::TwoDotsEqual(it) => (it, "text", " .."),
            _ => return,
        };
        let target = self.source.get(extent(node.lhs())).unwrap_or_default();
        if !is_plain(node.lhs()) || target.contains('\n') {
            let text = "what stands before `..=` or `^=` is read twice here, so put what it works out in a local first";
            self.fault = Some((operator.token().start_position().line(), text));
        }
        self.edits.push((extent(operator), format!("= {RESERVED}_{function}({target}{between}(")));
        self.insert(extent(node.rhs()).end, "))");
    }
}

/// Whether it is only names, fields and constant keys.
fn is_plain(var: &Var) -> bool {
    let Var::Expression(var) = var else { return true };
    matches!(var.prefix(), Prefix::Name(_))
        && var.suffixes().all(|suffix| match suffix {
            Suffix::Index(Index::Brackets { expression, .. }) => match &**expression {
                Expression::Var(key) => is_plain(key),
                key => matches!(key, Expression::Number(_) | Expression::String(_)),
            },
            other => matches!(other, Suffix::Index(_)),
        })
}
