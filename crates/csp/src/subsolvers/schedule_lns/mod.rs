//! Large neighbourhood search for schedules. It sets some tasks free, and keeps the modes and the
//! order of the others, but not their times.
//!
//! The engine does the search, so it serves any objective and any side constraints. What it learns
//! depends on the kept order, so it works on a copy.

mod neighbourhoods;
mod partial_order;

use fixedbitset::FixedBitSet;
use neighbourhoods::NEIGHBOURHOODS;
use partial_order::PartialOrder;

use super::adaptive_size::AdaptiveSize;
use super::repairing::Repairing;
use super::sandbox::Sandbox;
use super::scheduling::{Candidate, Instance, Workbench};
use super::{Step, Subsolver, Turn};
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, State, View};
use crate::model::Error;
use crate::parameters::scheduling::{RESCHEDULING_CONFLICTS, SETUP_COST};
use crate::random::Random;
use crate::search::{Analysis, Cursor, Phases, Report, Strategy, TreeSearch, Workspace};

struct ScheduleLns {
    instance: Instance,
    sandbox: Sandbox,
    random: Random,
    sizes: [AdaptiveSize; NEIGHBOURHOODS.len()],
    search: Option<Search>,
}

/// The search of one neighbourhood.
struct Search {
    /// The place of the neighbourhood in `NEIGHBOURHOODS`.
    kind: usize,
    /// The objective of the solution that it is drawn around.
    cost: i64,
    tree: TreeSearch,
    decisions: Decisions,
}

/// It follows its conflicts. Without any, it starts the tasks in the order of time, the free ones first.
struct Decisions {
    order: PartialOrder,
    starts: [Vec<View>; 2],
    repairing: Repairing,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    turn.problem.objective()?;
    let Workbench { instance, random, .. } = Workbench::new(turn)?;
    let (sandbox, sizes) = (Sandbox::new(turn), Default::default());
    Some(Box::new(ScheduleLns { instance, sandbox, random, sizes, search: None }))
}

impl ScheduleLns {
    /// Begins the search of a random neighbourhood of the best solution, if there is one.
    fn begin(&mut self, turn: &mut Turn) -> Option<Search> {
        let (instance, best) = (&self.instance, turn.shared.best()?);
        let cost = best.of_view(turn.problem.objective()?);
        let (base, count) = (Candidate::of(instance, &best, cost), instance.tasks.len());
        let kind = self.random.place(NEIGHBOURHOODS.len());
        let ranked = NEIGHBOURHOODS[kind](instance, &base, &mut self.random);
        let (free, kept) = ranked.split_at(self.sizes[kind].of(count));
        let mut is_free = FixedBitSet::with_capacity(count);
        is_free.extend(free.iter().copied());
        turn.engine.budget.spend_much(SETUP_COST * count as u64 + best.values().len() as u64);

        let modes = kept.iter().flat_map(|&task| &base.mode(instance, task).atoms).copied();
        self.sandbox.reset(turn, modes).then_some(())?;
        self.sandbox.workspace.phases.note_solution(&best);
        let mut tree = TreeSearch::new(true, RESCHEDULING_CONFLICTS);
        tree.improvement = turn.improvement();
        let decisions = Decisions {
            order: PartialOrder::new(instance, &base, &is_free),
            starts: [free, kept]
                .map(|tasks| tasks.iter().map(|&task| instance.tasks[task].start).collect()),
            // Trying a task at its old time suits objectives that do not favour early starts.
            repairing: Repairing::new(
                &self.sandbox.engine.state,
                instance.makespan.is_none() && self.random.below(2) == 0,
            ),
        };
        Some(Search { kind, cost, tree, decisions })
    }
}

impl Subsolver for ScheduleLns {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        loop {
            let current =
                self.search.take().filter(|search| Some(search.cost) == turn.shared.cost());
            let Some(mut search) = current.or_else(|| self.begin(turn)) else {
                return Ok(Step::Idle);
            };
            match self.sandbox.search(turn, &mut search.tree, &mut search.decisions)? {
                Report::Leaf => return turn.try_candidate(&self.sandbox.solution(turn)),
                Report::Paused => {
                    self.search = Some(search);
                    return Ok(Step::Paused);
                }
                report => self.sizes[search.kind].note(report == Report::Exhausted),
            }
            if turn.work_left() == 0 {
                return Ok(Step::Paused);
            }
        }
    }
}

/// The earliest start of the first list that has an open one.
fn start_next(lists: &[Vec<View>], state: &State) -> Option<Atom> {
    let first = lists.iter().find_map(|starts| {
        starts
            .iter()
            .filter(|&&start| !state.is_fixed(start))
            .min_by_key(|&&start| state.bounds(start))
    })?;
    Some(first.at_most(state.min(*first)))
}

impl Strategy for Decisions {
    const STEPS_OBJECTIVE: bool = false;

    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        self.repairing.decide_or(engine, workspace, cursor, |state| start_next(&self.starts, state))
    }

    fn prune(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        loop {
            engine.blame_nobody();
            engine.budget.spend_much(self.order.len() as u64);
            self.order.propagate(&mut engine.state).map_err(|_| Halt::Conflict)?;
            if !engine.state.has_changes() {
                return Ok(());
            }
            engine.propagate()?;
        }
    }

    fn note_conflict(&mut self, analysis: &Analysis, phases: &mut Phases) {
        self.repairing.note_conflict(analysis, phases);
    }

    fn backtrack(&mut self, level: usize) {
        self.repairing.backtrack(level);
    }
}
