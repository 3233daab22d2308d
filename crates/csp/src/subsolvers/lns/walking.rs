//! A walk through solutions, each step of which searches a neighbourhood of adaptive size.
//!
//! Half of the steps ask for a better solution than the current one. The others force one variable to
//! change, and take the best result if late acceptance allows it (Burke and Bykov, 2017). So the walk
//! crosses plateaus and leaves local optima. The thread's engine admits only solutions that beat the
//! best, so it works on a copy.

use super::neighbourhoods::NEIGHBOURHOODS;
use super::{Base, Layout};
use crate::engine::store::{Assignment, Atom, View};
use crate::model::{Error, MAX_VALUE};
use crate::parameters::walking::{
    ASSUMED_GAINS, CONFLICTS, DRAWING_COST, EXPLORING_ODDS, FIRST_HISTORY, LEAST_SCORES, PATIENCE,
    PROOF_WORK, RECORD_DECAY, SOLUTION_COST, STRICT_MOVES,
};
use crate::random::Random;
use crate::search::{Report, TreeSearch, assume};
use crate::subsolvers::adaptive_size::AdaptiveSize;
use crate::subsolvers::repairing::Repairing;
use crate::subsolvers::sandbox::Sandbox;
use crate::subsolvers::stagnation::Stagnation;
use crate::subsolvers::{Step, Subsolver, Turn};

struct Walk {
    layout: Layout,
    sandbox: Sandbox,
    objective: View,
    /// The objective of the best solution that it has seen.
    seen: Option<i64>,
    current: Option<Assignment>,
    /// The objectives of the last steps, of which the oldest is at `steps`, cyclically.
    history: Vec<i64>,
    steps: usize,
    /// The steps since the objective has changed.
    idle: usize,
    records: [Record; NEIGHBOURHOODS.len()],
    search: Option<Search>,
    /// Its own improvements, and those of any subsolver.
    stagnation: Option<Stagnation>,
    general_stagnation: Stagnation,
    random: Random,
}

/// How one neighbourhood has done lately.
#[derive(Clone, Copy, Default)]
struct Record {
    size: AdaptiveSize,
    gains: f64,
    work: f64,
}

/// The search of one step.
struct Search {
    kind: usize,
    tree: TreeSearch,
    decisions: Repairing,
    found: Option<Assignment>,
    /// Whether it takes its result however bad that is.
    is_kick: bool,
    work: u64,
}

pub(crate) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let (objective, layout) = (turn.problem.objective()?, Layout::new(turn)?);
    let mut sandbox = Sandbox::new(turn);
    sandbox.workspace.chooser = turn.workspace.chooser.for_copy();
    Some(Box::new(Walk {
        layout,
        sandbox,
        objective,
        seen: None,
        current: None,
        history: vec![0; FIRST_HISTORY],
        steps: 0,
        idle: 0,
        records: Default::default(),
        search: None,
        stagnation: None,
        general_stagnation: Stagnation::default(),
        random: Random::new(turn.problem.seed),
    }))
}

impl Walk {
    fn go_to(&mut self, solution: Assignment) {
        self.history.fill(solution.of_view(self.objective));
        (self.current, self.idle) = (Some(solution), 0);
    }

    /// Mostly a neighbourhood that has gained much for its work.
    fn choose_kind(&mut self) -> usize {
        let rate = |record: &Record| (record.gains + ASSUMED_GAINS) / (record.work + 1.0);
        if self.random.below(EXPLORING_ODDS) == 0 {
            return self.random.place(self.records.len());
        }
        let mut left = self.random.fraction() * self.records.iter().map(rate).sum::<f64>();
        let is_drawn = |record: &Record| {
            left -= rate(record);
            left <= 0.0
        };
        self.records.iter().position(is_drawn).unwrap_or(0)
    }

    fn begin(&mut self, turn: &mut Turn) -> Option<Search> {
        let is_kick = self.idle > PATIENCE * self.history.len();
        let current = if is_kick { turn.shared.best() } else { self.current.clone() }?;
        let (kind, cost) = (self.choose_kind(), current.of_view(self.objective));
        let wanted = self.records[kind].size.of(self.layout.vars.len());
        let base = Base { layout: &self.layout, values: current.values(), wanted };
        let vars = base.ranked(kind, &mut self.random);
        let (free, kept) = vars.split_at(wanted);
        let (change, most) = if is_kick || self.random.below(2) == 0 && self.idle > STRICT_MOVES {
            let (changed, late) =
                (free[self.random.place(wanted)], self.history[self.steps % self.history.len()]);
            (changed.is_not(base.value(changed)), if is_kick { MAX_VALUE } else { cost.max(late) })
        } else {
            (Atom::TRUE, cost - 1)
        };
        let work = (DRAWING_COST * vars.len() + current.values().len() / 4) as u64;
        turn.engine.budget.spend_much(work);
        let atoms = kept.iter().map(|&var| var.is(base.value(var)));
        let is_open = self.sandbox.reset(turn, atoms);
        self.sandbox.workspace.phases.note_solution(&current);
        let mut tree = TreeSearch::new(true, CONFLICTS);
        let is_open = is_open && assume(&mut self.sandbox.engine, change).is_ok();
        tree.improvement = if is_open { self.objective.at_most(most) } else { Atom::FALSE };
        let decisions = Repairing::new(&self.sandbox.engine.state, self.random.below(2) == 0);
        Some(Search { kind, tree, decisions, found: None, is_kick, work })
    }

    /// Takes the result of a step.
    fn end(&mut self, search: Search, is_completed: bool) {
        let [before, after] = [&self.current, &search.found]
            .map(|it| it.as_ref().map(|it| it.of_view(self.objective)));
        let record = &mut self.records[search.kind];
        record.size.note(is_completed);
        record.gains = RECORD_DECAY * record.gains + f64::from(after.is_some() && after < before);
        record.work = RECORD_DECAY * record.work + search.work as f64;
        self.idle = if after.is_some() && after < before { 0 } else { self.idle + 1 };
        match search.found {
            Some(found) if search.is_kick => {
                self.history.resize(self.history.len() * 5 / 4, 0);
                self.go_to(found);
            }
            found => self.current = found.or(self.current.take()),
        }
        let place = self.steps % self.history.len();
        self.history[place] = after.or(before).unwrap_or(0).min(self.history[place]);
        self.steps += 1;
    }
}

impl Subsolver for Walk {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if std::mem::replace(&mut self.seen, turn.shared.cost()) != self.seen {
            turn.shared.best().into_iter().for_each(|best| self.go_to(best));
            self.search = None;
            self.general_stagnation.note(turn, true);
        }
        let mut best = None;
        while turn.work_left() > 0 {
            let Some(mut search) = self.search.take().or_else(|| self.begin(turn)) else {
                return Ok(Step::Idle);
            };
            let before = turn.engine.budget.spent();
            let report = self.sandbox.search(turn, &mut search.tree, &mut search.decisions)?;
            search.work += turn.engine.budget.spent() - before;
            match report {
                Report::Leaf => {
                    let found = search.found.insert(Assignment::of(&self.sandbox.engine.state));
                    let cost = found.of_view(self.objective);
                    search.tree.improvement = self.objective.at_most(cost - 1);
                    search.tree.restart();
                    self.sandbox.workspace.phases.note_solution(found);
                    search.tree.allowance =
                        search.tree.allowance.saturating_sub(SOLUTION_COST).max(1);
                    if search.tree.allowance > 1 {
                        self.search = Some(search);
                        continue;
                    }
                }
                Report::Paused => {
                    self.search = Some(search);
                    break;
                }
                _ => {}
            }
            let found = search.found.as_ref().map(|found| found.of_view(self.objective));
            if found.is_some() && found < self.seen {
                (best, self.seen) = (search.found.clone(), found);
            }
            self.end(search, matches!(report, Report::Exhausted | Report::Leaf));
        }
        // The thread's engine takes a pass over the model for a solution, so it gets only the slice's last.
        let Some(best) = best else { return Ok(Step::Paused) };
        self.stagnation.get_or_insert_default().note(turn, true);
        self.general_stagnation.note(turn, true);
        turn.try_candidate(&Vec::from_iter(
            turn.engine.state.vars().map(|var| var.is(best.of_var(var))),
        ))
    }

    /// Once nobody improves the objective, the work belongs to the proof.
    fn progress(&mut self, turn: &Turn) -> f64 {
        let own = self.stagnation.as_ref().map_or(0.0, |stagnation| stagnation.progress(turn));
        let least = LEAST_SCORES[usize::from(turn.engine.budget.spent() > PROOF_WORK)];
        own.max(least) * self.general_stagnation.progress(turn)
    }
}
