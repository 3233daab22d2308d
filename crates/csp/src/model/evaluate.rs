//! What each item means, for given values.
//!
//! This checks the solutions that the engine finds, so it shares no code with the propagators.

use std::collections::BTreeSet;

use super::language::Derived;
use super::{
    Automaton, Custom, FlatFact, FlatModel, Function, Global, IntVar, Item, Kind, Linear, Sense,
    Solution, VarId,
};

impl FlatModel {
    /// The first variable whose value is outside its domain.
    pub(crate) fn stray_variable(&self, solution: &Solution) -> Option<VarId> {
        let mut vars = self.domains().zip((0..).map(VarId));
        vars.find(|&(domain, var)| !domain.contains(solution.of(var))).map(|found| found.1)
    }

    /// The items that `solution` breaks. Its values must be within their domains. `accepts` judges
    /// a user's propagator.
    pub(crate) fn broken_items(
        &self,
        solution: &Solution,
        mut accepts: impl FnMut(&Custom) -> bool,
    ) -> impl Iterator<Item = &Item> {
        let items = self.items.active().map(|(_, item)| item);
        items.filter(move |item| !item.holds(|var| solution.of(var), &mut accepts))
    }
}

impl FlatFact {
    pub(crate) fn holds_in(self, solution: &Solution) -> bool {
        self.accepts(solution.of(self.var))
    }
}

impl Item {
    /// Whether it holds when each variable has the value `of` it, which must be within its domain.
    pub(crate) fn holds(
        &self,
        of: impl Fn(VarId) -> i64,
        accepts: impl FnOnce(&Custom) -> bool,
    ) -> bool {
        self.enforced_by.is_some_and(|fact| !fact.accepts(of(fact.var)))
            || holds(&self.kind, of, accepts)
    }
}

fn holds(kind: &Kind, of: impl Fn(VarId) -> i64, accepts: impl FnOnce(&Custom) -> bool) -> bool {
    let value = |var: &IntVar| var.apply(of(var.base())).expect("an operand is in range");
    let is_true = |fact: &&FlatFact| fact.accepts(of(fact.var));
    match kind {
        Kind::Linear(Linear { terms, sense, bound }) => {
            let products =
                terms.iter().map(|&(var, weight)| i128::from(weight) * i128::from(of(var)));
            let sum: i128 = products.sum();
            match sense {
                Sense::AtMost => sum <= *bound,
                Sense::Equal => sum == *bound,
                Sense::NotEqual => sum != *bound,
            }
        }
        Kind::Clause(facts) => facts.iter().any(|fact| is_true(&fact)),
        Kind::Equivalence([a, b]) => is_true(&a) == is_true(&b),
        Kind::Parity(facts) => facts.iter().filter(is_true).count() % 2 == 1,
        Kind::Member(var, values) => values.contains(value(var)),
        Kind::Function(function, result) => function.map(value).value() == Some(value(result)),
        Kind::Global(global) => global.map(value).holds(),
        Kind::Custom(custom) => accepts(custom),
    }
}

impl Function<i64> {
    /// The result, unless it is undefined or does not fit.
    pub(crate) fn value(&self) -> Option<i64> {
        match *self {
            Self::Abs(x) => x.checked_abs(),
            Self::Times(x, y) => x.checked_mul(y),
            Self::Quotient(x, y) => x.checked_div(y),
            Self::Remainder(x, y) => x.checked_rem(y),
            Self::Power(x @ -1..=1, y @ 1..) => Some(if y % 2 == 0 { x * x } else { x }),
            Self::Power(x, y) => x.checked_pow(y.try_into().ok()?),
            Self::Max(ref items) => items.iter().copied().max(),
            Self::Min(ref items) => items.iter().copied().min(),
            Self::Element { index, ref items } => entry(items, index),
            Self::Count { ref items, value } => {
                Some(items.iter().filter(|&&item| item == value).count() as i64)
            }
        }
    }
}

impl Derived<Option<i64>> {
    /// The result, unless it is undefined. So is an argument that is `None`.
    pub(crate) fn value(self) -> Option<i64> {
        let defined = |items: Vec<Option<i64>>| items.into_iter().collect::<Option<Vec<i64>>>();
        match self {
            Self::IfThenElse { condition, then, otherwise } => {
                if condition? == 1 {
                    then
                } else {
                    otherwise
                }
            }
            Self::Element2d { cells, width, row, column } => {
                entry(defined(cells)?.chunks(width.max(1)).nth(row?.try_into().ok()?)?, column?)
            }
            Self::ArgMax(items) => (0..).zip(defined(items)?).min_by_key(|at| -at.1).map(|at| at.0),
            Self::ArgMin(items) => (0..).zip(defined(items)?).min_by_key(|at| at.1).map(|at| at.0),
            Self::Nvalue(items) => Some(BTreeSet::from_iter(defined(items)?).len() as i64),
            Self::PiecewiseLinear(x, points) => {
                let x = x?;
                let piece = points.windows(2).find(|pair| (pair[0].0..=pair[1].0).contains(&x))?;
                let [(x0, y0), (x1, y1)] = [piece[0], piece[1]];
                let rise = i128::from(y1 - y0) * i128::from(x - x0);
                Some(y0 + rise.div_euclid((x1 - x0).into()) as i64)
            }
        }
    }
}

impl Global<i64> {
    pub(crate) fn holds(self) -> bool {
        match self {
            Self::AllDifferent { mut items, exempt } => {
                items.sort_unstable();
                items.windows(2).all(|pair| pair[0] != pair[1] || exempt.contains(pair[0]))
            }
            Self::BinPacking(packing) => packing.holds(),
            Self::Cardinality { counts, mut items, values } => {
                items.sort_unstable();
                let below = |value: i64| items.partition_point(|&item| item < value) as i64;
                values
                    .iter()
                    .zip(counts)
                    .all(|(&value, count)| below(value + 1) - below(value) == count)
            }
            Self::Circuit { successors, may_skip } => is_circuit(&successors, may_skip),
            Self::Cumulative { starts, durations, demands, capacity } => {
                fits(&starts, &durations, &demands, capacity)
            }
            Self::Disjunctive { starts, durations, setups } => {
                fits(&starts, &durations, &vec![1; starts.len()], 1)
                    && setups.is_none_or(|setups| setups.are_kept(&starts, &durations))
            }
            Self::Graph(graph) => graph.holds(),
            Self::Inverse { forward, backward } => forward
                .iter()
                .zip(0..)
                .all(|(&image, place)| entry(&backward, image) == Some(place)),
            Self::Lex { left, right, is_strict } => left < right || (left == right && !is_strict),
            Self::Predicate { items, test } => test.0(&items),
            Self::Rectangles(rectangles) => rectangles.holds(),
            Self::Regular { items, automaton } => is_accepted(&items, &automaton),
            Self::Routes(routing) => routing.holds(),
            Self::Table { items, cells } => {
                cells.chunks_exact(items.len()).any(|row| row.iter().eq(&items))
            }
        }
    }
}

fn entry(items: &[i64], index: i64) -> Option<i64> {
    items.get(usize::try_from(index).ok()?).copied()
}

fn is_circuit(successors: &[i64], may_skip: bool) -> bool {
    let mut leaving =
        successors.iter().zip(0..).filter(|&(&next, node)| next != node).map(|found| found.1);
    let visited = leaving.clone().count();
    let returns_last = |start: i64| {
        let mut walk =
            std::iter::successors(entry(successors, start), |&node| entry(successors, node))
                .take(visited);
        walk.position(|node| node == start) == Some(visited - 1)
    };
    (may_skip || visited == successors.len()) && leaving.next().is_none_or(returns_last)
}

/// Whether the tasks never demand more than the capacity.
fn fits(starts: &[i64], durations: &[i64], demands: &[i64], capacity: i64) -> bool {
    let tasks = starts.iter().zip(durations).zip(demands);
    let changes = tasks
        .flat_map(|((&start, &duration), &demand)| [(start, demand), (start + duration, -demand)]);
    let mut changes: Vec<(i64, i64)> = changes.collect();
    changes.sort_unstable();
    let mut load = 0;
    let is_within = |moment: &[(i64, i64)]| {
        load += moment.iter().map(|change| i128::from(change.1)).sum::<i128>();
        load <= capacity.into()
    };
    durations.iter().chain(demands).chain([&capacity]).all(|&amount| amount >= 0)
        && changes.chunk_by(|a, b| a.0 == b.0).all(is_within)
}

fn is_accepted(symbols: &[i64], automaton: &Automaton) -> bool {
    let mut states = vec![automaton.start];
    for &symbol in symbols {
        let targets = |&state: &usize| {
            let first =
                automaton.transitions.partition_point(|step| (step.0, step.1) < (state, symbol));
            let steps = automaton.transitions[first..].iter();
            steps.take_while(move |step| (step.0, step.1) == (state, symbol)).map(|step| step.2)
        };
        states = states.iter().flat_map(targets).collect();
        states.sort_unstable();
        states.dedup();
    }
    states.iter().any(|state| automaton.accepting.binary_search(state).is_ok())
}
