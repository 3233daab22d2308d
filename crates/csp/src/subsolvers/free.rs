//! Free search: conflict-driven, with restarts. It is the main search of a portfolio.
//!
//! Some of its restarts follow the user's hint instead, and some begin by probing the objective. A
//! second copy of it has the linear relaxation, which prunes at each node and guides the decisions.

use super::{Problem, Step, Subsolver, Turn};
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, State, View};
use crate::lp::{Hook, arc_count};
use crate::model::Error;
use crate::parameters::lp::{ARC_DILUTION, MAX_ARCS, MAX_NODES, SATISFYING_SCORE};
use crate::parameters::scheduler::{FIRST_SCORE, SCORE_DECAY};
use crate::parameters::subsolvers::{HINT_FADING, PROBE_DIVISORS, PROBE_FADING, ROUND};
use crate::search::{
    Analysis, ConflictDriven, Cursor, Phases, ROOT_LEVEL, Report, Strategy, TreeSearch, Workspace,
};
use crate::structure::tour::Tour;

struct Free {
    tree: TreeSearch,
    decisions: Decisions,
    /// The objective of the best solution that it has seen.
    cost: Option<i64>,
}

struct Decisions {
    conflict_driven: ConflictDriven,
    lp: Option<Hook>,
    has_hint: bool,
    objective: Option<View>,
    /// The round in which the latest solution was found, if any was.
    improved_in: Option<u64>,
    /// How far the relaxation has lately raised the objective's bound at the root.
    raised: f64,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    Some(Box::new(Free::new(turn, None)))
}

pub(super) fn start_with_lp(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    // The relaxation's prunings have no propagator whose scope could stand for their reasons.
    if turn.engine.state.has_default_reasons() {
        return None;
    }
    let (model, objective) = (&turn.problem.model, turn.problem.objective());
    let tour = objective.and_then(|objective| Tour::read(model, &turn.engine.state, objective));
    if let Some(tour) =
        tour.filter(|tour| tour.successors().is_some_and(|next| next.len() <= MAX_NODES))
    {
        return Some(Box::new(OnTour { tour, most_arcs: MAX_ARCS, search: None }));
    }
    let lp = Hook::new(model, turn.engine, objective, None)?;
    Some(Box::new(Free::new(turn, Some(lp))))
}

pub(super) fn start_with_full_lp(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let objective =
        turn.problem.objective().filter(|_| !turn.engine.state.has_default_reasons())?;
    let lp = Hook::with_conditions(&turn.problem.model, turn.engine, objective)?;
    Some(Box::new(Free::new(turn, Some(lp))))
}

/// Free search with the relaxation of a tour, which has columns only for the arcs that are left.
struct OnTour {
    tour: Tour,
    /// The relaxation is made, or made anew, when at most so many arcs are left.
    most_arcs: u64,
    search: Option<Free>,
}

impl Subsolver for OnTour {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let arcs = arc_count(&turn.engine.state, self.tour.successors().unwrap_or_default());
        // Only a new time slice begins at the root.
        if turn.is_new_slice && arcs <= self.most_arcs {
            let Problem { model, .. } = turn.problem;
            let lp = Hook::new(model, turn.engine, turn.problem.objective(), Some(&self.tour));
            let Some(lp) = lp else { return Ok(Step::Retired) };
            (self.search, self.most_arcs) = (Some(Free::new(turn, Some(lp))), arcs / ARC_DILUTION);
        }
        self.search.as_mut().map_or(Ok(Step::Idle), |search| search.step(turn))
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        self.search.as_mut().map_or(FIRST_SCORE, |search| search.progress(turn))
    }
}

impl Free {
    fn new(turn: &mut Turn, lp: Option<Hook>) -> Self {
        let decisions = Decisions {
            conflict_driven: ConflictDriven::new(&turn.engine.state, &mut turn.workspace.phases),
            has_hint: turn.problem.has_branching && lp.is_none(),
            lp,
            objective: turn.problem.objective(),
            improved_in: None,
            raised: 0.0,
        };
        let tree = TreeSearch::new(true, turn.problem.conflict_restarts().allowance(0));
        Self { tree, decisions, cost: None }
    }
}

impl Subsolver for Free {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let decisions = &mut self.decisions;
        if turn.is_new_slice {
            self.tree.reenter();
        }
        if std::mem::replace(&mut self.cost, turn.shared.cost()) != self.cost {
            self.tree.start_over();
            decisions.improved_in = Some(decisions.round());
        }
        decisions.lp.iter_mut().for_each(|lp| lp.pause_at = turn.latest_pause());
        loop {
            let report = turn.search_until_restart(&mut self.tree, decisions)?;
            if report != Report::RestartDue {
                return Ok(report.into());
            }
            if self.tree.allowance == 0 {
                self.tree.start_over();
                turn.workspace.statistics.restarts += 1;
                decisions.conflict_driven.restarts += 1;
                decisions.lp.iter_mut().for_each(Hook::note_restart);
                self.tree.allowance =
                    turn.problem.conflict_restarts().allowance(decisions.restarts());
            }
        }
    }

    /// A relaxation earns its time by the conflicts that it finds, or by the share of the gap that it closes.
    fn progress(&mut self, turn: &Turn) -> f64 {
        let Some(lp) = &self.decisions.lp else { return 0.0 };
        if self.decisions.objective.is_none() {
            return lp.worth().min(SATISFYING_SCORE);
        }
        let Some(cost) = turn.shared.cost() else { return lp.worth() };
        let (raised, gap) =
            (self.decisions.raised, cost.saturating_sub(turn.shared.bound()).max(1) as f64);
        let closed = raised / (raised + gap);
        // That share fades like a score.
        self.decisions.raised = gap * SCORE_DECAY * closed / (1.0 - SCORE_DECAY * closed);
        lp.worth().max(closed)
    }
}

impl Decisions {
    fn restarts(&self) -> u64 {
        self.conflict_driven.restarts
    }

    fn round(&self) -> u64 {
        self.restarts() / ROUND
    }

    /// A hint does most for the first solutions, and later draws the search from its focus. So the
    /// rounds that have one grow ever rarer.
    fn follows_hint(&self) -> bool {
        let round = self.round();
        self.has_hint
            && self.restarts().is_multiple_of(ROUND)
            && round.is_multiple_of(1 + round / HINT_FADING)
    }

    /// Objective probing: a first decision that asks for far more than the least improvement. It
    /// either cuts a slow descent short, or is refuted quickly and raises the bound. Probes grow
    /// rarer while no solution is found, since they draw a proof from its focus.
    fn probe(&self, state: &State) -> Option<Atom> {
        let (objective, idle) = (self.objective?, self.round() - self.improved_in?);
        let is_due = self.restarts() % ROUND == 1 && idle.is_multiple_of(1 + idle / PROBE_FADING);
        let (min, max) = state.bounds(objective);
        let gain = (max - min) / PROBE_DIVISORS[self.round() as usize % PROBE_DIVISORS.len()];
        Some(objective.at_most(max - gain)).filter(|&probe| is_due && state.truth(probe).is_none())
    }

    /// A decision that agrees with the relaxed solution, if the relaxation has an opinion.
    fn follow_lp(&mut self, state: &State, phases: &Phases) -> Option<Atom> {
        if let planned @ Some(_) = self.lp.as_mut()?.follow_whole_solution(state) {
            return planned;
        }
        let lp = self.lp.as_ref()?;
        let rounded = || lp.relaxation.round(state, self.objective);
        lp.dives(self.restarts()).then(rounded).flatten().or_else(|| {
            let Some(active) = self.conflict_driven.vsids.choose(state) else { return rounded() };
            lp.relaxation.orient(active).or(Some(phases.orient(state, active)))
        })
    }
}

impl Strategy for Decisions {
    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        let probe =
            (engine.state.level() == ROOT_LEVEL).then(|| self.probe(&engine.state)).flatten();
        if let decision @ Some(_) =
            probe.or_else(|| self.follow_lp(&engine.state, &workspace.phases))
        {
            return Ok(decision);
        }
        if self.follows_hint() {
            return workspace.chooser.choose(engine, cursor);
        }
        let decision = self.conflict_driven.decide(engine, workspace, cursor)?;
        let relaxed =
            |decision: Atom| self.lp.as_ref()?.relaxation.steer(&engine.state, decision.var());
        Ok(decision.map(|decision| relaxed(decision).unwrap_or(decision)))
    }

    fn prune(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        let Some(lp) = &mut self.lp else { return Ok(()) };
        let objective = self.objective.filter(|_| engine.state.level() == ROOT_LEVEL);
        let bound = |engine: &Engine| objective.map_or(0, |objective| engine.state.min(objective));
        let before = bound(engine);
        lp.prune(engine)?;
        self.raised += (bound(engine) - before) as f64;
        Ok(())
    }

    fn note_conflict(&mut self, analysis: &Analysis, phases: &mut Phases) {
        self.lp.iter_mut().for_each(Hook::note_conflict);
        // Later restarts on the hint would only blur what the others have found.
        if !self.follows_hint() || self.restarts() == 0 {
            self.conflict_driven.note_conflict(analysis, phases);
        }
    }

    fn backtrack(&mut self, level: usize) {
        self.lp.iter_mut().for_each(Hook::backtrack);
        self.conflict_driven.vsids.backtrack(level);
    }
}
