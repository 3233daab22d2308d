//! Intervals, and the constraints of scheduling.

use ferz_csp::{self as csp, Calendar, SetupTimes};
use pyo3::prelude::*;

use crate::arguments::{Int, List};
use crate::constraints::Constraint;
use crate::errors::invalid;
use crate::term::{Node, Term};

/// A task, from `Model.interval`. It runs from its start up to its end, which is not included.
#[pyclass(frozen, from_py_object, module = "ferz")]
#[derive(Clone)]
pub(crate) struct Interval {
    pub task: csp::Interval,
    /// The name that it was given, if any.
    #[pyo3(get)]
    pub name: Option<String>,
}

#[pymethods]
impl Interval {
    /// When it begins.
    #[getter]
    fn start(&self) -> Term {
        Term::leaf(Node::Var(self.task.start()), false)
    }

    /// How long it takes.
    #[getter]
    fn length(&self) -> Term {
        Term::leaf(Node::Var(self.task.length()), true)
    }

    /// When it is over.
    #[getter]
    fn end(&self) -> Term {
        Term::leaf(Node::Var(self.task.end()), false)
    }

    /// Whether it takes place.
    #[getter]
    fn presence(&self) -> Term {
        Term::leaf(Node::Flag(self.task.presence()), true)
    }

    /// If both are present, `later` starts at least `delay` after the end of this one.
    #[pyo3(signature = (later, delay = Term::number(0)))]
    fn precedes(&self, later: &Self, delay: Term) -> PyResult<Term> {
        Term::of([&delay], || Ok(self.task.end_before_start(later.task, delay.expr()?).into()))
    }

    fn __repr__(&self) -> &str {
        self.name.as_deref().unwrap_or("<Interval>")
    }
}

impl List<Interval> {
    fn tasks(&self) -> impl Iterator<Item = csp::Interval> {
        self.0.iter().map(|interval| interval.task)
    }
}

fn demands(uses: &List<(Interval, Term)>) -> PyResult<Vec<(csp::Interval, csp::Expr)>> {
    uses.0.iter().map(|(interval, demand)| Ok((interval.task, demand.expr()?))).collect()
}

fn calendar(breaks: &List<[Int; 2]>) -> Calendar {
    Calendar::new(breaks.0.iter().map(|[start, end]| start.0..end.0))
}

crate::define! {
    /// No two of the `tasks` that are present overlap, as on one machine.
    ///
    /// With `setups`, a task of family `b` starts at least `setups[a][b]` after one of family `a` before it. Unless
    /// `families` says otherwise, each task is a family of its own.
    #[pyo3(signature = (tasks, *, setups = None, families = None))]
    fn no_overlap(tasks: List<Interval>, setups: Option<List<List<Int>>>, families: Option<List<usize>>) -> PyResult<Constraint> {
        if families.as_ref().is_some_and(|families| families.0.len() != tasks.0.len() || setups.is_none()) {
            return Err(invalid("`families` needs `setups`, and one entry for each task"));
        }
        let families = families.map_or_else(|| (0..tasks.0.len()).collect(), |families| families.0);
        let setups = setups.map(|setups| SetupTimes::new(setups.rows()));
        Ok(Constraint::new(move || {
            Ok(match &setups {
                Some(setups) => csp::no_overlap_with_setups(tasks.tasks().zip(families.iter().copied()), setups),
                None => csp::no_overlap(tasks.tasks()),
            })
        }))
    }

    /// At no moment do the running tasks demand more than `capacity`. Each use is `(task, demand)`.
    fn resource(uses: List<(Interval, Term)>, capacity: Term) -> Constraint {
        Constraint::new(move || Ok(csp::resource(demands(&uses)?, capacity.expr()?)))
    }

    /// Like `resource`, for a capacity that changes. Each step is `(time, capacity from then on)`, and before the first it is 0.
    fn varying_resource(uses: List<(Interval, Term)>, steps: List<[Int; 2]>) -> Constraint {
        Constraint::new(move || {
            Ok(csp::varying_resource(demands(&uses)?, steps.0.iter().map(|[time, capacity]| (time.0, capacity.0))))
        })
    }

    /// A level that begins as `initial` stays from `low` to `high`. Each event is `(time, change, whether it happens)`.
    fn reservoir(events: List<(Term, Int, Term)>, initial: Int, low: Int, high: Int) -> Constraint {
        Constraint::new(move || {
            let events = events.0.iter().map(|(time, change, happens)| Ok((time.var()?, change.0, happens.flag()?)));
            Ok(csp::reservoir(events.collect::<PyResult<Vec<_>>>()?, initial.0, low.0..=high.0))
        })
    }

    /// If `task` is present, exactly one of `options` is, at the same time. Otherwise none is.
    fn alternative(task: Interval, options: List<Interval>) -> Constraint {
        Constraint::new(move || Ok(csp::alternative(task.task, options.tasks()).into()))
    }

    /// `task` runs from the first start to the last end of the `parts` that are present.
    fn span(task: Interval, parts: List<Interval>) -> Constraint {
        Constraint::new(move || Ok(csp::span(task.task, parts.tasks())))
    }

    /// `task` runs at no moment of the `breaks`, each of which is `(start, end)`.
    fn avoids(task: Interval, breaks: List<[Int; 2]>) -> Constraint {
        Constraint::new(move || Ok(calendar(&breaks).avoided_by(task.task).into()))
    }

    /// `task` pauses over the `breaks`, and ends after so much `work`. Its length must be free to include the pauses.
    fn stretches(task: Interval, work: Int, breaks: List<[Int; 2]>) -> Constraint {
        Constraint::new(move || Ok(calendar(&breaks).stretches(task.task, work.0)))
    }
}
