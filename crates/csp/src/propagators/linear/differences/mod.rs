//! Difference logic: `guard -> x + length <= y + c` over wide variables, all in one propagator.
//!
//! Apart, such constraints run in no useful order, and a cycle of them that cannot hold moves the
//! bounds a few values at a time. Together they are a graph, whose longest paths are the bounds.

mod forest;
mod graph;

use fixedbitset::FixedBitSet;
use graph::Graph;

use super::Sum;
use super::term::Term;
use crate::engine::store::{Atom, AtomMap, Outcome, Side, State, Test, Var};
use crate::model::{Consistency, Sense};
use crate::parameters::reasoning::LEAST_GRAPH_WIDTH;
use crate::propagators::Builder;

/// `guard -> sides[0] + sides[1] + weight * sides[2] <= bound`. A row without a length has the
/// constant zero as its third side.
#[derive(Clone, Copy)]
struct Row {
    /// This is a bound, once the row is in the graph.
    guard: Atom,
    sides: [Side; 3],
    weight: i64,
    bound: i64,
}

impl Row {
    /// The row that says `sum` is at most its bound, if two of its terms are wide variables.
    fn new(state: &State, sum: &Sum) -> Option<Self> {
        let none = Term { side: Var::ZERO.side(), weight: 0 };
        let orders = match sum.terms[..] {
            [a, b] => [[a, b, none]; 3],
            [a, b, c] => [[a, b, c], [a, c, b], [b, c, a]],
            _ => return None,
        };
        let is_wide = |term: &Term| {
            term.weight == 1 && state.slot(term.side.var()).width() >= LEAST_GRAPH_WIDTH
        };
        let terms = orders.into_iter().find(|terms| terms[..2].iter().all(is_wide))?;
        let sides = terms.map(|term| term.side);
        Some(Self { guard: sum.guard, sides, weight: terms[2].weight, bound: sum.bound })
    }

    /// The row that says the sum is at least the bound.
    fn reversed(self) -> Self {
        Self { sides: self.sides.map(|side| -side), bound: -self.bound, ..self }
    }

    #[inline]
    fn terms(&self) -> impl Iterator<Item = Term> + Clone + use<> {
        let (sides, weights) = (self.sides, [1, 1, self.weight]);
        let count = if self.weight == 0 { 2 } else { 3 };
        (0..count).map(move |place| Term { side: sides[place], weight: weights[place] })
    }
}

/// The rows that loading has met so far.
#[derive(Default)]
pub(crate) struct Candidates {
    rows: Vec<Row>,
    /// Each `guard -> x == y`. It has its own propagator, which also passes on holes.
    equations: Vec<Row>,
}

impl Builder {
    /// Keeps `sum` for the graph if it is a difference. Returns whether it needs nothing more.
    pub(super) fn take_difference(&mut self, sum: &Sum) -> bool {
        let Some(row) = Row::new(&self.state, sum) else { return false };
        let Candidates { rows, equations } = &mut self.differences;
        match sum.sense {
            Sense::AtMost => rows.push(row),
            Sense::Equal if row.weight == 0 => equations.push(row),
            Sense::Equal if self.consistency != Consistency::Domain => {
                rows.extend([row, row.reversed()]);
            }
            _ => return false,
        }
        sum.sense == Sense::AtMost || row.weight != 0
    }

    pub(in crate::propagators) fn install_differences(&mut self) -> Outcome {
        let Candidates { mut rows, equations } = std::mem::take(&mut self.differences);
        if rows.is_empty() {
            return Ok(());
        }
        // An equation is worth having twice only where it links the variables of other rows.
        let is_linked: FixedBitSet =
            rows.iter().flat_map(|row| row.sides).map(|side| side.var().index()).collect();
        let links = |row: &Row| row.terms().any(|term| is_linked[term.side.var().index()]);
        rows.extend(equations.into_iter().filter(links).flat_map(|row| [row, row.reversed()]));
        let mut names = AtomMap::default();
        for row in rows.iter_mut().filter(|row| row.guard.test() != Test::AtLeast) {
            let fresh = !names.contains_key(&row.guard);
            let name = *names.entry(row.guard).or_insert_with(|| self.new_var(0..=1).truth());
            if fresh {
                self.equivalence(name, row.guard)?;
            }
            row.guard = name;
        }
        self.add(Graph::new(rows))
    }
}
