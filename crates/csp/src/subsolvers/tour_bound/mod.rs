//! A bound on the cost of a tour, and the removal of the arcs that no better tour takes.
//!
//! Asymmetric costs and tours that may skip nodes get the assignment bound. Tours through all nodes
//! then get the one-tree bound, and once few arcs are left, branch and bound on it. Only the choice
//! of the prices is in floating point: any prices give a true bound, which is worked out in integers.

mod ascent;
mod assignment;
mod branch_and_bound;
mod graph;
mod held_karp;
mod one_tree;
mod pseudocosts;
mod subproblem;

use assignment::Assignment;
use branch_and_bound::BranchAndBound;
use graph::{Matrix, Prices};
use held_karp::HeldKarp;
use one_tree::OneTree;

use super::trend::Trend;
use super::{Step, Subsolver, Turn};
use crate::engine::propagate::Budget;
use crate::engine::store::State;
use crate::model::{Error, Limit, clamp, div_ceil};
use crate::parameters::tours::{BOUND_SCORE, GAIN_POWER, MAX_MEAN_ARCS, SLACK_SHRINKAGE};
use crate::search::assume;
use crate::structure::tour::Tour;

struct TourBound {
    /// Its costs have moved to the matrix.
    tour: Tour,
    matrix: Matrix,
    stage: Stage,
    /// The best bound before branching, by which arcs are removed.
    best: Option<Dual>,
    /// The best bound of all.
    bound: i128,
    /// The slack with which arcs were last removed.
    slack: i128,
}

enum Stage {
    Assigning(Assignment),
    Ascending(HeldKarp),
    /// Too many arcs are left for branching, which will ascend with at most this step.
    Waiting {
        step: f64,
    },
    Branching(BranchAndBound, Trend),
    Resting,
}

impl Stage {
    fn is_idle(&self) -> bool {
        matches!(self, Self::Waiting { .. } | Self::Resting)
    }
}

/// A bound in the units of the matrix, with what proves it.
struct Dual {
    bound: i128,
    prices: Prices,
    /// This is absent for the assignment bound.
    tree: Option<OneTree>,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let state = &turn.engine.state;
    let mut tour = Tour::read(&turn.problem.model, state, turn.problem.objective()?)?;
    let (nodes, costs) = (tour.nodes(), std::mem::take(&mut tour.costs));
    let matrix = Matrix::new(nodes, costs, |from, to| tour.allows(state, from, to));
    turn.engine.budget.spend_much(4 * (nodes * nodes) as u64);
    let stage = if matrix.is_symmetric && !tour.may_skip {
        Stage::Ascending(HeldKarp::new(&matrix, Prices(vec![[0; 2]; nodes])))
    } else {
        Stage::Assigning(Assignment::new(&matrix))
    };
    Some(Box::new(TourBound {
        tour,
        matrix,
        stage,
        best: None,
        bound: i128::MIN,
        slack: i128::MAX,
    }))
}

impl Subsolver for TourBound {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        while turn.work_left() > 0 && !self.stage.is_idle() {
            if !self.advance(&mut turn.engine.budget).map_err(Limit::error)? {
                return Ok(Step::Finished);
            }
            if let Stage::Branching(tree, _) = &mut self.stage
                && let Some(visits) = tree.found.take()
            {
                return self.offer(turn, visits);
            }
        }
        if !self.tighten_root(turn)? {
            return Ok(Step::Finished);
        }
        self.steer_branching(&turn.engine.state);
        Ok(if self.stage.is_idle() { Step::Idle } else { Step::Paused })
    }

    /// While it is idle it costs nothing, and should soon hear of a better tour.
    fn progress(&mut self, _: &Turn) -> f64 {
        let Stage::Branching(tree, trend) = &mut self.stage else { return BOUND_SCORE };
        trend.note(tree.size(), tree.bound() as f64);
        trend.gain(tree.ceiling() as f64).powf(GAIN_POWER)
    }
}

impl TourBound {
    /// Does a little work on the bound. It returns false if the arcs leave no tour.
    fn advance(&mut self, budget: &mut Budget) -> Result<bool, Limit> {
        let matrix = &self.matrix;
        budget.check_if_due()?;
        match &mut self.stage {
            Stage::Assigning(assignment) if assignment.is_complete() => {
                let prices = assignment.prices.clone();
                self.stage = if self.tour.may_skip {
                    Stage::Resting
                } else {
                    Stage::Ascending(HeldKarp::new(matrix, prices.clone().clamped()))
                };
                self.keep(Dual { bound: prices.total(), prices, tree: None });
            }
            Stage::Assigning(assignment) => {
                let Some(work) = assignment.augment(matrix) else { return Ok(false) };
                budget.spend_much(work as u64);
            }
            Stage::Ascending(ascent) if ascent.is_over => {
                self.stage = Stage::Waiting { step: ascent.first_step };
            }
            Stage::Ascending(ascent) => {
                if !ascent.climb(budget) {
                    let Some(dual) = ascent.end_round(matrix, budget)? else { return Ok(false) };
                    self.keep(dual);
                }
            }
            Stage::Branching(tree, _) if tree.is_over() => {
                (self.bound, self.stage) = (self.bound.max(tree.bound()), Stage::Resting);
            }
            Stage::Branching(tree, _) => {
                tree.branch(matrix, budget);
                self.bound = self.bound.max(tree.bound());
            }
            Stage::Waiting { .. } | Stage::Resting => {}
        }
        Ok(true)
    }

    fn keep(&mut self, dual: Dual) {
        if dual.bound > self.bound {
            (self.bound, self.best) = (dual.bound, Some(dual));
        }
    }

    /// Hands in a tour, and if the model refuses it, its reverse.
    fn offer(&self, turn: &mut Turn, mut visits: Vec<usize>) -> Result<Step, Error> {
        for _ in 0..2 {
            if !turn.go_to_root()? {
                return Ok(Step::Finished);
            }
            match turn.try_candidate(&self.tour.atoms(&turn.engine.state, &visits))? {
                Step::Paused => visits.reverse(),
                step => return Ok(step),
            }
        }
        Ok(Step::Paused)
    }

    /// Begins branching once few arcs are left, and keeps it below the best solution.
    fn steer_branching(&mut self, state: &State) {
        let (matrix, ceiling) = (&self.matrix, self.ceiling(state));
        match (&mut self.stage, &self.best) {
            (Stage::Waiting { step }, Some(root))
                if matrix.arc_count() <= MAX_MEAN_ARCS * matrix.nodes =>
            {
                let tree = BranchAndBound::new(matrix, root, ceiling, *step);
                self.stage = Stage::Branching(tree, Trend::new(root.bound as f64));
            }
            (Stage::Branching(tree, _), _) => tree.lower_ceiling(ceiling),
            _ => {}
        }
    }

    /// The most that the arcs of a better tour cost, in the units of the matrix.
    fn ceiling(&self, state: &State) -> i128 {
        let most = i128::from(state.max(self.tour.cost)) - self.tour.rest.min(state);
        most.clamp(i64::MIN.into(), i64::MAX.into()) * i128::from(self.matrix.scale)
    }

    /// Tells the engine and the other subsolvers what the best bound implies. It returns whether that
    /// leaves any hope of a better solution.
    fn tighten_root(&mut self, turn: &mut Turn) -> Result<bool, Error> {
        let Some(bound) = self.best.as_ref().map(|best| best.bound) else { return Ok(true) };
        if !turn.go_to_root()? {
            return Ok(false);
        }
        let least =
            div_ceil(self.bound, self.matrix.scale.into()) + self.tour.rest.min(&turn.engine.state);
        if assume(turn.engine, self.tour.cost.at_least(clamp(least))).is_err()
            || !turn.go_to_root()?
        {
            return Ok(false);
        }
        if let Some(objective) = turn.problem.objective() {
            turn.shared.raise_bound(turn.engine.state.min(objective), turn.method);
        }
        let slack = self.ceiling(&turn.engine.state) - bound;
        let shrinkage =
            if matches!(self.stage, Stage::Ascending(_)) { SLACK_SHRINKAGE } else { 1.0 };
        if (slack as f64) < shrinkage * self.slack as f64 {
            self.slack = slack;
            return Ok(self.remove_dear_arcs(turn).map_err(Limit::error)? && turn.go_to_root()?);
        }
        Ok(!turn.shared.is_settled().map_err(Limit::error)?)
    }

    /// Removes each arc that would raise the bound by more than the slack. It returns whether each
    /// node still has a successor.
    fn remove_dear_arcs(&mut self, turn: &mut Turn) -> Result<bool, Limit> {
        let (Some(Dual { prices, tree, .. }), nodes) = (&self.best, self.matrix.nodes) else {
            return Ok(true);
        };
        for from in 0..nodes {
            let displaced =
                tree.as_ref().map_or_else(|| vec![0; nodes], |tree| tree.displaced(from));
            let is_useless = |&(to, cost): &(usize, i64)| {
                i128::from(prices.reduce(from, to, cost)) - i128::from(displaced[to]) > self.slack
                    || !self.tour.allows(&turn.engine.state, from, to)
            };
            let useless: Vec<_> = self.matrix.arcs(from).filter(is_useless).collect();
            turn.engine.budget.spend_much((nodes + 4 * useless.len()) as u64);
            turn.engine.budget.check_if_due()?;
            for (to, _) in useless {
                self.matrix.remove(from, to);
                let removal = self.tour.successors().map(|next| next[from].is_not(to as i64));
                if removal.is_some_and(|removal| assume(turn.engine, removal).is_err()) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
