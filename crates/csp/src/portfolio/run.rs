//! One search, from the solver's settings to its last report.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use super::answers::Answers;
use super::cubes::count_cubes;
use super::setup::{configuration, job, problem};
use super::sharing::{Finding, Listing, Sharing, TURN_INTERVAL};
use super::threads::ThreadPool;
use super::worker::{Configuration, Found, Worker};
use super::{Root, Settings, shards};
use crate::counting::{Cache, Job};
use crate::engine::store::{Atom, Stop};
use crate::load::Compiled;
use crate::model::{Count, Error, IntVar, Limit, Solution, Stopped};
use crate::search::{ObserverAdapter, ROOT_LEVEL, Statistics, admits};
use crate::subsolvers::{Goal, Step};
use crate::sync::Instant;

/// Who is searching.
enum Searchers {
    /// The search has not begun, and may have a mistake to report instead.
    Waiting(Result<Goal<IntVar>, Error>),
    /// The others begin once the warm start has been tried.
    WarmStart(Box<Configuration>, VecDeque<Vec<Atom>>),
    /// The others begin at the next step.
    Ready(Box<Configuration>, VecDeque<Vec<Atom>>),
    /// The caller's thread, on the solver's own engine, with the subtrees that are left.
    Caller(Box<Worker>, VecDeque<Vec<Atom>>),
    Threads(ThreadPool),
    /// The search is over.
    Nobody,
}

pub(crate) struct Run {
    /// Whether the solutions are counted, and not handed to the caller.
    counts: bool,
    /// The search minimises the user's objective times this.
    sign: i64,
    searchers: Searchers,
    /// This is present once the search has begun.
    answers: Option<Answers>,
    began: Option<Instant>,
    pub statistics: Statistics,
    /// The other ways of counting, while they take turns with listing.
    sharing: Option<Box<Sharing>>,
    /// The counts of components, which the cubes of one count hand on to each other. Other runs have
    /// none, so that their end frees the memory.
    pub(super) cache: Option<Cache>,
    /// The number of solutions, if it was not found by listing them all.
    pub shared_count: Option<Count>,
}

/// What a run works with.
pub(crate) struct Context<'a, 'o> {
    pub root: &'a mut Root,
    pub model: &'a Arc<Compiled>,
    pub settings: &'a Settings,
    pub observer: Option<&'a mut ObserverAdapter<'o>>,
}

/// # Control
impl Run {
    /// A search for `goal`, whose objective is the user's times `sign`.
    pub(crate) fn new(goal: Result<Goal<IntVar>, Error>, sign: i64) -> Self {
        Self {
            counts: matches!(goal, Ok(Goal::Count)),
            sign,
            searchers: Searchers::Waiting(goal),
            answers: None,
            began: None,
            statistics: Statistics::default(),
            sharing: None,
            cache: None,
            shared_count: None,
        }
    }

    pub(crate) fn statistics(&self) -> Statistics {
        let mut statistics = self.statistics;
        if let Searchers::Caller(worker, _) = &self.searchers {
            statistics.absorb(&worker.statistics());
        }
        statistics.time = self.began.map_or(statistics.time, |began| began.elapsed());
        statistics
    }

    /// The number of solutions that it has found.
    pub(crate) fn count(&self) -> Count {
        self.shared_count.clone().unwrap_or_else(|| self.statistics.solutions.into())
    }

    /// The work that a portfolio has given to the method at this place in `METHODS`.
    pub(crate) fn work_of(&self, method: usize) -> u64 {
        self.answers.as_ref().map_or(0, |answers| answers.shared.work[method].load(Relaxed))
    }

    /// The next solution. A run that only counts goes on to its end instead.
    pub(crate) fn next(&mut self, mut context: Context) -> Result<Option<Solution>, Error> {
        if matches!(self.searchers, Searchers::Nobody) {
            return Ok(None);
        }
        let found = self.search(&mut context);
        if !matches!(found, Ok(Some(_))) {
            self.end();
        }
        match (found, &mut self.answers) {
            (Ok(None), Some(answers)) => {
                answers.finish();
                Ok(None)
            }
            (Err(Error::Stopped(Stopped { limit, .. })), Some(answers)) => {
                Err(Error::Stopped(answers.stop(limit, self.statistics.solutions)))
            }
            (found, _) => found,
        }
    }

    /// Stops whoever is searching, and settles the statistics.
    pub(crate) fn end(&mut self) {
        self.statistics = self.statistics();
        self.began = None;
        if let (Some(sharing), Some(cache)) = (self.sharing.take(), &mut self.cache) {
            *cache = sharing.into_cache();
        }
        if let Searchers::Threads(mut pool) =
            std::mem::replace(&mut self.searchers, Searchers::Nobody)
        {
            pool.stop();
            pool.join().0.iter().for_each(|effort| self.statistics.absorb(effort));
        }
    }
}

/// # Searching
impl Run {
    fn search(&mut self, context: &mut Context) -> Result<Option<Solution>, Error> {
        loop {
            let only_counts = self.only_counts();
            let is_enough = |limit| self.statistics.solutions >= limit;
            let found = match &mut self.searchers {
                Searchers::Nobody => return Ok(None),
                _ if self.shared_count.is_some() => return Ok(None),
                Searchers::Waiting(goal) => {
                    let goal = goal.clone()?;
                    self.searchers = self.begin(goal, context)?;
                    continue;
                }
                _ if context.settings.solution_limit.is_some_and(is_enough) => {
                    return Err(Limit::Solutions.error());
                }
                Searchers::WarmStart(..) | Searchers::Ready(..) => {
                    let Some(found) = self.start(context)? else { continue };
                    found
                }
                Searchers::Caller(worker, subtrees) => {
                    let Some(engine) = &mut context.root.engine else { return Ok(None) };
                    let last_node = match context.settings.node_limit {
                        Some(limit) => limit.saturating_sub(self.statistics.nodes),
                        None => self.sharing.as_ref().map_or(u64::MAX, |sharing| sharing.next_turn),
                    };
                    match worker.advance(engine, last_node, context.observer.as_deref_mut())? {
                        Step::Found if only_counts => {
                            self.statistics.solutions += 1;
                            continue;
                        }
                        Step::Found => worker.found(engine),
                        Step::Paused if self.sharing.is_some() => {
                            self.share(context)?;
                            continue;
                        }
                        Step::Paused | Step::Idle => return Err(Limit::Nodes.error()),
                        Step::Finished | Step::Retired => {
                            let Some(subtree) = subtrees.pop_front() else { return Ok(None) };
                            worker.assign(&subtree);
                            continue;
                        }
                    }
                }
                Searchers::Threads(pool) => {
                    let patience =
                        if self.sharing.is_some() { TURN_INTERVAL } else { Duration::MAX };
                    let next = pool.next_solution(patience);
                    if matches!(next, Err(RecvTimeoutError::Disconnected)) {
                        let (efforts, interruption) = pool.join();
                        efforts.iter().for_each(|effort| self.statistics.absorb(effort));
                        if self.counts {
                            self.statistics.solutions =
                                efforts.iter().map(|effort| effort.solutions).sum();
                        }
                        return interruption.map_or(Ok(None), Err);
                    }
                    self.share(context)?;
                    let (Ok(found), None) = (next, &self.shared_count) else { continue };
                    found
                }
            };
            let Some(answers) = &mut self.answers else { return Ok(None) };
            let solution = answers.accept(found, context.model, context.settings)?;
            self.statistics.solutions += u64::from(solution.is_some());
            if solution.is_some() && !self.counts {
                return Ok(solution);
            }
        }
    }

    /// Gives the other ways of counting their turn, if there are any.
    fn share(&mut self, context: &mut Context) -> Result<(), Error> {
        let (Some(sharing), Some(engine), Some(began)) =
            (&mut self.sharing, &context.root.engine, self.began)
        else {
            return Ok(());
        };
        let listing = match self.searchers {
            Searchers::Threads(_) => Listing::on_threads(began, context.settings.thread_count()),
            _ => Listing::on_engine(engine, self.statistics.solutions),
        };
        let finding = sharing.take_turn(listing, context.model, engine, &mut self.statistics)?;
        self.follow(finding, began, context)
    }

    /// Acts on what those ways have found, in a search that `began` earlier.
    fn follow(
        &mut self,
        finding: Finding,
        began: Instant,
        context: &mut Context,
    ) -> Result<(), Error> {
        match finding {
            Finding::NotYet => {}
            Finding::Nothing => self.sharing = None,
            Finding::Count(count) => {
                self.statistics.solutions = count.to_u64().unwrap_or(u64::MAX);
                self.shared_count = Some(count);
            }
            Finding::Cubes(cubes) => {
                let cache = self.sharing.take().map(|sharing| sharing.into_cache());
                self.end();
                self.began = Some(began);
                let log = self.answers.as_ref().and_then(|answers| answers.shared.log.as_ref());
                self.shared_count = Some(count_cubes(
                    cubes,
                    cache.unwrap_or_default(),
                    context,
                    began,
                    log,
                    &mut self.statistics,
                )?);
            }
        }
        Ok(())
    }

    /// Whether nobody looks at the solutions.
    fn only_counts(&self) -> bool {
        self.counts && self.answers.as_ref().is_some_and(|answers| !answers.checks)
    }

    /// Propagates the root, and returns who is to search from there.
    fn begin(&mut self, goal: Goal<IntVar>, context: &mut Context) -> Result<Searchers, Error> {
        let Context { model, settings, .. } = *context;
        let began = *self.began.insert(Instant::now());
        let stages = settings.branching.bind(&model.bindings)?;
        settings.check(&model.bindings)?;
        let problem = problem(goal, model, settings, context.observer.is_some())?;
        let answers = self.answers.insert(Answers::new(&problem, settings, self.sign, began));
        answers.begin(
            model,
            context.root.engine.as_ref().map_or(0, |engine| engine.state.var_count() - 1),
        );

        let stop = Stop { stall: answers.stall.clone(), ..settings.stop(began) };
        let Some(engine) = context.root.prepare(stop)? else { return Ok(Searchers::Nobody) };
        engine.state.use_default_reasons(settings.default_reasons);
        engine.push_level();
        let is_open = admits(engine, problem.assumptions.iter().copied());
        self.statistics.propagations = std::mem::take(&mut engine.propagations);
        if !is_open? {
            return Ok(Searchers::Nobody);
        }
        let shared = &answers.shared;
        problem
            .objective()
            .inspect(|&objective| shared.raise_bound(engine.state.min(objective), "propagation"));

        let threads = if context.observer.is_some() { 1 } else { settings.thread_count() };
        let configuration =
            Box::new(configuration(problem, engine, settings, &stages, shared, threads)?);
        let subtrees = match (settings.shard, &settings.cube) {
            (Some((index, count)), _) => {
                shards::subtrees(configuration.chooser.clone(), engine, index, count)?
            }
            (None, Some(cube)) => cube.subtrees(&engine.state),
            (None, None) => VecDeque::from([Vec::new()]),
        };
        let is_limited = settings.node_limit.is_some() || settings.solution_limit.is_some();
        if self.counts && !is_limited && settings.audit.is_none() && context.observer.is_none() {
            let job = Job { subtrees: subtrees.clone(), ..job(model, settings)? };
            let cache = self.cache.as_mut().map(std::mem::take).unwrap_or_default();
            let sharing = self.sharing.insert(Box::new(Sharing::new(job, settings, cache)));
            let finding = sharing.open(settings, model, engine, &mut self.statistics)?;
            self.follow(finding, began, context)?;
        }
        if self.shared_count.is_some() || subtrees.is_empty() {
            return Ok(Searchers::Nobody);
        }
        let is_warm = !configuration.problem.warm_start.is_empty();
        Ok(if is_warm { Searchers::WarmStart } else { Searchers::Ready }(configuration, subtrees))
    }

    /// Tries the warm start if that is still to do, and otherwise starts the searchers.
    fn start(&mut self, context: &mut Context) -> Result<Option<Found>, Error> {
        let (searchers, settings) =
            (std::mem::replace(&mut self.searchers, Searchers::Nobody), context.settings);
        let Some(engine) = &mut context.root.engine else { return Ok(None) };
        match searchers {
            Searchers::WarmStart(configuration, subtrees) => {
                let mut worker = Worker::for_warm_start((*configuration).clone(), engine);
                let step = worker.advance(engine, settings.node_limit.unwrap_or(u64::MAX), None);
                self.statistics.absorb(&worker.statistics());
                let found = match step? {
                    Step::Finished => return Ok(None),
                    Step::Found => Some(worker.found(engine)),
                    Step::Paused | Step::Idle | Step::Retired => None,
                };
                engine.backtrack(ROOT_LEVEL);
                engine.state.set_logging(false);
                engine.clauses.forget();
                engine.propagations = 0;
                self.searchers = Searchers::Ready(configuration, subtrees);
                return Ok(found);
            }
            Searchers::Ready(configuration, mut subtrees) => {
                let only_counts = self.only_counts() && settings.solution_limit.is_none();
                let nodes =
                    settings.node_limit.map(|limit| limit.saturating_sub(self.statistics.nodes));
                let start = || {
                    ThreadPool::start(&configuration, engine, subtrees.clone(), nodes, only_counts)
                };
                if let Some(pool) = (configuration.threads > 1).then(start).flatten() {
                    self.searchers = Searchers::Threads(pool);
                } else if let Some(first) = subtrees.pop_front() {
                    let mut worker = Box::new(Worker::new(*configuration, engine, 0));
                    worker.assign(&first);
                    self.searchers = Searchers::Caller(worker, subtrees);
                }
            }
            searchers => self.searchers = searchers,
        }
        Ok(None)
    }
}
