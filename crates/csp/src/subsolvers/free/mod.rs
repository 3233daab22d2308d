//! Free search: conflict-driven, with restarts. It is the main search of a portfolio.
//!
//! Some of its restarts follow the user's hint instead, and some begin by probing the objective. Further
//! copies of it have a linear relaxation, which prunes at each node and guides the decisions.

mod relaxed;
pub(super) mod symmetric;

use relaxed::Relaxed;

use super::{Problem, Step, Subsolver, Turn};
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, State, View};
use crate::lp::{Hook, arc_count};
use crate::model::Error;
use crate::parameters::lp::{MAX_ARCS, MAX_NODES, SATISFYING_SCORE};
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
    relaxed: Option<Relaxed>,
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
    let (model, objective) = (&turn.problem.model, turn.problem.objective());
    let tour = objective.and_then(|objective| Tour::read(model, &turn.engine.state, objective));
    let tour = tour.filter(|tour| tour.successors().is_some_and(|next| next.len() <= MAX_NODES));
    WithLp::start(turn, tour.map_or(Kind::Plain, |tour| Kind::Tour(Box::new(tour))))
}

pub(super) fn start_with_full_lp(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    WithLp::start(turn, Kind::Full)
}

/// Free search with a relaxation, which is made anew whenever the root has made it far smaller.
struct WithLp {
    kind: Kind,
    search: Option<Free>,
}

enum Kind {
    Plain,
    /// It has rows for conditions and global constraints too.
    Full,
    /// It has a column for each arc, and so waits until few enough are left.
    Tour(Box<Tour>),
}

impl WithLp {
    fn start(turn: &Turn, kind: Kind) -> Option<Box<dyn Subsolver>> {
        // The relaxation's prunings have no propagator whose scope could stand for their reasons.
        (!turn.engine.state.has_default_reasons())
            .then(|| Box::new(Self { kind, search: None }) as _)
    }

    fn lp(&self) -> Option<&Hook> {
        Some(&self.search.as_ref()?.decisions.relaxed.as_ref()?.lp)
    }

    fn wants_relaxation(&self, state: &State) -> bool {
        match (self.lp(), &self.kind) {
            (Some(lp), _) => lp.is_diluted(state),
            (None, Kind::Tour(tour)) => {
                arc_count(state, tour.successors().unwrap_or_default()) <= MAX_ARCS
            }
            (None, _) => true,
        }
    }

    fn relax(&self, turn: &mut Turn) -> Option<Hook> {
        let (Problem { model, .. }, objective) = (turn.problem, turn.problem.objective());
        match &self.kind {
            Kind::Plain => Hook::new(model, turn.engine, objective, None),
            Kind::Full => Hook::with_conditions(model, turn.engine, objective),
            Kind::Tour(tour) => Hook::new(model, turn.engine, objective, Some(tour)),
        }
    }
}

impl Subsolver for WithLp {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        // Only a new time slice begins at the root.
        if turn.is_new_slice && self.wants_relaxation(&turn.engine.state) {
            let Some(mut lp) = self.relax(turn) else { return Ok(Step::Retired) };
            lp.conflicts = self.lp().map(|old| old.conflicts).unwrap_or_default();
            self.search = Some(Free::new(turn, Some(lp)));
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
            relaxed: lp.map(|lp| Relaxed::new(lp, turn.problem.seed)),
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
        decisions.relaxed.iter_mut().for_each(|relaxed| relaxed.lp.pause_at = turn.latest_pause());
        loop {
            let report = turn.search_until_restart(&mut self.tree, decisions)?;
            if report != Report::RestartDue {
                return Ok(report.into());
            }
            if self.tree.allowance == 0 {
                self.tree.start_over();
                turn.workspace.statistics.restarts += 1;
                decisions.conflict_driven.restarts += 1;
                let restarts = decisions.restarts();
                decisions.relaxed.iter_mut().for_each(|relaxed| relaxed.restart(restarts));
                self.tree.allowance = turn.problem.conflict_restarts().allowance(restarts);
            }
        }
    }

    /// A relaxation earns its time by the conflicts that it finds, or by the share of the gap that it closes.
    fn progress(&mut self, turn: &Turn) -> f64 {
        let Some(Relaxed { lp, .. }) = &self.decisions.relaxed else { return 0.0 };
        if self.decisions.objective.is_none() {
            return lp.worth().min(SATISFYING_SCORE);
        }
        let Some(cost) = turn.shared.cost() else { return lp.worth() };
        let (raised, gap) =
            (self.decisions.raised, cost.saturating_sub(turn.shared.bound()).max(1) as f64);
        let closed = raised / (raised + gap);
        // That share fades like a score.
        self.decisions.raised = gap * SCORE_DECAY * closed / (1.0 - SCORE_DECAY * closed);
        // Beside a tighter relaxation, a looser one is not needed.
        let ceiling = self.decisions.objective.map_or(0, |view| view.at_least(cost).value) as f64;
        let own = lp.root_value.filter(|&own| own < turn.workspace.relaxed_bound && own < ceiling);
        let tightness = own
            .map_or(1.0, |own| (ceiling - turn.workspace.relaxed_bound).max(0.0) / (ceiling - own));
        (lp.worth() * tightness.sqrt()).max(closed)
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
}

impl Strategy for Decisions {
    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        let (state, vsids) = (&engine.state, &mut self.conflict_driven.vsids);
        let guided = match &mut self.relaxed {
            Some(relaxed) => {
                workspace.relaxed_bound =
                    workspace.relaxed_bound.max(relaxed.lp.root_value.unwrap_or(f64::MIN));
                relaxed.decide(state, &workspace.phases, vsids)
            }
            None => (state.level() == ROOT_LEVEL).then(|| self.probe(state)).flatten(),
        };
        if guided.is_some() {
            return Ok(guided);
        }
        if self.follows_hint() {
            return workspace.chooser.choose(engine, cursor);
        }
        let decision = self.conflict_driven.decide(engine, workspace, cursor)?;
        let relaxed = |decision: Atom| {
            self.relaxed.as_ref()?.lp.relaxation.steer(&engine.state, decision.var())
        };
        Ok(decision.map(|decision| relaxed(decision).unwrap_or(decision)))
    }

    fn prune(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        let Some(relaxed) = &mut self.relaxed else { return Ok(()) };
        let objective = self.objective.filter(|_| engine.state.level() == ROOT_LEVEL);
        let bound = |engine: &Engine| objective.map_or(0, |objective| engine.state.min(objective));
        let before = bound(engine);
        relaxed.prune(engine)?;
        self.raised += (bound(engine) - before) as f64;
        Ok(())
    }

    fn note_conflict(&mut self, analysis: &Analysis, phases: &mut Phases) {
        self.relaxed.iter_mut().for_each(Relaxed::note_conflict);
        // Later restarts on the hint would only blur what the others have found.
        if !self.follows_hint() || self.restarts() == 0 {
            self.conflict_driven.note_conflict(analysis, phases);
        }
    }

    fn backtrack(&mut self, level: usize) {
        self.relaxed.iter_mut().for_each(Relaxed::backtrack);
        self.conflict_driven.vsids.backtrack(level);
    }
}
