//! The propagator of all the differences: Bellman and Ford's method, from the sides that have risen.

use std::sync::Arc;

use super::Row;
use super::forest::{Edge, Forest};
use crate::engine::propagate::{Inequalities, Lists, Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Atom, Outcome, Side, State, Var, Why};
use crate::parameters::reasoning::GRAPH_PASSES;
use crate::propagators::linear::term::{self, Term};

/// The work of reading a row, and that of raising a side.
const ROW_COST: u64 = 2;
const RAISE_COST: u64 = 4;

/// The place of the guard, after those of the terms.
const GUARD: usize = 3;

/// A row, and the place in it of a term or of the guard. It is also the hint for a reason.
#[derive(Clone, Copy, Default)]
struct Link(u32);

impl Link {
    fn new(row: u32, place: usize) -> Self {
        Self(row * 4 + place as u32)
    }

    fn row(self) -> u32 {
        self.0 / 4
    }

    fn place(self) -> usize {
        self.0 as usize % 4
    }
}

struct Rows {
    rows: Vec<Row>,
    /// For each side, where its lower bound matters.
    links: Lists<Link>,
}

impl Rows {
    fn followed(&self) -> impl Iterator<Item = Side> {
        let vars = (1..self.links.len() as u32 / 2).map(Var);
        let sides = vars.flat_map(|var| [var.side(), -var.side()]);
        sides.filter(|side| !self.links[side.index()].is_empty())
    }
}

#[derive(Clone)]
pub(super) struct Graph {
    fixed: Arc<Rows>,
    forest: Forest,
    /// The row that has found the last conflict.
    culprit: u32,
}

impl Graph {
    pub(super) fn new(rows: Vec<Row>) -> Self {
        let links = rows.iter().zip(0..).flat_map(|(row, number)| {
            let sides = row.sides.into_iter().chain([row.guard.side()]).enumerate();
            let variable = sides.filter(|(_, side)| side.var() != Var::ZERO);
            variable.map(move |(place, side)| (side.index(), Link::new(number, place)))
        });
        let sides = links.clone().map(|(side, _)| (side | 1) + 1).max().unwrap_or(0);
        let links = Lists::grouped(sides, links);
        Self { fixed: Arc::new(Rows { rows, links }), forest: Forest::new(sides), culprit: 0 }
    }

    /// Reads the rows of the due sides, until none is left or it is time to check the limits.
    fn settle(&mut self, state: &mut State) -> Outcome<Progress> {
        let Rows { rows, links } = &*self.fixed;
        let allowance = (GRAPH_PASSES * links.total()) as u64 * (ROW_COST + RAISE_COST);
        while state.extra_work < allowance {
            let Some(side) = self.forest.next_due() else { return Ok(Progress::Stable) };
            state.extra_work += ROW_COST * links[side.index()].len() as u64;
            for &link in &links[side.index()] {
                relax(&rows[link.row() as usize], link, rows, &mut self.forest, state)
                    .inspect_err(|_| self.culprit = link.row())?;
            }
        }
        Ok(Progress::Pruned)
    }
}

/// Prunes by `row`, in which the side at `link` has risen.
#[inline(always)]
fn relax(row: &Row, link: Link, rows: &[Row], forest: &mut Forest, state: &mut State) -> Outcome {
    let (guard, [x, y, length]) = (row.guard, row.sides);
    if state.upper(guard.side()) < guard.value {
        return Ok(());
    }
    let slack = row.bound - state.lower(x) - state.lower(y) - row.weight * state.lower(length);
    if slack < 0 {
        state.enforce(!guard, |why| why.later(Link::new(link.row(), GUARD).0 as usize))?;
        forest.uproot((!guard).side());
    } else if state.lower(guard.side()) >= guard.value {
        // The risen term's own limit follows from the others. Setting it here would lose that edge.
        for (place, term) in row.terms().enumerate() {
            if place != link.place() && term.reach(state) > slack {
                limit(term, slack, (link, place), rows, forest, state)?;
            }
        }
    }
    Ok(())
}

/// Lets `term`, which is at `place` in the row of `link`, rise by at most `slack`.
#[inline]
fn limit(
    term: Term,
    slack: i64,
    (link, place): (Link, usize),
    rows: &[Row],
    forest: &mut Forest,
    state: &mut State,
) -> Outcome {
    let cause = rows[link.row() as usize].terms().nth(link.place());
    let edge = cause.filter(|cause| cause.weight == 1 && term.weight == 1).map(|cause| Edge {
        from: cause.side,
        to: -term.side,
        row: link.row(),
    });
    if let Some(last) = edge.filter(|&edge| forest.closes_cycle(edge)) {
        return state.fail(|why| forest.cycle(last).for_each(|edge| cite_edge(rows, edge, why)));
    }
    state.extra_work += RAISE_COST;
    term.limit(state, slack, Link::new(link.row(), place).0 as usize)?;
    forest.uproot(-term.side);
    // A bound that has skipped a hole need not rise again when its cause does.
    if let Some(edge) = edge.filter(|_| term.reach(state) == slack) {
        forest.attach(edge);
    }
    Ok(())
}

/// Cites that `edge` is in force, and how long it is at least.
fn cite_edge(rows: &[Row], edge: Edge, why: &mut Why) {
    let row = &rows[edge.row as usize];
    why.cite(row.guard);
    let lengths = row.terms().filter(|term| term.side != edge.from && term.side != -edge.to);
    lengths.for_each(|length| why.cite_lower(length.side));
}

impl Propagator for Graph {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        subscriber.follow(self.fixed.followed());
        subscriber.costs(0);
        Priority::Constant
    }

    fn notice(&mut self, side: Side) {
        self.forest.make_due(side);
    }

    fn notice_all(&mut self) {
        self.fixed.followed().for_each(|side| self.forest.make_due(side));
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let outcome = self.settle(state);
        self.forest.fell();
        outcome.inspect_err(|_| self.forest.clear_queue())
    }

    fn explain(&mut self, hint: usize, atom: Atom, why: &mut Why) {
        let link = Link(hint as u32);
        let row = &self.fixed.rows[link.row() as usize];
        term::explain(row.terms(), row.bound, row.guard, (link.place(), atom), why);
    }

    fn linearise(&self, rows: &mut Inequalities) {
        for row in &self.fixed.rows {
            term::linearise(row.terms(), row.bound, row.guard, rows);
        }
    }

    fn culprits(&self) -> Option<[Var; 4]> {
        let Row { guard, sides: [x, y, length], .. } = self.fixed.rows[self.culprit as usize];
        Some([x.var(), y.var(), length.var(), guard.var()])
    }
}
