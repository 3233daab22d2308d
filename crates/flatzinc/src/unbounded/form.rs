//! The arithmetic form of a call, as far as it matters to the size of its variables.

use std::slice;

use super::interval::Interval;
use crate::program::{Call, Program, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sense {
    AtMost,
    Equal,
    NotEqual,
}

pub(super) enum Form<'a> {
    /// The weighted terms, plus the constant, compared with zero.
    Linear(Vec<(i64, &'a Term)>, i64, Sense),
    Abs([&'a Term; 2]),
    Times([&'a Term; 3]),
    Quotient([&'a Term; 3]),
    Remainder([&'a Term; 3]),
    Power([&'a Term; 3]),
    /// The result is the greatest of the items, or with the sign -1, the least.
    Extreme {
        result: &'a Term,
        items: &'a [Term],
        sign: i64,
    },
    Element {
        index: &'a Term,
        items: &'a [Term],
        result: &'a Term,
    },
    /// Starts that are compared after adding `sizes`, which are not negative.
    Tasks {
        sizes: &'a [Term],
    },
    /// It only compares its arguments with each other and with numbers. The terms in the list are
    /// within the interval beside them.
    Comparisons(Vec<(&'a [Term], Interval)>),
    Unknown,
}

/// The form of `call`, and whether it must hold, as a reified one need not.
pub(super) fn classify<'a>(program: &'a Program, call: &Call) -> (Form<'a>, bool) {
    let (name, arguments) =
        (&program.predicates[call.predicate as usize], program.arguments_of(call));
    let plain = name.strip_suffix("_reif").or_else(|| name.strip_suffix("_imp"));
    match plain.zip(arguments.split_last()) {
        Some((name, (flag, arguments))) => (form(name, arguments), *flag == Term::Bool(true)),
        None => (form(name, arguments), true),
    }
}

fn form<'a>(name: &str, arguments: &'a [Term]) -> Form<'a> {
    use Term::{Array, Int, Set};

    let within = |terms: &'a Term, interval| (terms.scalars(), interval);
    let indices =
        |first: i64, count: usize| Interval::new(first, i128::from(first) + count as i128 - 1);
    match (name.strip_prefix("ferz_").unwrap_or(name), arguments) {
        ("int_eq" | "bool2int", [x, y]) => Form::Linear(vec![(1, x), (-1, y)], 0, Sense::Equal),
        ("int_le", [x, y]) | ("int_ge", [y, x]) => {
            Form::Linear(vec![(1, x), (-1, y)], 0, Sense::AtMost)
        }
        ("int_lt", [x, y]) | ("int_gt", [y, x]) => {
            Form::Linear(vec![(1, x), (-1, y)], 1, Sense::AtMost)
        }
        ("int_plus", [x, y, z]) => Form::Linear(vec![(1, x), (1, y), (-1, z)], 0, Sense::Equal),
        ("int_lin_eq" | "bool_lin_eq", _) => linear(arguments, 0, Sense::Equal),
        ("int_lin_ne" | "bool_lin_ne", _) => linear(arguments, 0, Sense::NotEqual),
        ("int_lin_le" | "bool_lin_le", _) => linear(arguments, 0, Sense::AtMost),
        ("int_lin_lt" | "bool_lin_lt", _) => linear(arguments, 1, Sense::AtMost),
        ("int_abs", [x, z]) => Form::Abs([x, z]),
        ("int_times", [x, y, z]) => Form::Times([x, y, z]),
        ("int_div", [x, y, z]) => Form::Quotient([x, y, z]),
        ("int_mod", [x, y, z]) => Form::Remainder([x, y, z]),
        ("int_pow" | "int_pow_fixed", [x, y, z]) => Form::Power([x, y, z]),
        ("int_max", [items @ .., result]) => Form::Extreme { result, items, sign: 1 },
        ("int_min", [items @ .., result]) => Form::Extreme { result, items, sign: -1 },
        ("array_int_maximum", [result, Array(items)]) => Form::Extreme { result, items, sign: 1 },
        ("array_int_minimum", [result, Array(items)]) => Form::Extreme { result, items, sign: -1 },
        (_, [index, Array(items), result]) if name.ends_with("_element") => {
            Form::Element { index, items, result }
        }
        ("cumulative" | "disjunctive", [_, sizes @ ..]) => Form::Tasks { sizes },
        ("set_in", [x, Set(values)]) => Form::Comparisons(vec![within(x, Interval::of(values))]),
        ("count" | "global_cardinality" | "nvalue", [Array(items), .., totals]) => {
            Form::Comparisons(vec![within(totals, indices(0, items.len() + 1))])
        }
        ("circuit" | "subcircuit" | "inverse", _) => {
            let lists = arguments.chunks(2).filter_map(|pair| match pair {
                [list @ Array(items), Int(first)] => {
                    Some(within(list, indices(*first, items.len())))
                }
                _ => None,
            });
            Form::Comparisons(lists.collect())
        }
        ("bin_packing", [bins, Int(first), Array(weights), loads @ Array(each)]) => {
            let total: i128 = weights.iter().filter_map(Term::number).map(i128::from).sum();
            let bins = within(bins, indices(*first, each.len()));
            Form::Comparisons(vec![bins, within(loads, Interval::new(0, total))])
        }
        ("connected" | "tree" | "path", [_, _, _, Array(nodes), _, terminals, Int(first)]) => {
            Form::Comparisons(vec![within(terminals, indices(*first, nodes.len()))])
        }
        ("regular" | "regular_nfa", [items, _, Int(symbols), ..]) => {
            Form::Comparisons(vec![within(items, Interval::new(1, *symbols))])
        }
        ("table", [Array(items), Array(cells)]) => {
            let column = |(place, item)| {
                let cells = cells.iter().skip(place).step_by(items.len());
                let points =
                    cells.map(|cell| cell.number().map_or(Interval::ALL, |n| Interval::new(n, n)));
                Some((slice::from_ref(item), points.reduce(Interval::hull)?))
            };
            Form::Comparisons(items.iter().enumerate().filter_map(column).collect())
        }
        (
            "int_ne"
            | "lex_less"
            | "lex_lesseq"
            | "all_different"
            | "all_different_except"
            | "all_different_except_0",
            _,
        ) => Form::Comparisons(Vec::new()),
        _ => Form::Unknown,
    }
}

fn linear(arguments: &[Term], constant: i64, sense: Sense) -> Form<'_> {
    let [Term::Array(weights), Term::Array(terms), bound] = arguments else { return Form::Unknown };
    let weighted =
        weights.iter().zip(terms.iter()).map(|(weight, term)| Some((weight.number()?, term)));
    let terms: Option<_> = weighted.chain([Some((-1, bound))]).collect();
    terms.map_or(Form::Unknown, |terms| Form::Linear(terms, constant, sense))
}
