//! Depth-first search without recursion, with or without learning.
//!
//! A decision opens a level. Its opposite is the last thing to try there, so in plain search it
//! needs none. While the search learns (Ohrimenko, Stuckey and Codish, 2009), every step of the path
//! has a level of its own, and no backjump passes a closed step, which stands for solutions that were
//! listed or for work that was given away. So listing needs no clause for each solution (Gebser et
//! al., 2007), and learning can be switched on and off by entering the same path again.

use super::path::{Path, Step};
use super::{Analysis, Cursor, ObserverAdapter, ROOT_LEVEL, Strategy, Workspace, assume};
use crate::engine::learn::Analyser;
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, State, Test};
use crate::model::{Error, Limit};
use crate::parameters::search::NODE_COST;

/// Why a tree search hands control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Report {
    /// The strategy has nothing left to decide, which usually means a solution.
    Leaf,
    /// The subtree has no further leaf.
    Exhausted,
    /// The search has reached its [`Pause`].
    Paused,
    /// The search has used up its allowance, or its nogoods must be reduced at the root. It enters
    /// its path again unless it is told to restart.
    RestartDue,
    /// The log of reasons has outgrown its limit, so the search cannot go on learning.
    LogFull,
}

/// The totals of an engine and its workspace at which a search pauses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pause {
    pub nodes: u64,
    pub failures: u64,
    pub work: u64,
}

impl Pause {
    pub(crate) const NEVER: Self = Self { nodes: u64::MAX, failures: u64::MAX, work: u64::MAX };
}

/// What a search does first when it goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Resume {
    Enter,
    Propagate,
    AfterLeaf,
    AfterFailure,
}

pub(crate) struct TreeSearch {
    /// What the objective must satisfy to improve on the best solution.
    pub improvement: Atom,
    /// The failures that are left until a restart is due.
    pub allowance: u64,
    path: Path,
    /// How many steps of the path lead to the search's subtree.
    prefix: usize,
    /// How many steps lead up to the last closed one, while the search learns.
    closed: usize,
    cursor: Cursor,
    resume: Resume,
    is_learning: bool,
    /// Whether the root has failed, and so every subtree.
    is_refuted: bool,
    explored: f64,
}

/// # Steering
impl TreeSearch {
    pub(crate) fn new(is_learning: bool, allowance: u64) -> Self {
        Self {
            improvement: Atom::TRUE,
            allowance,
            path: Path::default(),
            prefix: 0,
            closed: 0,
            cursor: Cursor::default(),
            resume: Resume::Enter,
            is_learning,
            is_refuted: false,
            explored: 0.0,
        }
    }

    pub(crate) fn is_learning(&self) -> bool {
        self.is_learning
    }

    pub(crate) fn set_learning(&mut self, is_learning: bool) {
        (self.is_learning, self.resume) = (is_learning, Resume::Enter);
    }

    /// The share of the subtree that was finished when the path was last entered, if all values of a
    /// variable have equal subtrees.
    pub(crate) fn explored(&self) -> f64 {
        self.explored
    }

    /// Takes on the subtree in which `atoms` hold.
    pub(crate) fn assign(&mut self, atoms: &[Atom]) {
        self.path.reset(atoms);
        (self.prefix, self.resume) = (atoms.len(), Resume::Enter);
    }

    /// Gives away a part of the subtree, if it has one to spare.
    pub(crate) fn donate(&mut self) -> Option<Vec<Atom>> {
        let subtree = self.path.split_off()?;
        self.closed = self.path.closed();
        Some(subtree)
    }

    /// Has the search enter its path again, as it must after another has used the engine.
    pub(crate) fn reenter(&mut self) {
        self.resume = Resume::Enter;
    }

    /// Drops the open decisions after the last closed step, which repeats no solution.
    pub(crate) fn restart(&mut self) {
        self.path.steps.truncate(self.path.closed());
        self.reenter();
    }

    /// Begins the whole subtree again.
    pub(crate) fn start_over(&mut self) {
        self.path.steps.truncate(self.prefix);
        self.reenter();
    }

    /// Whether the search is about to make its first decision since a restart.
    pub(crate) fn is_at_start(&self) -> bool {
        self.resume == Resume::Enter && self.path.steps.is_empty()
    }

    /// Whether the search has refuted the root, and not only its own subtree.
    pub(crate) fn is_refuted(&self) -> bool {
        self.is_refuted
    }

    /// Whether a part of the subtree is finished or given away.
    pub(crate) fn has_closed_steps(&self) -> bool {
        self.path.closed() > self.prefix
    }
}

/// # Searching
impl TreeSearch {
    /// Searches on until there is something to report.
    pub(crate) fn advance<S: Strategy>(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        strategy: &mut S,
        mut pause: Pause,
        mut observer: Option<&mut ObserverAdapter>,
    ) -> Result<Report, Error> {
        let mut next = self.resume;
        loop {
            let entered = match next {
                Resume::Propagate => Ok(()),
                Resume::Enter => self.enter(engine, workspace, strategy, observer.as_deref_mut()),
                Resume::AfterLeaf | Resume::AfterFailure => {
                    match self.backtrack(
                        engine,
                        strategy,
                        next == Resume::AfterLeaf,
                        observer.as_deref_mut(),
                    ) {
                        Some(entered) => entered,
                        None => return Ok(self.finish(engine)),
                    }
                }
            };
            let is_due =
                workspace.statistics.nodes >= pause.nodes || engine.budget.spent() >= pause.work;
            if is_due && entered.is_ok() {
                self.resume = Resume::Propagate;
                return Ok(if self.allowance == 0 { self.restart_due() } else { Report::Paused });
            }
            workspace.statistics.nodes += 1;
            engine.budget.spend(NODE_COST);
            let outcome =
                entered.and_then(|()| engine.propagate()).and_then(|()| strategy.prune(engine));
            if let Some(observer) = &mut observer {
                observer.propagated(&engine.state, outcome == Err(Halt::Conflict));
            }
            next = match outcome {
                Ok(())
                    if self.is_learning
                        && (workspace.nogoods.is_full(engine) || self.path.is_overgrown()) =>
                {
                    return Ok(self.restart_due());
                }
                Ok(()) => {
                    let step = (S::STEPS_OBJECTIVE && workspace.stepping.is_planned())
                        .then(|| workspace.stepping.take(&engine.state))
                        .flatten();
                    let decision = if step.is_some() {
                        step
                    } else {
                        strategy.decide(engine, workspace, &mut self.cursor)?
                    };
                    let Some(atom) = decision else {
                        self.resume = Resume::AfterLeaf;
                        return Ok(Report::Leaf);
                    };
                    self.decide(engine, workspace, atom, observer.as_deref_mut())
                }
                Err(Halt::Conflict) => {
                    workspace.statistics.failures += 1;
                    self.allowance = self.allowance.saturating_sub(1);
                    if self.allowance == 0 || workspace.statistics.failures >= pause.failures {
                        pause.nodes = 0;
                    }
                    // Only a conflict that propagation found has a culprit, and a reason to learn from.
                    match entered {
                        Ok(()) => self.fail(engine, workspace, strategy).map_err(Limit::error)?,
                        Err(_) => Resume::AfterFailure,
                    }
                }
                Err(Halt::LogFull) => {
                    self.reenter();
                    return Ok(Report::LogFull);
                }
                Err(Halt::Interrupted) => return Err(engine.take_interruption()),
            };
        }
    }

    fn restart_due(&mut self) -> Report {
        self.reenter();
        Report::RestartDue
    }

    fn finish(&mut self, engine: &Engine) -> Report {
        // A conflict at the root level is never undone, so no other subtree can be searched.
        self.is_refuted |= engine.state.level() == ROOT_LEVEL;
        self.resume = Resume::AfterFailure;
        self.path.steps.clear();
        Report::Exhausted
    }

    /// Goes from the root to the end of the path. After a conflict, the path ends where that was.
    fn enter(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        strategy: &mut impl Strategy,
        observer: Option<&mut ObserverAdapter>,
    ) -> Result<(), Halt> {
        self.cursor = Cursor::default();
        self.path.prepare_replay(self.prefix);
        if let Some(observer) = observer {
            observer.entered();
        }
        self.undo(engine, strategy, ROOT_LEVEL);
        let (mut entered, mut inside) = (0, 1.0);
        self.explored = 0.0;
        let outcome = self.prepare_root(engine, workspace).and_then(|()| {
            self.path.steps.iter_mut().try_for_each(|step| {
                if step.is_open || self.is_learning {
                    engine.propagate()?;
                    step.level = engine.state.level() as u32;
                    engine.push_level();
                }
                entered += 1;
                let size = |engine: &Engine| engine.state.slot(step.atom.var()).size() as f64;
                let before = size(engine);
                assume(engine, step.atom)?;
                if entered > self.prefix {
                    let left_out = inside * (1.0 - size(engine) / before);
                    inside -= left_out;
                    self.explored += if step.is_open { 0.0 } else { left_out };
                }
                Ok(())
            })
        });
        if outcome == Err(Halt::Conflict) {
            self.path.steps.truncate(entered);
        }
        self.closed = self.path.closed();
        outcome
    }

    fn prepare_root(&self, engine: &mut Engine, workspace: &mut Workspace) -> Result<(), Halt> {
        if self.is_refuted {
            return Err(Halt::Conflict);
        }
        if self.is_learning {
            workspace.nogoods.attach(engine).map_err(|_| Halt::Conflict)?;
        } else {
            workspace.nogoods.detach(engine);
        }
        assume(engine, self.improvement)?;
        engine.propagate()?;
        engine.state.set_logging(self.is_learning);
        // The closed steps of a plain search must not stay at the root.
        if !self.is_learning {
            engine.push_level();
        }
        Ok(())
    }

    #[inline]
    fn undo(&self, engine: &mut Engine, strategy: &mut impl Strategy, level: usize) {
        if self.is_learning {
            strategy.backtrack(level);
        }
        engine.backtrack(level);
    }

    #[inline(always)]
    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        atom: Atom,
        observer: Option<&mut ObserverAdapter>,
    ) -> Resume {
        let (level, cursor) = (engine.state.level() as u32, self.cursor);
        let distinguishes = workspace.chooser.distinguishes(cursor);
        self.path.steps.push(Step { atom, is_open: true, distinguishes, level, cursor });
        // While the search learns, each closed step has a level, so dropping one needs a visit to
        // the root.
        if self.path.is_overgrown() && (!self.is_learning || self.closed <= self.prefix) {
            self.path.compact(self.prefix);
        }
        let peak = &mut workspace.statistics.peak_depth;
        *peak = (*peak).max(u64::from(level) - ROOT_LEVEL as u64);
        if let Some(observer) = observer {
            observer.decided(&engine.state, atom, true);
        }
        engine.push_level();
        let decided = assume(engine, atom);
        debug_assert!(decided.is_ok(), "a decision is neither true nor false");
        Resume::Propagate
    }

    #[inline]
    fn fail(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        strategy: &mut impl Strategy,
    ) -> Result<Resume, Limit> {
        workspace.chooser.note_conflict(engine);
        if self.is_learning && engine.state.is_logging() {
            self.backjump(engine, workspace, strategy)
        } else {
            Ok(Resume::AfterFailure)
        }
    }

    /// Learns from the engine's conflict, and jumps back to where the nogood prunes.
    fn backjump(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        strategy: &mut impl Strategy,
    ) -> Result<Resume, Limit> {
        if let Some(depth) = strategy.intercept(engine)? {
            self.keep_steps(engine, strategy, depth);
            return Ok(Resume::Propagate);
        }
        loop {
            workspace.nogoods.analyse(engine, self.path.steps.len())?;
            let Analyser { nogood, involved, .. } = &workspace.nogoods.analyser;
            let depth_of = |place: usize| {
                nogood.atoms.get(place).map_or(0, |found| found.1 as usize - ROOT_LEVEL)
            };
            let (depth, target) = (depth_of(0), depth_of(1).max(self.closed));
            if depth <= self.closed {
                self.path.steps.truncate(depth);
                return Ok(Resume::AfterFailure);
            }
            let analysis = Analysis { state: &engine.state, involved, level: ROOT_LEVEL + target };
            strategy.note_conflict(&analysis, &mut workspace.phases);
            self.keep_steps(engine, strategy, target);
            workspace.statistics.learned_clauses += 1;
            if workspace.nogoods.learn(engine).is_ok() {
                return Ok(Resume::Propagate);
            }
            if target == 0 {
                return Ok(Resume::AfterFailure);
            }
        }
    }

    /// Undoes all but the first `depth` steps of a learning search.
    fn keep_steps(&mut self, engine: &mut Engine, strategy: &mut impl Strategy, depth: usize) {
        self.undo(engine, strategy, ROOT_LEVEL + depth);
        self.cursor = self.path.steps[depth].cursor;
        self.path.steps.truncate(depth);
    }

    /// Takes the opposite of the last open decision, if there is one.
    #[inline]
    fn backtrack(
        &mut self,
        engine: &mut Engine,
        strategy: &mut impl Strategy,
        after_leaf: bool,
        observer: Option<&mut ObserverAdapter>,
    ) -> Option<Result<(), Halt>> {
        let step = self.path.last_open(after_leaf)?;
        if self.is_learning {
            strategy.backtrack(step.level as usize);
        }
        engine.backtrack(step.level as usize);
        if let Some(observer) = observer {
            observer.decided(&engine.state, !step.atom, false);
        }
        let atom = opposite(&engine.state, step.atom);
        (step.atom, step.is_open, self.cursor) = (atom, false, step.cursor);
        if self.is_learning {
            self.closed = self.path.steps.len();
            engine.push_level();
        } else if self.improvement != Atom::TRUE && assume(engine, self.improvement).is_err() {
            return Some(Err(Halt::Conflict));
        }
        Some(assume(engine, atom))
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
