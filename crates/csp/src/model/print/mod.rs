//! Models, formulas and solutions as text for people, with the names of their variables.

mod flat;
mod formula;
mod packing;
mod solution;
mod summary;

pub use summary::Summary;

use crate::model::language::Derived;
use crate::model::{
    Domain, FlatFact, FlatModel, Function, IntVar, MAX_VALUE, MIN_VALUE, Relation, VarId,
};

/// Writes the parts of one model.
#[derive(Clone, Copy)]
pub(crate) struct Printer<'a>(pub &'a FlatModel);

/// How tightly a piece of text binds, from the loosest up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Logic,
    Comparison,
    Sum,
    Product,
    Atom,
}

struct Phrase {
    text: String,
    precedence: Precedence,
}

impl Precedence {
    fn of(self, text: impl Into<String>) -> Phrase {
        Phrase { text: text.into(), precedence: self }
    }
}

impl Phrase {
    /// The text, in brackets unless it binds at least as tightly as `needed`.
    fn within(&self, needed: Precedence) -> String {
        if self.precedence < needed { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Printer<'_> {
    fn var(self, var: VarId) -> Phrase {
        Precedence::Atom.of(self.0.legend.label(var))
    }

    fn owns(self, view: IntVar) -> bool {
        view.check_owner(self.0.id, &self.0.legend).is_ok()
    }

    fn view(self, view: IntVar) -> Phrase {
        if !self.owns(view) {
            return Precedence::Atom.of("?");
        }
        let term = (view.base() != VarId::ZERO).then(|| (view.scale, self.var(view.base())));
        sum(term, view.offset.into())
    }

    /// How `value` is written for `var`, which may be a choice.
    fn value(self, var: VarId, value: i64) -> String {
        let symbol = self.0.legend.name(var).and_then(|name| name.symbol(value));
        symbol.map_or_else(|| value.to_string(), Into::into)
    }

    /// A bound on a Boolean is written as its name, or as the negation of that.
    fn fact(self, fact: FlatFact) -> Phrase {
        let FlatFact { var, relation, value } = fact;
        let label = self.0.legend.label(var);
        let accepts = |taken| fact.accepts(taken);
        let is_flag = self.0.domain(var).bounds() == Some((0, 1)) && accepts(0) != accepts(1);
        match relation {
            _ if var == VarId::ZERO => Precedence::Atom.of(accepts(0).to_string()),
            Relation::Is => comparison(&label, "==", &self.value(var, value)),
            Relation::IsNot => comparison(&label, "!=", &self.value(var, value)),
            _ if is_flag => {
                Precedence::Atom.of(if accepts(1) { label } else { format!("!{label}") })
            }
            Relation::AtLeast => comparison(&label, ">=", &value.to_string()),
            Relation::AtMost => comparison(&label, "<=", &value.to_string()),
        }
    }
}

fn comparison(left: &str, sign: &str, right: &str) -> Phrase {
    Precedence::Comparison.of(format!("{left} {sign} {right}"))
}

/// Weighted terms plus a constant, as in `2 * x - y + 3`.
fn sum(terms: impl IntoIterator<Item = (i64, Phrase)>, constant: i128) -> Phrase {
    let mut terms: Vec<_> = terms.into_iter().collect();
    if let ([(1, _)], 0) = (&terms[..], constant) {
        return terms.remove(0).1;
    }
    let weighted = terms.iter().map(|(weight, term)| match weight.unsigned_abs() {
        1 => (*weight < 0, term.within(Precedence::Product)),
        size => (*weight < 0, format!("{size} * {}", term.within(Precedence::Atom))),
    });
    let constant = (constant != 0 || terms.is_empty())
        .then(|| (constant < 0, constant.unsigned_abs().to_string()));
    let precedence = match (terms.len(), &constant) {
        (0, _) => Precedence::Atom,
        (1, None) => Precedence::Product,
        _ => Precedence::Sum,
    };
    let mut text = String::new();
    for (is_negative, part) in weighted.chain(constant) {
        text += match (text.is_empty(), is_negative) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &part;
    }
    precedence.of(text)
}

/// `parts` with `connective` between them, or `empty` if there are none.
fn connect(parts: impl Iterator<Item = Phrase>, connective: &str, empty: bool) -> Phrase {
    let mut parts: Vec<_> = parts.collect();
    if parts.len() < 2 {
        return parts.pop().unwrap_or_else(|| Precedence::Atom.of(empty.to_string()));
    }
    let texts: Vec<_> = parts.iter().map(|part| part.within(Precedence::Comparison)).collect();
    Precedence::Logic.of(texts.join(connective))
}

fn function(function: &Function<Phrase>) -> Phrase {
    let infix = |x: &Phrase, sign, y: &Phrase| {
        let (x, y) = (x.within(Precedence::Product), y.within(Precedence::Atom));
        Precedence::Product.of(format!("{x} {sign} {y}"))
    };
    let arguments = match function {
        Function::Times(x, y) => return infix(x, '*', y),
        Function::Quotient(x, y) => return infix(x, '/', y),
        Function::Remainder(x, y) => return infix(x, '%', y),
        Function::Abs(x) => x.text.clone(),
        Function::Power(x, y) => format!("{}, {}", x.text, y.text),
        Function::Max(items) | Function::Min(items) => list(items),
        Function::Element { items, index: last } | Function::Count { items, value: last } => {
            format!("{}, {}", list(items), last.text)
        }
    };
    Precedence::Atom.of(format!("{}({arguments})", function.name()))
}

fn derived(derived: &Derived<Phrase>) -> Phrase {
    Precedence::Atom.of(match derived {
        Derived::IfThenElse { condition, then, otherwise } => {
            format!("if_then_else({}, {}, {})", condition.text, then.text, otherwise.text)
        }
        Derived::Element2d { cells, width, row, column } => {
            let rows = commas(cells.chunks((*width).max(1)).map(list));
            format!("element_2d([{rows}], {}, {})", row.text, column.text)
        }
        Derived::ArgMax(items) => format!("arg_max({})", list(items)),
        Derived::ArgMin(items) => format!("arg_min({})", list(items)),
        Derived::Nvalue(items) => format!("nvalue({})", list(items)),
        Derived::PiecewiseLinear(x, points) => format!("piecewise_linear({}, {points:?})", x.text),
    })
}

fn list(items: &[Phrase]) -> String {
    format!("[{}]", commas(items.iter().map(|item| item.text.clone())))
}

fn commas(texts: impl Iterator<Item = String>) -> String {
    Vec::from_iter(texts).join(", ")
}

/// As in `0..=9`, `1..` and `{2, 3, 5..=8}`.
fn domain(domain: &Domain) -> String {
    let ranges = commas(domain.ranges().map(|range| match range.into_inner() {
        (low, high) if low == high => low.to_string(),
        (MIN_VALUE, MAX_VALUE) => "..".into(),
        (MIN_VALUE, high) => format!("..={high}"),
        (low, MAX_VALUE) => format!("{low}.."),
        (low, high) => format!("{low}..={high}"),
    }));
    let is_range = domain.ranges().count() == 1 && domain.size() > 1;
    if is_range { ranges } else { format!("{{{ranges}}}") }
}
