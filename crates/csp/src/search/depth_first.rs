//! Plain depth-first search, without recursion.
//!
//! A decision opens a level. Its opposite is the last thing to try there, so it needs none.

use super::chooser::Cursor;
use super::observer::Spy;
use super::path::Step;
use super::worker::{ROOT_LEVEL, Report, Resume, Worker};
use crate::propagate::{Engine, Halt};
use crate::store::{Atom, Outcome, Reason, State, Test};

/// The work of a node besides its propagation, in the units of the engine's budget.
const NODE_COST: u32 = 16;

impl Worker {
    /// Searches on until there is something to report, at the latest when `last_node` is visited.
    pub(super) fn advance(
        &mut self,
        engine: &mut Engine,
        last_node: u64,
        mut spy: Option<&mut Spy>,
    ) -> Report {
        let mut next = self.resume;
        loop {
            let entered = match next {
                Resume::Propagate => Ok(()),
                Resume::Enter => self.enter(engine, spy.as_deref_mut()),
                Resume::AfterSolution | Resume::AfterFailure => {
                    match self.backtrack(engine, next == Resume::AfterSolution, spy.as_deref_mut())
                    {
                        Some(entered) => entered,
                        None => {
                            self.resume = Resume::AfterFailure;
                            self.path.steps.clear();
                            return Report::Exhausted;
                        }
                    }
                }
            };
            if entered.is_ok() && self.statistics.nodes >= last_node {
                self.resume = Resume::Propagate;
                return Report::Paused;
            }
            self.statistics.nodes += 1;
            engine.budget.spend(NODE_COST);
            let outcome = if entered.is_ok() { engine.propagate() } else { Err(Halt::Conflict) };
            if let Some(spy) = &mut spy {
                spy.propagated(&engine.state, outcome == Err(Halt::Conflict));
            }
            next = match outcome {
                Ok(()) => match self.choose(engine) {
                    Ok(Some(atom)) => self.decide(engine, atom, spy.as_deref_mut()),
                    Ok(None) => return self.accept(engine),
                    Err(fault) => return Report::Interrupted(fault),
                },
                Err(Halt::Conflict) => self.fail(engine, entered.is_ok()),
                Err(Halt::Interrupted) => return Report::Interrupted(engine.take_interruption()),
            };
        }
    }

    /// Goes from the root to the worker's subtree.
    pub(super) fn enter(&mut self, engine: &mut Engine, spy: Option<&mut Spy>) -> Outcome {
        engine.backtrack(ROOT_LEVEL);
        engine.push_level();
        self.path.steps.truncate(self.prefix);
        self.cursor = Cursor::default();
        if let Some(spy) = spy {
            spy.entered();
        }
        let mut atoms = self.path.steps.iter().map(|step| step.atom).chain([self.improvement]);
        atoms.try_for_each(|atom| engine.state.assert(atom, Reason::Decision))
    }

    #[inline]
    fn decide(&mut self, engine: &mut Engine, atom: Atom, spy: Option<&mut Spy>) -> Resume {
        let level = engine.state.level() as u32;
        self.path.steps.push(Step { atom, is_open: true, level, cursor: self.cursor });
        if self.path.steps.len() > self.compact_at {
            self.path.compact(self.prefix);
            self.compact_at = 2 * self.path.steps.len() + 1024;
        }
        self.statistics.peak_depth =
            self.statistics.peak_depth.max(u64::from(level) - ROOT_LEVEL as u64);
        if let Some(spy) = spy {
            spy.decided(&engine.state, atom, true);
        }
        engine.push_level();
        let decided = engine.state.assert(atom, Reason::Decision);
        debug_assert!(decided.is_ok(), "a decision is neither true nor false");
        Resume::Propagate
    }

    #[inline]
    fn fail(&mut self, engine: &Engine, has_culprit: bool) -> Resume {
        self.statistics.failures += 1;
        if has_culprit {
            self.chooser.note_conflict(engine);
        }
        if self.statistics.failures < self.restart_at || engine.state.level() == ROOT_LEVEL + 1 {
            return Resume::AfterFailure;
        }
        self.statistics.restarts += 1;
        self.schedule_restart();
        Resume::Enter
    }

    /// Takes the opposite of the last open decision, if there is one.
    #[inline]
    fn backtrack(
        &mut self,
        engine: &mut Engine,
        after_solution: bool,
        spy: Option<&mut Spy>,
    ) -> Option<Outcome> {
        let step = self
            .path
            .last_open(|step| !after_solution || self.chooser.distinguishes(step.cursor))?;
        engine.backtrack(step.level as usize);
        if let Some(spy) = spy {
            spy.decided(&engine.state, !step.atom, false);
        }
        step.atom = opposite(&engine.state, step.atom);
        step.is_open = false;
        self.cursor = step.cursor;
        let state = &mut engine.state;
        Some(state.assert(step.atom, Reason::Decision).and_then(|()| {
            if self.objective.is_some() {
                state.assert(self.improvement, Reason::Decision)
            } else {
                Ok(())
            }
        }))
    }
}

/// The negation of a decision. At the end of a wide domain it is a bound, which a path can compact.
#[inline]
fn opposite(state: &State, decision: Atom) -> Atom {
    let slot = state.slot(decision.var());
    match decision.value {
        _ if slot.is_word() || decision.test() != Test::Is => !decision,
        value if value == slot.min() => decision.side().at_least(value + 1),
        value if value == slot.max() => (-decision.side()).at_least(1 - value),
        _ => !decision,
    }
}
