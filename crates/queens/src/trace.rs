//! A record of a search on the engine, step by step, for those who want to watch one.

use std::ops::RangeInclusive;

use ferz_csp::{
    Branching, Conflict, Consistency, Decision, Event, IntVar, Model, Observer, Propagator, Scope,
    Solution, Status, Store,
};

use crate::{Error, Rule, Square, csp};

/// What a search does after it has placed a queen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reasoning {
    /// It only looks whether another queen attacks that one.
    Backtracking,
    /// It rules out every square that the queen attacks, places the queen of a row that has one
    /// square left, and turns back if a row has none.
    Propagation,
}

/// The steps of a search that fills the rows from the top, and tries their squares from the left.
///
/// ```
/// use ferz_queens::{Reasoning, Trace};
///
/// let plain = Trace::record(8, Reasoning::Backtracking, 1)?;
/// let clever = Trace::record(8, Reasoning::Propagation, 1)?;
/// assert!(clever.steps().len() * 10 < plain.steps().len());
/// # Ok::<(), ferz_queens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    steps: Vec<Step>,
    is_cut_short: bool,
}

/// The board after a queen was tried, or at first, the empty board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The step whose board the queen was put on, and its square. The first step has neither.
    pub origin: Option<(usize, Square)>,
    /// For each row, a bit for each square that is still possible, with the leftmost lowest.
    pub possible: Vec<u32>,
    /// Whether the search found that this board has no solution.
    pub is_dead_end: bool,
    /// Whether the board is a solution.
    pub is_solution: bool,
}

impl Trace {
    /// The largest n of a trace.
    pub const MAX_SIZE: usize = 32;
    /// The most queens that a trace tries.
    pub const MAX_STEPS: usize = 20_000;

    /// Searches for so many `solutions`, until there are no more or it has tried [`Self::MAX_STEPS`] queens.
    ///
    /// # Errors
    ///
    /// [`Error::TraceTooLarge`] beyond [`Self::MAX_SIZE`].
    pub fn record(size: usize, reasoning: Reasoning, solutions: usize) -> Result<Self, Error> {
        if size > Self::MAX_SIZE {
            return Err(Error::TraceTooLarge);
        }
        let (model, queens) = match reasoning {
            Reasoning::Propagation => {
                csp::model::build(size, Rule::Classic, None, Consistency::Value)
            }
            Reasoning::Backtracking => {
                let mut model = Model::new();
                let queens = model.int_vars(size, 0..size as i64);
                model.post(NoAttack(queens.clone()));
                (model, queens)
            }
        };
        let mut solver = model.solver().expect("the model has no mistake");
        // Each queen takes a node, and another to rule its square out afterwards.
        solver.branch(Branching::input_order(&queens)).node_limit(2 * Self::MAX_STEPS as u64 + 4);
        let mut recorder = Recorder::new(size);
        let is_stopped = solver
            .solutions()
            .observe(&queens, &mut recorder)
            .take(solutions)
            .any(|solution| solution.is_err());
        let mut steps = recorder.steps;
        let is_cut_short = is_stopped || steps.len() > Self::MAX_STEPS + 1;
        steps.truncate(Self::MAX_STEPS + 1);
        Ok(Self { steps, is_cut_short })
    }

    /// The empty board, and then a step for each queen that was tried.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Whether the search would have gone on beyond [`Self::MAX_STEPS`].
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }
}

/// Fails once two queens attack each other, and prunes nothing.
#[derive(Clone)]
struct NoAttack(Vec<IntVar>);

impl Propagator for NoAttack {
    fn attach(&mut self, scope: &mut Scope) {
        scope.watch(&self.0, Event::Fixed);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        let queen = |(row, &column): (usize, &IntVar)| {
            Some(Square::new(row, store.value(column)? as usize))
        };
        let placed = self.0.iter().enumerate().filter_map(queen);
        match crate::check::first_attack(placed, self.0.len(), Rule::Classic) {
            Some(_) => Err(store.fail()),
            None => Ok(Status::Fixpoint),
        }
    }
}

/// The engine branches in two: on a square, and then on all the others. People think of one branch
/// for each square, so the second kind is a step only if it leaves one square.
struct Recorder {
    steps: Vec<Step>,
    /// For each depth of the engine's tree, the possible squares, and the latest step.
    path: Vec<(Vec<u32>, usize)>,
    /// Whether the current node is that step.
    is_step: bool,
}

impl Recorder {
    fn new(size: usize) -> Self {
        let possible = vec![u32::MAX.unbounded_shr(32 - size as u32); size];
        let empty = Step {
            origin: None,
            possible: possible.clone(),
            is_dead_end: false,
            is_solution: false,
        };
        Self { steps: vec![empty], path: vec![(possible, 0)], is_step: true }
    }

    fn latest(&mut self) -> &mut Step {
        self.steps.last_mut().expect("the empty board is a step")
    }
}

impl Observer for Recorder {
    fn decided(&mut self, decision: &Decision) {
        self.path.truncate(decision.depth);
        let (possible, mut step) = self.path[decision.depth - 1].clone();
        let (row, _, column) = decision.fact.expect("every variable is observed");
        let tried = if decision.is_first { 1 << column } else { possible[row] & !(1 << column) };
        self.is_step = tried.is_power_of_two();
        if self.is_step {
            let origin = Some((step, Square::new(row, tried.trailing_zeros() as usize)));
            step = self.steps.len();
            self.steps.push(Step {
                origin,
                possible: possible.clone(),
                is_dead_end: false,
                is_solution: false,
            });
        }
        self.path.push((possible, step));
    }

    fn pruned(&mut self, row: usize, columns: RangeInclusive<i64>) {
        let gone = (0..32)
            .filter(|column| columns.contains(column))
            .fold(0, |gone, column| gone | 1 << column);
        if let Some((possible, _)) = self.path.last_mut() {
            possible[row] &= !gone;
        }
        if self.is_step {
            self.latest().possible[row] &= !gone;
        }
    }

    fn failed(&mut self) {
        self.latest().is_dead_end = true;
    }

    fn solved(&mut self, _: &Solution) {
        self.latest().is_solution = true;
    }
}
