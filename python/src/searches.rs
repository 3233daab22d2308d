//! The questions that can be put to a model. `ferz.Model` documents them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use ferz_csp::{self as csp, Cancel, Configurator, Error, Objective, Solver, Statistics};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt};

use crate::arguments::{List, Seconds};
use crate::background::{Outbox, Replies};
use crate::callbacks::{Failure, has_skipped};
use crate::errors::{exception, limit_name};
use crate::model::{Model, Snapshot, lock};
use crate::options::Options;
use crate::solution::Solution;
use crate::term::Term;

/// A model as it is now, with the options of a search.
#[pyclass(frozen)]
pub(crate) struct Search(Arc<Setup>);

struct Setup {
    snapshot: Arc<Snapshot>,
    options: Options,
    cancel: Cancel,
    failure: Failure,
    statistics: Arc<Mutex<Statistics>>,
}

struct Count(csp::Count);

impl<'py> IntoPyObject<'py> for Count {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.get_type::<PyInt>()
            .call_method1("from_bytes", (PyBytes::new(py, &self.0.to_bytes()), "little"))
    }
}

/// An expression, whether it is maximised, its tolerance and its relative one, and its own time limit.
type Goal = (Term, bool, u64, f64, Option<Seconds>);

fn objectives(goals: List<Goal>) -> PyResult<Vec<Objective>> {
    let objective = |(term, maximizes, tolerance, relative, limit): Goal| {
        let objective =
            if maximizes { Objective::max(term.expr()?) } else { Objective::min(term.expr()?) };
        let objective = objective.tolerance(tolerance).relative_tolerance(relative);
        Ok(limit.into_iter().fold(objective, |objective, limit| objective.time_limit(limit.0)))
    };
    goals.0.into_iter().map(objective).collect()
}

fn stream(
    outbox: &Outbox,
    solutions: impl Iterator<Item = Result<csp::Solution, Error>>,
) -> PyResult<()> {
    outbox.stream(solutions.map(|found| found.map(Solution).map_err(exception)))
}

fn answer<T: for<'py> IntoPyObject<'py> + Send + 'static>(
    outbox: &Outbox,
    answer: Result<T, Error>,
) -> PyResult<()> {
    outbox.stream([answer.map_err(exception)].into_iter())
}

impl Setup {
    fn configure(&self, solver: &mut Solver, outbox: &Outbox) {
        self.options.apply(solver.cancel_with(&self.cancel), outbox);
    }

    fn configurator(&self) -> Result<Configurator, Error> {
        let mut configurator = self.snapshot.model.configurator()?;
        configurator
            .set_choices(&self.options.assumptions)
            .time_limit(self.options.time_limit)
            .cancel_with(&self.cancel);
        Ok(configurator)
    }
}

impl Search {
    fn start(
        &self,
        search: impl FnOnce(&Setup, &Outbox) -> PyResult<()> + Send + 'static,
    ) -> PyResult<Replies> {
        let (setup, cancel) = (Arc::clone(&self.0), self.0.cancel.clone());
        let mut replies =
            Replies::start(move || cancel.cancel(), move |outbox| search(&setup, outbox))?;
        replies.failure = Arc::clone(&self.0.failure);
        Ok(replies)
    }

    fn within_time(&self, mut replies: Replies) -> Replies {
        replies.deadline =
            self.0.options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        replies
    }

    /// Lends `search` a solver, which is compiled only if the last search of the snapshot has left none.
    fn with_solver(
        &self,
        search: impl FnOnce(&mut Solver, &Outbox) -> PyResult<()> + Send + 'static,
    ) -> PyResult<Replies> {
        self.start(|setup, outbox| {
            let idle = lock(&setup.snapshot.idle).take();
            let mut solver =
                idle.map_or_else(|| setup.snapshot.model.solver(), Ok).map_err(exception)?;
            setup.configure(&mut solver, outbox);
            let outcome = search(&mut solver, outbox);
            if !has_skipped() {
                *lock(&setup.statistics) = solver.reset().statistics();
                *lock(&setup.snapshot.idle) = Some(solver);
            }
            outcome
        })
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(model: &Model, options: &Bound<PyDict>) -> PyResult<Self> {
        let (failure, statistics) = (Arc::clone(&model.failure), Arc::clone(&model.statistics));
        let options = Options::read(options)?;
        Ok(Self(Arc::new(Setup {
            snapshot: model.snapshot(),
            options,
            cancel: Cancel::new(),
            failure,
            statistics,
        })))
    }

    fn solve(&self) -> PyResult<Replies> {
        self.with_solver(|solver, outbox| {
            answer(outbox, solver.solve().map(|found| found.map(Solution)))
        })
    }

    fn solutions(&self) -> PyResult<Replies> {
        self.with_solver(|solver, outbox| stream(outbox, solver.solutions()))
    }

    fn samples(&self) -> PyResult<Replies> {
        self.with_solver(|solver, outbox| stream(outbox, solver.samples()))
    }

    fn count(&self) -> PyResult<Replies> {
        self.with_solver(|solver, outbox| answer(outbox, solver.big_count().map(Count)))
    }

    fn frequencies(&self, vars: List<Term>) -> PyResult<Replies> {
        let vars = vars.vars()?;
        let tally = |counts: BTreeMap<i64, csp::Count>| {
            BTreeMap::from_iter(counts.into_iter().map(|(value, count)| (value, Count(count))))
        };
        self.with_solver(move |solver, outbox| {
            answer(
                outbox,
                solver.frequencies(vars).map(|all| Vec::from_iter(all.into_iter().map(tally))),
            )
        })
    }

    fn improvements(&self, objective: Term, maximizes: bool) -> PyResult<Replies> {
        let objective = objective.expr()?;
        self.with_solver(move |solver, outbox| {
            stream(
                outbox,
                if maximizes { solver.maximizing(objective) } else { solver.minimizing(objective) },
            )
        })
    }

    fn optimize(&self, goals: List<Goal>) -> PyResult<Replies> {
        let objectives = objectives(goals)?;
        let mut replies = self.with_solver(|solver, outbox| {
            let reply = |outcome: csp::Outcome| {
                let is_optimal = outcome.verdict == csp::Verdict::Optimal;
                (
                    outcome.solution.map(Solution),
                    outcome.values,
                    outcome.bounds,
                    is_optimal,
                    outcome.limit.map(limit_name),
                )
            };
            answer(outbox, solver.optimize(objectives).map(reply))
        })?;
        replies.survives_interrupt = true;
        Ok(replies)
    }

    fn pareto_front(&self, goals: List<Goal>) -> PyResult<Replies> {
        let objectives = objectives(goals)?;
        self.with_solver(|solver, outbox| stream(outbox, solver.pareto_front(objectives)))
    }

    fn conflicting_assumptions(&self) -> PyResult<Replies> {
        self.with_solver(|solver, outbox| answer(outbox, solver.conflicting_assumptions()))
            .map(|replies| self.within_time(replies))
    }

    fn conflicting_constraints(&self) -> PyResult<Replies> {
        self.start(|setup, outbox| {
            let names = setup
                .snapshot
                .model
                .conflicting_constraints(|solver| setup.configure(solver, outbox));
            answer(
                outbox,
                names.map(|names| {
                    names.map(|names| Vec::from_iter(names.into_iter().map(str::to_owned)))
                }),
            )
        })
        .map(|replies| self.within_time(replies))
    }

    fn broken_constraints(&self, facts: List<Term>) -> PyResult<Replies> {
        let facts = facts.facts()?;
        self.start(|setup, outbox| {
            answer(
                outbox,
                setup
                    .snapshot
                    .model
                    .broken_constraints(facts, |solver| setup.configure(solver, outbox)),
            )
        })
        .map(|replies| self.within_time(replies))
    }

    fn possible_values(&self, vars: List<Term>) -> PyResult<Replies> {
        let vars = vars.vars()?;
        self.start(|setup, outbox| {
            answer(outbox, setup.configurator().and_then(|mut own| own.possible_values(vars)))
        })
    }

    fn why_not(&self, fact: Term) -> PyResult<Replies> {
        let fact = fact.fact()?;
        self.start(move |setup, outbox| {
            let explanation = setup.configurator().and_then(|mut own| own.why_not(fact));
            answer(
                outbox,
                explanation.map(|found| found.map(|found| (found.constraints, found.choices))),
            )
        })
    }
}
