//! Decisions that assume each term at its least, and that collect the cores which refute that.

use super::objective::Objective;
use crate::engine::learn::Analyser;
use crate::engine::propagate::Engine;
use crate::engine::store::{Atom, State};
use crate::model::{Error, Limit};
use crate::parameters::subsolvers::MAX_CORE_TERMS;
use crate::search::{Analysis, ConflictDriven, Cursor, Phases, ROOT_LEVEL, Strategy, Workspace};

/// A sum of wider terms could overflow.
pub(super) const MAX_WIDTH: i64 = 1 << 40;

pub(super) struct Assumptions {
    pub objective: Objective,
    /// Only terms of this weight or more are assumed, so that the first cores gain most.
    stratum: i64,
    /// All terms before this one are assumed, or too light.
    next_term: usize,
    /// `next_term` at each decision.
    decisions: Vec<usize>,
    /// Whether this pass has left out an assumption that was refuted.
    pub has_skipped: bool,
    /// The terms of all the cores so far.
    summed: usize,
    /// Whether a core was too large to take.
    pub is_overgrown: bool,
    pub analyser: Analyser,
    conflict_driven: ConflictDriven,
}

impl Assumptions {
    pub(super) fn new(mut objective: Objective, conflict_driven: ConflictDriven) -> Self {
        objective.sort();
        Self {
            stratum: objective.terms.first().map_or(0, |heaviest| heaviest.weight) / 2 + 1,
            objective,
            next_term: 0,
            decisions: Vec::new(),
            has_skipped: false,
            summed: 0,
            is_overgrown: false,
            analyser: Analyser::default(),
            conflict_driven,
        }
    }

    pub(super) fn start_pass(&mut self) {
        self.decisions.clear();
        (self.next_term, self.has_skipped) = (0, false);
    }

    /// Goes on to the next lighter terms.
    pub(super) fn lower_stratum(&mut self) {
        let weights = self.objective.terms.iter().map(|term| term.weight);
        self.stratum = weights.filter(|&weight| weight < self.stratum).max().unwrap_or(0) / 2 + 1;
    }

    /// The next term's assumption. A pass goes on after a core, since going back would undo most of it.
    fn next_assumption(&mut self, engine: &mut Engine) -> Result<Option<Atom>, Limit> {
        while let Some(term) =
            self.objective.terms.get(self.next_term).filter(|_| !self.is_overgrown)
        {
            let assumption = self.objective.assumption(&engine.state, self.next_term);
            match engine.state.truth(assumption) {
                None if term.weight >= self.stratum => return Ok(Some(assumption)),
                Some(false) if term.weight >= self.stratum => {
                    let levels = self.analyser.decisions_behind(engine, !assumption)?;
                    self.take_core(&engine.state, &levels, Some(self.next_term));
                }
                _ => {}
            }
            self.next_term += 1;
        }
        Ok(None)
    }

    /// Takes the core of the assumptions at `levels` and of a `refuted` term, unless an earlier core
    /// of this pass has used up one of them.
    fn take_core(&mut self, state: &State, levels: &[u32], refuted: Option<usize>) {
        let assumed = levels.iter().map(|&level| self.decisions[level as usize - ROOT_LEVEL - 1]);
        let places: Vec<usize> = assumed.chain(refuted).collect();
        let terms = places.iter().map(|&place| self.objective.terms[place]);
        self.has_skipped = true;
        self.is_overgrown |= self.summed + places.len() > MAX_CORE_TERMS
            || terms.clone().any(|term| -state.given_lower(-term.side.var().side()) > MAX_WIDTH);
        if !self.is_overgrown && terms.clone().all(|term| term.weight >= self.stratum) {
            self.objective.add_core(state, &places, 1);
            self.summed += places.len();
        }
    }
}

impl Strategy for Assumptions {
    /// A pass that has skipped a term ends at a leaf that is no solution.
    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        let decision = match self.next_assumption(engine).map_err(Limit::error)? {
            None if !self.has_skipped => self.conflict_driven.decide(engine, workspace, cursor)?,
            assumption => assumption,
        };
        self.decisions.extend(decision.map(|_| self.next_term));
        Ok(decision)
    }

    /// A conflict among the assumptions alone is a core.
    fn intercept(&mut self, engine: &mut Engine) -> Result<Option<usize>, Limit> {
        if self.decisions.last().is_none_or(|&term| term >= self.objective.terms.len()) {
            return Ok(None);
        }
        let levels = self.analyser.decisions_behind_conflict(engine)?;
        let Some(&latest) = levels.first() else { return Ok(None) };
        self.take_core(&engine.state, &levels, None);
        self.backtrack(latest as usize - 1);
        self.next_term += 1;
        Ok(Some(self.decisions.len()))
    }

    fn note_conflict(&mut self, analysis: &Analysis, phases: &mut Phases) {
        self.conflict_driven.note_conflict(analysis, phases);
    }

    fn backtrack(&mut self, level: usize) {
        self.next_term = self.decisions.get(level - ROOT_LEVEL).copied().unwrap_or(self.next_term);
        self.decisions.truncate(level - ROOT_LEVEL);
        self.conflict_driven.vsids.backtrack(level);
    }
}
