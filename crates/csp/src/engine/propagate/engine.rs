//! The fixpoint loop.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::creep::{Creep, Rise};
use super::explanations::ExplanationCache;
use super::literals::Literal;
use super::masks::Masks;
use super::network::Network;
use super::queue::{Members, Queue};
use super::{Budget, Clauses, Inequalities, Progress, Propagator};
use crate::engine::store::{Atom, Reason, State, Stop, Var, View, Why};
use crate::model::{Error, Limit};
use crate::parameters::search::NODE_COST;

/// The entries that the log may have, besides a few for each variable.
const MAX_LOGGED: usize = 1 << 22;

/// The least cost at which an explanation is worth caching.
const COSTLY: u32 = 64;

/// Why propagation ended before a fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Conflict,
    /// The log of a learning search has outgrown its limit.
    LogFull,
    /// A limit or a broken hook stopped propagation; see [`Engine::take_interruption`].
    Interrupted,
}

/// What found the last conflict.
#[derive(Clone, Copy, Debug)]
enum Culprit {
    Masks(Var),
    Clause(Literal, Reason),
    Propagator(u32),
    Nobody,
}

/// A compiled model: its domains, and all that prunes them.
#[derive(Clone)]
pub(crate) struct Engine {
    pub state: State,
    pub clauses: Clauses,
    pub budget: Budget,
    /// How many times a propagator has run.
    pub propagations: u64,
    network: Arc<Network>,
    propagators: Vec<Box<dyn Propagator>>,
    queue: Queue,
    /// For each level, how many literals were true and propagators retired when it was opened.
    marks: Vec<(u32, u32)>,
    explanations: ExplanationCache,
    culprit: Culprit,
    interruption: Option<Error>,
    creep: Creep,
    /// The lowest level at which propagation was left unfinished, or else `usize::MAX`.
    unsettled: usize,
}

impl Engine {
    /// Changes that `state` has not announced yet reach the propagators and clauses like any others.
    pub(crate) fn new(
        state: State,
        propagators: Vec<Box<dyn Propagator>>,
        masks: Masks,
        mut clauses: Clauses,
    ) -> Self {
        clauses.seal();
        let (network, queue) = Network::new(&state, &propagators, Arc::new(masks));
        Self {
            state,
            clauses,
            budget: Budget::default(),
            propagations: 0,
            network: Arc::new(network),
            propagators,
            queue,
            marks: Vec::new(),
            explanations: ExplanationCache::default(),
            culprit: Culprit::Nobody,
            interruption: None,
            creep: Creep::default(),
            unsettled: usize::MAX,
        }
    }

    /// Adds propagators, and the variables and clauses that are new, for good: the open levels can no
    /// longer be undone. There must be no learned clause.
    pub(crate) fn extend(&mut self, propagators: Vec<Box<dyn Propagator>>) {
        self.clauses.seal();
        self.propagators.extend(propagators);
        let masks = Arc::clone(&self.network.masks);
        let (network, mut queue) = Network::new(&self.state, &self.propagators, masks);
        queue.resume(&self.queue);
        (self.network, self.queue) = (Arc::new(network), queue);
        // No propagator watches a variable that was fixed in the meantime.
        self.wake_all();
        self.state.set_logging(true);
        self.budget.spend(self.size() as u32);
    }

    /// A copy at level 0, which has learned nothing and done no work.
    pub(crate) fn blank_copy(&self) -> Self {
        let mut copy = self.clone();
        copy.reset(self.budget.stop.clone());
        copy
    }

    /// Goes back to level 0, forgets what it has learned and its work, and takes a new `stop`.
    pub(crate) fn reset(&mut self, stop: Stop) {
        self.backtrack(0);
        self.state.set_logging(false);
        self.clauses.forget();
        (self.propagations, self.budget) = (0, Budget::default());
        self.stop_at(stop);
    }

    /// The variables of the propagator with this number.
    pub(crate) fn scope(&self, propagator: usize) -> &[Var] {
        &self.network.scopes[propagator]
    }

    /// Whether creeping bounds have been damped or left unfinished, so that this may be no fixpoint.
    pub(crate) fn is_unsettled(&self) -> bool {
        self.unsettled != usize::MAX || !self.state.damped.is_clear()
    }

    /// Has propagation end at `stop` from now on.
    pub(crate) fn stop_at(&mut self, stop: Stop) {
        self.state.watchdog.stop = stop.clone();
        self.budget.stop = stop;
    }

    /// The approximate work of a pass over the whole model.
    pub(crate) fn size(&self) -> usize {
        8 * (self.state.var_count() + self.network.scopes.total())
    }

    /// Whether the propagators know wide domains by their bounds alone.
    pub(crate) fn is_arithmetic(&self) -> bool {
        let mut wide = self.state.vars().filter(|&var| !self.state.slot(var).is_word());
        !wide.any(|var| self.network.watches.sees_values(var))
    }

    /// Has every propagator run in the next propagation.
    pub(crate) fn wake_all(&mut self) {
        self.queue.fill();
        self.propagators.iter_mut().for_each(|propagator| propagator.notice_all());
    }

    /// Opens a level. Propagation must have ended.
    #[inline]
    pub(crate) fn push_level(&mut self) {
        self.state.push_level();
        self.marks
            .push((self.clauses.literals.true_count() as u32, self.queue.retired_count() as u32));
    }

    /// Opens a level, and propagates `atom` there as a decision. It must be neither true nor false.
    pub(crate) fn try_out(&mut self, atom: Atom) -> Result<(), Halt> {
        self.push_level();
        self.budget.spend(NODE_COST);
        self.state.assert(atom, Reason::Decision).map_err(|_| Halt::Conflict)?;
        self.propagate()
    }

    /// Undoes every level above `level`.
    #[inline]
    pub(crate) fn backtrack(&mut self, level: usize) {
        if let Some(&(literals, retired)) = self.marks.get(level) {
            self.marks.truncate(level);
            self.state.backtrack(level);
            self.clauses.literals.backtrack(level, literals as usize);
            self.explanations.truncate(self.state.entries().len());
            self.queue.clear();
            self.queue.revive(retired as usize);
            if self.unsettled != usize::MAX {
                self.resume_unsettled(level);
            }
        }
    }

    /// Has propagation go on where it was left unfinished, unless that level has been undone.
    #[cold]
    fn resume_unsettled(&mut self, level: usize) {
        if self.unsettled <= level {
            self.wake_all();
        } else {
            self.unsettled = usize::MAX;
        }
    }

    /// Prunes until nothing more follows, or until bounds creep in a way that neither shortcuts nor damping end. Some
    /// variable is then open, so the search splits its domain, and propagation goes on below that.
    #[inline]
    pub(crate) fn propagate(&mut self) -> Result<(), Halt> {
        let mut looks = 0;
        loop {
            if let Err(var) = self.network.masks.propagate(&mut self.state) {
                self.culprit = Culprit::Masks(var);
                return Err(Halt::Conflict);
            }
            if !self.network.has_listeners && self.clauses.literals.len() == 0 {
                self.state.skip_changes();
            } else if self.state.has_changes() {
                self.announce(None);
            }
            if self.clauses.literals.has_news() {
                if let Err((literal, reason)) =
                    self.clauses.propagate(&mut self.state, &mut self.budget)
                {
                    self.culprit = Culprit::Clause(literal, reason);
                    return Err(Halt::Conflict);
                }
                continue;
            }
            if self.budget.is_due() {
                looks += 1;
                if self.look_up(looks)?.is_break() {
                    return Ok(());
                }
                continue;
            }
            match self.queue.front() {
                Some(member) => self.run(member)?,
                None => return Ok(()),
            }
        }
    }

    /// Tells the propagators and the literals of the changes since the last call. The propagator
    /// `author` knows of them already.
    #[inline]
    fn announce(&mut self, author: Option<u32>) {
        let watches = &self.network.watches;
        let changes = self.state.announce(|before, now, cells| {
            watches.wake(before, now, cells, &mut self.queue);
            watches.tell(before, now, |member, side| {
                if author != Some(member.propagator()) {
                    self.propagators[member.propagator() as usize].notice(side);
                    self.queue.push(member);
                }
            });
            self.clauses.literals.follow(before, now);
        });
        self.budget.spend(4 * changes);
        while let Some((var, value)) = self.state.next_hole() {
            self.clauses.literals.follow_hole(var, value);
        }
    }

    #[inline]
    fn run(&mut self, member: Members) -> Result<(), Halt> {
        let propagator = member.propagator();
        let traits = self.network.traits[propagator as usize];
        self.propagations += 1;
        self.state.set_author(propagator);
        let outcome = self.propagators[propagator as usize].propagate(&mut self.state);
        self.budget.spend_much(u64::from(traits.cost) + std::mem::take(&mut self.state.extra_work));
        match outcome {
            Ok(Progress::Entailed) => self.queue.retire(member),
            Ok(Progress::Stable) if !traits.repeats_a_variable => {
                // While the propagator counts as waiting, its own changes do not wake it.
                if self.state.has_changes() {
                    self.announce(Some(propagator));
                }
                self.queue.release(member);
            }
            Ok(_) => self.queue.release(member),
            Err(_) => {
                self.queue.release(member);
                self.culprit = Culprit::Propagator(propagator);
                let limit = self.state.watchdog.reached.take().map(Limit::error);
                let fault = limit.or_else(|| self.propagators[propagator as usize].take_fault());
                return Err(fault.map_or(Halt::Conflict, |fault| self.interrupt(fault)));
            }
        }
        Ok(())
    }

    /// Compacts the trails, checks the limits and watches for creeping bounds. This is look number
    /// `looks` within one propagation.
    #[cold]
    fn look_up(&mut self, looks: u64) -> Result<ControlFlow<()>, Halt> {
        self.state.compact_trails();
        if self.state.entries().len() > MAX_LOGGED + 4 * self.state.var_count() {
            return Err(Halt::LogFull);
        }
        self.budget.check().map_err(|limit| self.interrupt(limit.error()))?;
        // A stretch is longer than a pass over the model, so watching costs little.
        let stretch = 1 + self.size() as u64 / Budget::WORK_BETWEEN_CHECKS;
        if looks == 2 * stretch {
            self.creep.begin(&self.state);
        } else if looks > stretch
            && looks.is_multiple_of(stretch)
            && let Some(rises) = self.creep.look(&self.state)
        {
            if !self.take_shortcuts(&rises)? && !self.damp(&rises) {
                self.unsettled = self.unsettled.min(self.state.level());
                return Ok(ControlFlow::Break(()));
            }
            self.creep.begin(&self.state);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Has the rising sides ignore small gains, and returns whether any did not yet.
    fn damp(&mut self, rises: &[Rise]) -> bool {
        let (before, damped) = (self.state.damped.count_ones(..), &mut self.state.damped);
        damped.extend(rises.iter().map(|rise| rise.0.index()));
        damped.count_ones(..) > before
    }

    /// Reasons on the linear constraints of the rising sides, and returns whether that has helped.
    fn take_shortcuts(&mut self, rises: &[Rise]) -> Result<bool, Halt> {
        // No propagator has a scope that could stand for these reasons.
        if self.state.has_default_reasons() {
            return Ok(false);
        }
        let mut rows = Inequalities::new(&self.state, rises);
        for (propagator, scope) in self.propagators.iter().zip(self.network.scopes.iter()) {
            if scope.iter().any(|&var| rows.concern(var)) {
                propagator.linearise(&mut rows);
            }
        }
        let shortcuts = rows.eliminate(rises);
        self.budget.spend_much(shortcuts.work);
        if !shortcuts.help(&self.state, rises) {
            return Ok(false);
        }
        self.culprit = Culprit::Nobody;
        shortcuts.prune(&mut self.state).map(|()| true).map_err(|_| Halt::Conflict)
    }

    pub(crate) fn interrupt(&mut self, cause: Error) -> Halt {
        self.interruption = Some(cause);
        Halt::Interrupted
    }

    pub(crate) fn take_interruption(&mut self) -> Error {
        self.interruption.take().expect("an interruption has a cause")
    }

    /// Notes a conflict that no constraint has found.
    pub(crate) fn blame_nobody(&mut self) {
        self.culprit = Culprit::Nobody;
    }

    /// Visits the variables of the constraint that found the last conflict.
    pub(crate) fn blame(&self, mut visit: impl FnMut(Var)) {
        match self.culprit {
            Culprit::Nobody => {}
            Culprit::Masks(var) => {
                self.network
                    .masks
                    .victim(&self.state, var)
                    .into_iter()
                    .chain([var])
                    .for_each(visit);
            }
            Culprit::Propagator(propagator) => {
                let culprits = self.propagators[propagator as usize].culprits();
                let scope = &self.network.scopes[propagator as usize];
                culprits.as_ref().map_or(scope, |few| few).iter().copied().for_each(visit);
            }
            Culprit::Clause(literal, reason) => {
                visit(self.clauses.literals.atom(literal).var());
                self.clauses.antecedents(reason).for_each(|atom| visit(atom.var()));
            }
        }
    }

    /// For each variable, the number of propagators and fused neighbours that it has.
    pub(crate) fn degrees(&self) -> Vec<u32> {
        let fused = |var| self.network.masks.neighbours(Var(var)).len() as u32;
        let mut degrees: Vec<u32> = (0..self.state.var_count() as u32).map(fused).collect();
        self.network.scopes.iter().flatten().for_each(|var| degrees[var.index()] += 1);
        degrees
    }

    /// Adds to `cited` atoms that were true before `position` in the log, and that imply `atom`.
    pub(crate) fn explain(
        &mut self,
        atom: Atom,
        reason: Reason,
        position: u32,
        cited: &mut Vec<Atom>,
    ) {
        if let Reason::Clause(_) | Reason::Binary(_) | Reason::Name(_) = reason {
            return cited.extend(self.clauses.antecedents(reason));
        }
        let (mut is_costly, start) = (false, cited.len());
        if let Reason::Deferred { propagator, .. } | Reason::Scope { propagator } = reason {
            if let Some(known) = self.explanations.get(position, atom) {
                return cited.extend(known);
            }
            let usual = 4 * u32::from(self.network.traits[propagator as usize].cost);
            let cost = self.propagators[propagator as usize].reason_cost().unwrap_or(usual);
            self.budget.spend(cost);
            // A conflict has no entry of its own.
            is_costly = cost >= COSTLY && (position as usize) < self.state.entries().len();
        }
        let mut why = Why::at(&self.state, position, cited);
        match reason {
            Reason::Deferred { propagator, hint } => {
                self.propagators[propagator as usize].explain(hint as usize, atom, &mut why);
            }
            Reason::Scope { propagator } => {
                let scope = &self.network.scopes[propagator as usize];
                scope.iter().for_each(|&var| why.cite_domain(View::from(var)));
            }
            _ => why.cite_stored(atom, reason),
        }
        if is_costly {
            self.explanations.keep(position, atom, &cited[start..]);
        }
    }
}
