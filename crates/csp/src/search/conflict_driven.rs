//! What a search does differently while it learns (Ohrimenko, Stuckey and Codish, 2009).
//!
//! Every step of the path then has a level of its own. The search jumps back no further than its
//! last closed step, which stands for solutions that were listed or for work that was given away.
//! So listing solutions needs no clause for each (Gebser et al., 2007).

use super::activity::Activity;
use super::attempts::{Attempts, Style};
use super::interludes::Interludes;
use super::learning::Evidence;
use super::phases::Phases;
use super::relaxation::Turns;
use super::worker::{ROOT_LEVEL, Resume, Worker};
use crate::Limit;
use crate::learn::{Analyser, Lesson, Memory};
use crate::propagate::{Engine, Halt};
use crate::store::{Atom, Reason, State, View};

/// Lessons of at most so many atoms are worth another thread's while.
const MAX_SHARED: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Learner {
    analyser: Analyser,
    memory: Memory,
    activity: Activity,
    phases: Phases,
    /// How many steps lead up to the last closed one.
    pub floor: usize,
    attempts: Attempts,
    /// Clauses to add at the root: units that were learned above it, and other threads' lessons.
    pub inbox: Vec<Vec<Atom>>,
    /// Short lessons for other threads, if any listen.
    pub outbox: Option<Vec<Vec<Atom>>>,
    pub evidence: Evidence,
    pub turns: Turns,
}

impl Learner {
    pub(super) fn new(engine: &Engine, style: Style, failures: u64, shares: bool) -> Self {
        Self {
            analyser: Analyser::default(),
            memory: Memory::default(),
            activity: Activity::new(),
            phases: Phases::new(&engine.state),
            floor: 0,
            attempts: Attempts::new(style, failures),
            inbox: Vec::new(),
            outbox: shares.then(Vec::new),
            evidence: Evidence::default(),
            turns: Turns::default(),
        }
    }

    pub(super) fn backtrack(&mut self, engine: &mut Engine, level: usize) {
        self.activity.backtrack(level);
        engine.backtrack(level);
    }

    /// The chores that need the root.
    pub(super) fn tidy(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        if self.memory.is_full(engine) {
            self.memory.reduce(engine);
            self.activity.prune(&engine.state);
        }
        self.memory.unshelve(engine).map_err(|_| Halt::Conflict)?;
        let mut inbox = self.inbox.drain(..);
        inbox
            .try_for_each(|clause| engine.clauses.restore(&mut engine.state, &clause, 2, None))
            .map_err(|_| Halt::Conflict)
    }

    pub(super) fn note_solution(&mut self, engine: &Engine, style: Style) {
        if style.is_guided {
            self.phases.note_solution(&engine.state);
        }
    }

    /// Takes the learned clauses out of the engine, until the next [`Self::tidy`].
    pub(super) fn shelve(&mut self, engine: &mut Engine) {
        self.memory.shelve_all(engine);
        self.turns.stop(engine);
    }

    /// The first decision of an attempt that probes the objective.
    pub(super) fn probe(&self, state: &State, objective: View) -> Option<Atom> {
        (state.level() == ROOT_LEVEL + self.floor).then(|| self.attempts.probe(state, objective))?
    }

    pub(super) fn choose(
        &mut self,
        engine: &Engine,
        style: Style,
        objective: Option<View>,
    ) -> Option<Atom> {
        if self.attempts.follows_hint(style) {
            return None;
        }
        let dives = self.turns.dives();
        let relaxation = self.turns.current(engine);
        let rounded = || relaxation.as_ref()?.round(&engine.state, objective);
        dives.then(rounded).flatten().or_else(|| {
            let Some(active) = self.activity.choose(&engine.state) else { return rounded() };
            let relaxed = relaxation.as_ref().and_then(|relaxation| relaxation.orient(active));
            Some(relaxed.unwrap_or_else(|| self.phases.orient(&engine.state, active)))
        })
    }

    /// Adjusts a decision that the conflicts had no opinion on.
    pub(super) fn steer(&mut self, engine: &Engine, style: Style, decision: Atom) -> Atom {
        if self.attempts.follows_hint(style) {
            decision
        } else {
            let relaxed = self
                .turns
                .current(engine)
                .and_then(|relaxation| relaxation.steer(&engine.state, decision.var()));
            relaxed.unwrap_or_else(|| self.phases.steer(&engine.state, decision))
        }
    }
}

impl Worker {
    /// Learns from the engine's conflict, and jumps back to where the lesson prunes.
    pub(super) fn backjump(&mut self, engine: &mut Engine) -> Result<Resume, Limit> {
        let Some(learner) = &mut self.learner else { return Ok(Resume::AfterFailure) };
        loop {
            learner.analyser.analyse(engine)?;
            let Lesson { atoms, glue } = &learner.analyser.lesson;
            if let Some(audit) = &self.audit {
                audit
                    .lock()
                    .expect("no panic under this lock")
                    .push(atoms.iter().map(|found| found.0).collect());
            }
            let depth_of =
                |place: usize| atoms.get(place).map_or(0, |found| found.1 as usize - ROOT_LEVEL);
            let (depth, target) = (depth_of(0), depth_of(1).max(learner.floor));
            learner.turns.note_conflict();
            learner.evidence.depths += self.path.steps.len() as u64;
            learner.evidence.glues += u64::from(*glue);
            if depth <= learner.floor {
                self.path.steps.truncate(depth);
                return Ok(Resume::AfterFailure);
            }
            // Later attempts on the hint would only blur what the free ones have found.
            let is_hinted = learner.attempts.follows_hint(self.style);
            if self.style.is_free && (!is_hinted || learner.attempts.is_first()) {
                learner.activity.bump(&learner.analyser.involved);
                if learner.attempts.wanders() {
                    learner.phases.keep_last(&engine.state, ROOT_LEVEL + target);
                } else {
                    learner.phases.keep_longest(&engine.state);
                }
            }
            let clause = || atoms.iter().map(|found| !found.0).collect();
            if let Some(outbox) = learner.outbox.as_mut().filter(|_| atoms.len() <= MAX_SHARED) {
                outbox.push(clause());
            }
            if atoms.len() == 1 && target > 0 {
                learner.inbox.push(clause());
            }
            self.cursor = self.path.steps[target].cursor;
            self.path.steps.truncate(target);
            learner.activity.backtrack(ROOT_LEVEL + target);
            engine.backtrack(ROOT_LEVEL + target);
            self.statistics.learned_clauses += 1;
            if engine.clauses.learn(&mut engine.state, atoms, *glue).is_ok() {
                return Ok(Resume::Propagate);
            }
            if target == 0 {
                return Ok(Resume::AfterFailure);
            }
        }
    }

    /// At a fixpoint of a learning search: whether to go back to the root first.
    pub(super) fn is_due_at_root(&mut self, engine: &Engine) -> bool {
        let Some(learner) = &mut self.learner else { return false };
        if learner.attempts.advance(self.style, self.statistics.failures) {
            self.statistics.restarts += 1;
            self.path.steps.truncate(learner.floor);
            let is_free = !learner.attempts.follows_hint(self.style)
                && self.listed == 0
                && !engine.state.has_default_reasons();
            learner.turns.begin_attempt(engine, self.objective, is_free);
            return true;
        }
        learner.memory.is_full(engine) || self.path.is_overgrown()
    }

    /// Begins or ends learning. The search must then enter its path again.
    pub(super) fn set_learning(&mut self, engine: &mut Engine, is_wanted: bool) {
        engine.backtrack(ROOT_LEVEL);
        engine.clauses.forget();
        self.learner = is_wanted.then(|| {
            Box::new(Learner::new(engine, self.style, self.statistics.failures, self.shares))
        });
    }

    /// Lets the referee switch learning on or off, and returns whether to enter the path again.
    pub(super) fn review(&mut self, engine: &mut Engine) -> bool {
        if self.interludes.is_some() {
            self.referee.review_at = self.statistics.failures + 1;
            return self.take_turns(engine);
        }
        let was_learning = self.learner.is_some();
        let gathered =
            self.learner.as_ref().map_or_else(Evidence::default, |learner| learner.evidence);
        let evidence = Evidence {
            work: engine.budget.spent(),
            failures: self.statistics.failures,
            solutions: self.listed,
            reuses: engine.clauses.reuses(),
            ..gathered
        };
        let learns = self.referee.review(was_learning, evidence);
        if learns != was_learning {
            self.set_learning(engine, learns);
            let takes_turns =
                learns && self.referee.is_convinced && self.style.has_hint && !self.shares;
            if takes_turns {
                (self.interludes, self.referee.review_at) =
                    (Some(Box::new(Interludes::new(engine))), 0);
            }
        }
        // Closed steps would stop the jumps, and are only needed to list each solution once.
        let has_needless_floor =
            self.path.floor() > self.prefix && self.listed == 0 && !self.has_donated;
        let starts_over =
            learns && has_needless_floor && (was_learning || self.statistics.failures < 1000);
        if starts_over {
            self.path.steps.truncate(self.prefix);
        }
        starts_over || learns != was_learning
    }
}

/// Makes `atom` true as a decision or its like.
#[inline]
pub(super) fn assume(engine: &mut Engine, atom: Atom) -> Result<(), Halt> {
    engine.state.assert(atom, Reason::Decision).map_err(|_| Halt::Conflict)
}
