//! Values for all variables, in which a change of decisions is followed through the definitions, and
//! can be undone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::violation::of_global;
use crate::engine::propagate::Lists;
use crate::engine::store::{Atom, State, Var, View};
use crate::model::{Function, Global, Sense};
use crate::parameters::local_search::MAX_COUNTED_SPREAD;
use crate::structure::network::{Duty, Network, Node, Test};

/// How a node follows one of its inputs.
#[derive(Clone, Copy, Default)]
enum Link {
    /// It reads all its inputs again.
    #[default]
    Reads,
    /// Its tally is a sum, with this weight.
    Adds(i64),
    /// Its tally is the weight of the true atoms, such as this.
    Counts(Atom, i64),
    /// Its tally is the number of repeated values. The holders of a value are counted in the cell at
    /// `first + step * value`.
    Holds { first: isize, step: i32 },
}

pub(super) struct Values {
    pub network: Network,
    pub bounds: Vec<(i64, i64)>,
    /// The value of each variable, then the tally and the violation of each node, and then the holders.
    cells: Vec<i64>,
    trail: Vec<(usize, i64)>,
    links: Lists<(u32, Link)>,
    is_tallied: Vec<bool>,
    due: BinaryHeap<Reverse<u32>>,
    /// A dormant node counts as due for ever, and so is never updated.
    is_due: Vec<bool>,
    /// The node whose violation has grown most in the last settling.
    pub casualty: Option<usize>,
    /// What each unit of a node's violation costs.
    pub weights: Vec<f64>,
    pub work: u64,
}

impl Values {
    /// All values are zero, and all nodes but the dormant ones are due.
    pub(super) fn new(network: Network, state: &State, is_dormant: &[bool]) -> Self {
        let (vars, count) = (state.var_count(), network.nodes.len());
        let (mut cells, mut links, mut is_tallied) =
            (vec![0; vars + 2 * count], Vec::new(), vec![false; count]);
        for (number, node) in network.nodes.iter().enumerate() {
            let mut link = |var: Var, link| links.push((var.index(), (number as u32, link)));
            let tally = match &node.test {
                Test::Linear { terms, .. } => {
                    let inputs = terms.iter().filter(|term| Some(term.0) != node.output());
                    inputs.for_each(|&(var, weight)| link(var, Link::Adds(weight)));
                    Some(0)
                }
                Test::Any(atoms) | Test::Odd(atoms) => {
                    atoms.iter().for_each(|&atom| link(atom.var(), Link::Counts(atom, 1)));
                    Some(atoms.iter().filter(|atom| atom.accepts(0)).count() as i64)
                }
                Test::Total(parts, total) => {
                    parts
                        .iter()
                        .for_each(|&(atom, weight)| link(atom.var(), Link::Counts(atom, weight)));
                    if node.output().is_none() {
                        link(total.var(), Link::Reads);
                    }
                    Some(parts.iter().filter(|part| part.0.accepts(0)).map(|part| part.1).sum())
                }
                Test::Global(Global::AllDifferent { items, exempt }) if exempt.is_empty() => {
                    count_holders(items, state, &mut cells, &mut link)
                }
                _ => None,
            };
            match (tally, node.duty) {
                (Some(_), Duty::Checks(guard)) => link(guard.var(), Link::Reads),
                (Some(_), _) => {}
                (None, _) => node.for_each_input(|var| link(var, Link::Reads)),
            }
            (cells[vars + 2 * number], is_tallied[number]) = (tally.unwrap_or(0), tally.is_some());
        }
        Self {
            bounds: (0..vars as u32).map(|var| state.bounds(Var(var).into())).collect(),
            cells,
            trail: Vec::new(),
            links: Lists::grouped(vars, links.into_iter()),
            is_tallied,
            due: (0..count as u32)
                .filter(|&node| !is_dormant[node as usize])
                .map(Reverse)
                .collect(),
            casualty: None,
            is_due: vec![true; count],
            weights: vec![1.0; count],
            work: 0,
            network,
        }
    }

    #[inline]
    pub(super) fn of(&self, var: Var) -> i64 {
        self.cells[var.index()]
    }

    #[inline]
    pub(super) fn of_view(&self, view: View) -> i64 {
        view.of_var(self.of(view.var()))
    }

    pub(super) fn tally(&self, node: usize) -> i64 {
        self.cells[self.bounds.len() + 2 * node]
    }

    pub(super) fn violation(&self, node: usize) -> i64 {
        self.cells[self.bounds.len() + 2 * node + 1]
    }

    /// The nodes that read `var`.
    pub(super) fn readers(&self, var: Var) -> impl ExactSizeIterator<Item = usize> {
        self.links[var.index()].iter().map(|link| link.0 as usize)
    }

    #[inline]
    fn add(&mut self, cell: usize, change: i64) -> i64 {
        self.trail.push((cell, self.cells[cell]));
        self.cells[cell] += change;
        self.cells[cell]
    }

    /// Gives `var` a value. [`Self::settle`] then works out what follows.
    #[inline]
    pub(super) fn set(&mut self, var: Var, new: i64) {
        let old = self.of(var);
        if old == new {
            return;
        }
        self.add(var.index(), new - old);
        self.work += 2 + self.links[var.index()].len() as u64;
        for place in 0..self.links[var.index()].len() {
            let (node, link) = self.links[var.index()][place];
            let change = match link {
                Link::Reads => 0,
                Link::Adds(weight) => weight * (new - old),
                Link::Counts(atom, _) if atom.accepts(old) == atom.accepts(new) => continue,
                Link::Counts(atom, weight) => {
                    if atom.accepts(new) {
                        weight
                    } else {
                        -weight
                    }
                }
                Link::Holds { first, step } => {
                    let [from, to] =
                        [old, new].map(|value| (first + step as isize * value as isize) as usize);
                    i64::from(self.add(to, 1) > 1) - i64::from(self.add(from, -1) > 0)
                }
            };
            if change != 0 {
                self.add(self.bounds.len() + 2 * node as usize, change);
            }
            self.wake(node as usize);
        }
    }

    #[inline]
    pub(super) fn wake(&mut self, node: usize) {
        if !std::mem::replace(&mut self.is_due[node], true) {
            self.due.push(Reverse(node as u32));
        }
    }

    /// Wakes the dormant nodes for good, and returns whether there were any. No other may be due.
    pub(super) fn rouse(&mut self) -> bool {
        self.due.extend(
            (0..self.is_due.len() as u32).filter(|&node| self.is_due[node as usize]).map(Reverse),
        );
        !self.due.is_empty()
    }

    /// Brings the nodes up to date, and returns by how much the weighted violation has grown.
    pub(super) fn settle(&mut self, root: &State) -> f64 {
        let (mut growth, mut worst) = (0.0, 0.0);
        self.casualty = None;
        while let Some(Reverse(node)) = self.due.pop() {
            let node = node as usize;
            self.is_due[node] = false;
            self.work += 4;
            let change = self.update(node, root) - self.violation(node);
            if change != 0 {
                self.add(self.bounds.len() + 2 * node + 1, change);
                let cost = self.weights[node] * change as f64;
                growth += cost;
                if cost > worst {
                    (worst, self.casualty) = (cost, Some(node));
                }
            }
        }
        growth
    }

    /// Sets the output of `node`, and returns its violation.
    #[inline]
    fn update(&mut self, node: usize, root: &State) -> i64 {
        match self.network.nodes[node].duty {
            Duty::Checks(guard) if guard.accepts(self.of(guard.var())) => self.shortfall(node),
            Duty::Checks(_) => 0,
            Duty::Names(name) => {
                let holds = self.shortfall(node) == 0;
                self.set(name.var(), i64::from(name.accepts(1) == holds));
                0
            }
            Duty::Defines(var) => {
                let Some((wanted, is_exact)) = self.wanted(node) else { return 1 };
                let (min, max) = self.bounds[var.index()];
                let value = wanted.clamp(min, max);
                self.set(var, value);
                value
                    .saturating_sub(wanted)
                    .saturating_abs()
                    .max(i64::from(!is_exact || !root.var_contains(var, value)))
            }
        }
    }

    /// The value that `node` asks of its output, and whether that needs no rounding.
    fn wanted(&mut self, node: usize) -> Option<(i64, bool)> {
        let (rest, weight) = match &self.network.nodes[node].test {
            Test::Linear { terms, bound, .. } => (bound - self.tally(node), terms.last()?.1),
            _ => {
                let (value, result) = self.result(node)?;
                (value.checked_sub(result.offset)?, result.side.orient(result.scale))
            }
        };
        Some(if weight.abs() == 1 {
            (rest.checked_mul(weight)?, true)
        } else {
            (rest / weight, rest % weight == 0)
        })
    }

    /// What `node` computes, if that is defined, and the view that should have it.
    #[inline]
    fn result(&mut self, node: usize) -> Option<(i64, View)> {
        let ((value, work), result) = match &self.network.nodes[node].test {
            Test::Function(function, result) => (self.apply(function), *result),
            Test::Total(_, total) => ((Some(self.tally(node)), 0), *total),
            Test::Lookup(keys, rows, result) => {
                let key: SmallVec<[i64; 8]> = keys.iter().map(|&view| self.of_view(view)).collect();
                ((rows.get(&key[..]).copied(), 8), *result)
            }
            _ => return None,
        };
        self.work += work as u64;
        Some((value?, result))
    }

    /// The value of a function, and the work of finding it.
    #[inline]
    fn apply(&self, function: &Function<View>) -> (Option<i64>, usize) {
        let value = |view: &View| self.of_view(*view);
        match function {
            Function::Element { index, items } => (items.get(value(index) as usize).map(value), 0),
            Function::Max(items) => (items.iter().map(value).max(), items.len() / 2),
            Function::Min(items) => (items.iter().map(value).min(), items.len() / 2),
            Function::Count { items, .. } => (function.map(value).value(), items.len()),
            _ => (function.map(value).value(), 0),
        }
    }

    /// How far the test of `node` is from holding.
    #[inline]
    fn shortfall(&mut self, node: usize) -> i64 {
        let (tally, Node { test, .. }) = (self.tally(node), &self.network.nodes[node]);
        let (shortfall, work) = match test {
            Test::Linear { sense: Sense::AtMost, bound, .. } => ((tally - bound).max(0), 0),
            Test::Linear { sense: Sense::Equal, bound, .. } => ((tally - bound).abs(), 0),
            Test::Linear { bound, .. } => ((tally == *bound).into(), 0),
            Test::Any(_) => ((tally == 0).into(), 0),
            Test::Odd(_) => (1 - tally % 2, 0),
            Test::Member(view, values) => ((!values.contains(self.of_view(*view))).into(), 2),
            Test::Function(..) | Test::Total(..) | Test::Lookup(..) => {
                let Some((value, result)) = self.result(node) else { return 1 };
                (value.saturating_sub(self.of_view(result)).saturating_abs(), 0)
            }
            Test::Global(_) if self.is_tallied[node] => (tally, 0),
            Test::Global(global) => {
                of_global(global.map(|&view| self.of_view(view)), self.network.inputs[node].len())
            }
        };
        self.work += work as u64;
        shortfall
    }

    /// Takes back all changes since they were last kept.
    pub(super) fn undo(&mut self) {
        self.trail.drain(..).rev().for_each(|(cell, old)| self.cells[cell] = old);
    }

    /// Keeps the changes, and returns the nodes whose violation they have touched.
    pub(super) fn keep(&mut self) -> impl Iterator<Item = usize> {
        let (first, count) = (self.bounds.len(), self.is_due.len());
        let offsets = self.trail.drain(..).filter_map(move |(cell, _)| cell.checked_sub(first));
        offsets.filter(move |offset| offset % 2 == 1 && offset / 2 < count).map(|offset| offset / 2)
    }
}

/// Adds a cell for each value of `items`, unless those are far apart. It returns how many repeat a
/// value while all variables are zero.
fn count_holders(
    items: &[View],
    state: &State,
    cells: &mut Vec<i64>,
    link: &mut impl FnMut(Var, Link),
) -> Option<i64> {
    let ends = items.iter().flat_map(|&item| [item.of_var(0), state.min(item), state.max(item)]);
    let (least, most) = (ends.clone().min()?, ends.max()?);
    let is_dense = most - least < MAX_COUNTED_SPREAD * items.len() as i64;
    let steps = items.iter().map(|item| i32::try_from(item.side.orient(item.scale)).ok());
    let (steps, base) = (steps.collect::<Option<Vec<_>>>().filter(|_| is_dense)?, cells.len());
    cells.resize(base + (most - least + 1) as usize, 0);
    for (item, step) in items.iter().zip(steps) {
        let first = base + (item.offset - least) as usize;
        cells[first] += 1;
        link(item.var(), Link::Holds { first: first as isize, step });
    }
    Some(cells[base..].iter().map(|holders| (holders - 1).max(0)).sum())
}
