//! The solver: a compiled model, its settings, and the searches that it offers.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lexicographic::Lexicographic;
use super::minimal::minimal_conflict;
use super::model::compile;
use super::{IntoSolutions, Objective, Outcome, ParetoFront, Samples, Solutions};
use crate::counting::Counting;
use crate::engine::propagate::Engine;
use crate::engine::store::{Bindings, Cancel, Stop};
use crate::load::{Compiled, load};
use crate::model::{
    Count, Error, Expr, Fact, FlatModel, Flattener, IntVar, Solution, Variable, codes,
};
use crate::portfolio::{Context, Root, Run, Settings};
use crate::presolve::Presolved;
use crate::search::{Branching, Learning, ObserverAdapter, Progress, Restarts, Statistics};
use crate::subsolvers::Goal;

/// A compiled model, from [`Model::solver`](crate::Model::solver). It can search any number of
/// times, and its settings last until they are changed.
///
/// Every search returns `Ok` only if its answer is final. One that a limit stops returns
/// [`Error::Stopped`], with what it had found.
///
/// ```
/// use std::time::Duration;
/// use ferz_csp::{Branching, Model, all_different, sum};
///
/// let mut model = Model::new();
/// let digits = model.int_vars(3, 0..10);
/// model.post(all_different(&digits));
/// let total = model.define(sum(&digits));
///
/// let mut solver = model.solver()?;
/// solver.branch(Branching::first_fail(&digits)).time_limit(Duration::from_secs(60));
/// assert_eq!(solver.count()?, 720);
/// assert_eq!(solver.maximize(total)?.map(|best| best.value(total)), Some(24));
/// assert_eq!(solver.assume([total.is(3)]).count()?, 6);
/// # Ok::<(), ferz_csp::Error>(())
/// ```
pub struct Solver {
    pub(super) root: Root,
    pub(crate) model: Arc<Compiled>,
    pub(crate) settings: Settings,
    pub(crate) run: Run,
    /// The solver of the last search, if that needed variables for its objectives.
    delegate: Option<Box<Self>>,
}

/// # Settings
impl Solver {
    /// Sets the order of search. The default adapts to the failures that it meets.
    pub fn branch(&mut self, branching: Branching) -> &mut Self {
        self.settings.branching = branching;
        self.settings.is_hint = false;
        self
    }

    /// Lets the default search follow `branching` at first and now and then, in place of a
    /// [`Self::branch`] that it must follow.
    pub fn hint(&mut self, branching: Branching) -> &mut Self {
        self.branch(branching).settings.is_hint = true;
        self
    }

    /// Sets whether to learn from conflicts. The default decides by itself.
    pub fn learning(&mut self, learning: Learning) -> &mut Self {
        self.settings.learning = learning;
        self
    }

    /// Sets how to count. The default decides by itself.
    pub fn counting(&mut self, counting: Counting) -> &mut Self {
        self.settings.counting = counting;
        self
    }

    /// Sets when to restart. By default only a search without a branching does.
    pub fn restarts(&mut self, restarts: Restarts) -> &mut Self {
        self.settings.restarts = Some(restarts);
        self
    }

    /// Seeds the random choices. On one thread, the same model, settings and seed give the same run.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.settings.seed = seed;
        self
    }

    /// Searches on up to 4,096 threads; 0 means one for each core, and the default is 1. Threads
    /// change the order of solutions, but not the solutions or the optimum.
    pub fn threads(&mut self, count: usize) -> &mut Self {
        self.settings.threads = Some(count);
        self
    }

    /// Stops each search after this long, even in the middle of propagating. `None` lifts it.
    pub fn time_limit(&mut self, limit: impl Into<Option<Duration>>) -> &mut Self {
        self.settings.time_limit = limit.into();
        self
    }

    /// Stops each search after about this many nodes. `None` lifts it.
    pub fn node_limit(&mut self, limit: impl Into<Option<u64>>) -> &mut Self {
        self.settings.node_limit = limit.into();
        self
    }

    /// Stops each search after this many solutions, without looking for another. `None` lifts it.
    pub fn solution_limit(&mut self, limit: impl Into<Option<u64>>) -> &mut Self {
        self.settings.solution_limit = limit.into();
        self
    }

    /// Stops optimising once no solution can be more than `gap` better than the best. `None` lifts it.
    pub fn gap_limit(&mut self, gap: impl Into<Option<u64>>) -> &mut Self {
        self.settings.enough.gap = gap.into();
        self
    }

    /// Stops optimising at this [relative gap](crate::Quality::relative_gap), such as 0.01 for one
    /// percent. `None` lifts it.
    pub fn relative_gap_limit(&mut self, gap: impl Into<Option<f64>>) -> &mut Self {
        self.settings.enough.relative_gap = gap.into();
        self
    }

    /// Stops optimising at a solution whose objective is `target` or better. `None` lifts it.
    pub fn target(&mut self, target: impl Into<Option<i64>>) -> &mut Self {
        self.settings.enough.target = target.into();
        self
    }

    /// Stops optimising this long after a solution, unless a better one is found. `None` lifts it.
    pub fn stall_limit(&mut self, limit: impl Into<Option<Duration>>) -> &mut Self {
        self.settings.stall_limit = limit.into();
        self
    }

    /// Calls `listener` at the start and the end of each search, and for each better solution or
    /// bound. Any thread of the search may call it, but only one at a time.
    ///
    /// ```
    /// use ferz_csp::{Milestone, Model};
    ///
    /// let mut model = Model::new();
    /// let size = model.int_var(3..9);
    /// let (sender, events) = std::sync::mpsc::channel();
    /// model.solver()?.on_progress(move |progress| _ = sender.send(*progress)).maximize(size)?;
    /// let last = events.iter().last().expect("the end is reported");
    /// assert_eq!((last.milestone, last.objective, last.bound), (Milestone::Finished, Some(8), Some(8)));
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    pub fn on_progress(&mut self, listener: impl FnMut(&Progress) + Send + 'static) -> &mut Self {
        self.settings.listener = Some(Arc::new(Mutex::new(listener)));
        self
    }

    /// Whether to print the progress on standard error. Either way it replaces the last listener.
    pub fn log(&mut self, is_on: bool) -> &mut Self {
        self.settings.listener = None;
        if is_on {
            self.on_progress(|progress| _ = writeln!(io::stderr(), "{progress}"))
        } else {
            self
        }
    }

    /// Begins each search for one solution or the best from `facts`, in place of the last ones. If
    /// they can all hold, they do in the first solution. If not, the earlier ones are kept first. They
    /// never change the optimum, and listing and counting ignore them.
    ///
    /// ```
    /// use ferz_csp::{Model, all_different};
    ///
    /// let mut model = Model::new();
    /// let [a, b, c] = model.int_array(0..9);
    /// model.post(all_different([a, b, c]));
    /// let repaired = model.solver()?.warm_start([a.is(7), b.is(7), c.is(4)]).solve()?;
    /// assert_eq!(repaired.map(|plan| plan.values([a, c])), Some(vec![7, 4]));
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    pub fn warm_start(&mut self, facts: impl IntoIterator<Item: Into<Fact>>) -> &mut Self {
        self.settings.warm_start = facts.into_iter().map(Into::into).collect();
        self
    }

    /// Stops every search once `cancel` is cancelled. `None` drops the handle.
    pub fn cancel_with<'a>(&mut self, cancel: impl Into<Option<&'a Cancel>>) -> &mut Self {
        self.settings.cancel = cancel.into().cloned();
        self
    }

    /// Searches only where `facts` are true, in place of the last assumptions. This costs far less
    /// than compiling another model.
    pub fn assume(&mut self, facts: impl IntoIterator<Item: Into<Fact>>) -> &mut Self {
        self.settings.assumptions.clear();
        self.settings.assumptions.extend(facts.into_iter().map(Into::into));
        self
    }

    /// Drops the assumptions.
    pub fn clear_assumptions(&mut self) -> &mut Self {
        self.settings.assumptions.clear();
        self
    }

    /// Lists and counts only solutions that differ in `vars`. Those are branched on before the
    /// others, so no solution needs to be remembered.
    pub fn project(&mut self, vars: impl IntoIterator<Item: Variable>) -> &mut Self {
        self.settings.projection = Some(codes(vars).collect());
        self
    }

    /// Restores the default of every setting.
    pub fn reset(&mut self) -> &mut Self {
        self.settings = Settings::default();
        self
    }

    /// Drops the projection, so that every variable tells solutions apart.
    pub fn clear_projection(&mut self) -> &mut Self {
        self.settings.projection = None;
        self
    }

    /// Searches only share `index`, counted from 0, of up to 100,000. The shares of one release
    /// with the same model, goal and settings have every solution exactly once, whatever their
    /// threads. Answers are about the share: add up the counts, or take the best of the optima. The
    /// count of a share includes the symmetric images that it stands for.
    pub fn shard(&mut self, index: usize, count: usize) -> &mut Self {
        self.settings.shard = (index, count).ne(&(0, 1)).then_some((index, count));
        self
    }
}

/// # Searches
///
/// Each fails with [`Error::Stopped`] at a limit, or with a mistake in the settings or in a hook.
impl Solver {
    /// Loads `presolved`, which comes of `model`.
    pub(crate) fn new(model: FlatModel, presolved: Presolved) -> Result<Self, Error> {
        let (model, engine) = load(model, presolved)?;
        let (root, run) = (Root::new(engine), Run::new(Ok(Goal::First), 1));
        Ok(Self {
            root,
            model: Arc::new(model),
            settings: Settings::default(),
            run,
            delegate: None,
        })
    }

    /// A solution, or `None` if there is none.
    pub fn solve(&mut self) -> Result<Option<Solution>, Error> {
        self.search(Goal::First).next().transpose()
    }

    /// Every solution, one at a time.
    pub fn solutions(&mut self) -> Solutions<'_> {
        self.search(Goal::List)
    }

    /// Every solution, from an iterator that can be stored or returned.
    pub fn into_solutions(mut self) -> IntoSolutions {
        (self.run, self.delegate) = (Run::new(Ok(Goal::List), 1), None);
        IntoSolutions(self)
    }

    /// The number of solutions. It is [`Error::CountTooLarge`] if that does not fit.
    ///
    /// Symmetric, independent and recurring parts of the problem are counted without being listed, in
    /// at most about a gigabyte. A limit on nodes or solutions rules that out.
    pub fn count(&mut self) -> Result<u64, Error> {
        let count = self.big_count()?;
        count.to_u64().ok_or(Error::CountTooLarge { count })
    }

    /// Like [`Self::count`], for a number of any size.
    pub fn big_count(&mut self) -> Result<Count, Error> {
        self.search(Goal::Count).next().transpose()?;
        Ok(self.run.count())
    }

    /// Solutions that are drawn uniformly at random by the [`seed`](Self::seed), and so may repeat. Under a
    /// projection, each distinct combination of its values is equally likely.
    ///
    /// The first takes as long as counting by components, on one thread. Of the limits, only the time and
    /// cancelling apply, and a shard does not.
    pub fn samples(&mut self) -> Samples {
        Samples::new(&mut self.root, &self.model, &self.settings)
    }

    /// A solution with the least `objective`, or `None` if there is no solution. An objective that is
    /// more than a variable has the model compiled again, which [`Model::define`](crate::Model::define) avoids.
    pub fn minimize(&mut self, objective: impl Into<Expr>) -> Result<Option<Solution>, Error> {
        self.minimizing(objective).optimum()
    }

    /// A solution with the greatest `objective`, or `None` if there is no solution.
    pub fn maximize(&mut self, objective: impl Into<Expr>) -> Result<Option<Solution>, Error> {
        self.maximizing(objective).optimum()
    }

    /// Solutions with ever less `objective`. Unless an error follows it, the last is optimal.
    pub fn minimizing(&mut self, objective: impl Into<Expr>) -> Solutions<'_> {
        self.improving(&objective.into(), 1)
    }

    /// Solutions with ever greater `objective`. Unless an error follows it, the last is optimal.
    pub fn maximizing(&mut self, objective: impl Into<Expr>) -> Solutions<'_> {
        self.improving(&objective.into(), -1)
    }

    /// The best solution that the limits allow, with its bound. A limit is no error here.
    ///
    /// Several objectives are optimised in turn, each among the solutions that are best in those before
    /// it, within their tolerances. The time limit is for all of them, and the target for the first.
    /// Any other limit but cancelling only ends the turn of one objective.
    ///
    /// ```
    /// use std::time::Duration;
    /// use ferz_csp::{Model, Objective, Verdict};
    ///
    /// let mut model = Model::new();
    /// let [vans, hours] = model.int_array(1..=20);
    /// model.post((vans * hours).ge(30));
    ///
    /// let mut solver = model.solver()?;
    /// let best = solver.time_limit(Duration::from_secs(10)).optimize(Objective::min(5 * vans + hours))?;
    /// assert_eq!((best.verdict, best.bound()), (Verdict::Optimal, Some(25)));
    ///
    /// let ranked = solver.optimize([Objective::min(vans).tolerance(1), Objective::min(hours)])?;
    /// assert_eq!(ranked.solution.map(|plan| plan.values([vans, hours])), Some(vec![3, 10]));
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    pub fn optimize(&mut self, objectives: impl Into<Vec<Objective>>) -> Result<Outcome, Error> {
        Lexicographic::new(self, objectives.into())?.solve()
    }

    /// One solution for each point of the Pareto front: the values of the objectives that no solution
    /// beats in one without being worse in another. Two objectives give the best in the first one first.
    ///
    /// The time limit and the limit on solutions are for the whole front. Tolerances, gaps, the target
    /// and stalling do not apply, since every point is exact.
    ///
    /// ```
    /// use ferz_csp::{Model, Objective};
    ///
    /// let mut model = Model::new();
    /// let [vans, hours] = model.int_array(1..=6);
    /// model.post((vans * hours).ge(12));
    ///
    /// let mut solver = model.solver()?;
    /// let front = solver.pareto_front([Objective::min(vans), Objective::min(hours)]);
    /// let points: Result<Vec<_>, _> = front.map(|plan| plan.map(|plan| plan.values([vans, hours]))).collect();
    /// assert_eq!(points?, [[2, 6], [3, 4], [4, 3], [6, 2]]);
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    pub fn pareto_front(&mut self, objectives: impl Into<Vec<Objective>>) -> ParetoFront<'_> {
        ParetoFront::new(self, objectives.into())
    }

    /// If the assumptions leave no solution, the places of some that cannot hold together, but can
    /// without any one of them. Each of the several searches has the solver's limits.
    pub fn conflicting_assumptions(&mut self) -> Result<Option<Vec<usize>>, Error> {
        let all = self.settings.assumptions.clone();
        let conflict = minimal_conflict(all.len(), |chosen| {
            Ok(self.assume(chosen.iter().map(|&place| all[place])).solve()?.is_some())
        });
        self.assume(all);
        conflict
    }

    /// The effort of the last search.
    pub fn statistics(&self) -> Statistics {
        self.delegate.as_deref().unwrap_or(self).run.statistics()
    }

    /// The engine at its first fixpoint, with its bindings, unless there is no solution.
    pub(crate) fn open(&mut self) -> Result<Option<(&mut Engine, &Bindings)>, Error> {
        Ok(self.root.prepare(Stop::default())?.map(|engine| (engine, &*self.model.bindings)))
    }

    fn search(&mut self, goal: Goal<IntVar>) -> Solutions<'_> {
        self.start(Run::new(Ok(goal), 1))
    }

    fn start(&mut self, run: Run) -> Solutions<'_> {
        (self.run, self.delegate) = (run, None);
        Solutions::new(self)
    }

    /// Solutions with ever less of `objective` times `sign`.
    pub(super) fn improving(&mut self, objective: &Expr, sign: i64) -> Solutions<'_> {
        let vars = self.define(&[objective]);
        let goal = vars.map(|vars| Goal::Minimize(vars[0] * sign));
        self.in_charge().start(Run::new(goal, sign))
    }

    /// A variable for each of `exprs`, which belongs to the solver that is then [in charge](Self::in_charge).
    pub(super) fn define(&mut self, exprs: &[&Expr]) -> Result<Vec<IntVar>, Error> {
        self.delegate = None;
        if let Some(vars) = exprs.iter().map(|expr| expr.as_var()).collect() {
            return Ok(vars);
        }
        // A variable that was made after this solver must not pass for one of the new ones.
        let (bindings, mut vars) = (&self.model.bindings, Vec::new());
        exprs.iter().for_each(|expr| expr.for_each_var(&mut |var| vars.push(var.unscaled())));
        bindings.views(&vars)?;
        self.settings.branching.bind(bindings)?;
        self.settings.check(bindings)?;

        let mut model = self.model.original.clone();
        let visible = Some(model.var_count());
        let vars = exprs
            .iter()
            .map(|expr| Flattener::new(&mut model).define(expr))
            .collect::<Result<_, _>>()?;
        self.delegate = Some(Box::new(Self {
            settings: Settings { visible, ..self.settings.clone() },
            ..compile(model)?
        }));
        Ok(vars)
    }

    pub(super) fn in_charge(&mut self) -> &mut Self {
        if self.delegate.is_some() {
            self.delegate.as_deref_mut().expect("it is there")
        } else {
            self
        }
    }

    pub(super) fn advance(
        &mut self,
        observer: Option<&mut ObserverAdapter>,
    ) -> Result<Option<Solution>, Error> {
        self.run.next(Context {
            root: &mut self.root,
            model: &self.model,
            settings: &self.settings,
            observer,
        })
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("statistics", &self.statistics()).finish_non_exhaustive()
    }
}
