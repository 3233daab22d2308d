//! The keyword arguments of a search. `ferz.Options` documents them.

use std::sync::Arc;
use std::time::Duration;

use ferz_csp::{Branching, Counting, Fact, Learning, Progress, Solver, ValueOrder, VarOrder};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Int, List, Seconds, named};
use crate::background::Outbox;
use crate::term::Term;

type Setting = Box<dyn Fn(&mut Solver) -> &mut Solver + Send + Sync>;

#[derive(Default)]
pub(crate) struct Options {
    settings: Vec<Setting>,
    listener: Option<Arc<Py<PyAny>>>,
    pub time_limit: Option<Duration>,
    pub assumptions: Vec<Fact>,
}

fn setting<T: Clone + Send + Sync + 'static>(
    value: T,
    set: fn(&mut Solver, T) -> &mut Solver,
) -> Setting {
    Box::new(move |solver| set(solver, value.clone()))
}

impl Options {
    pub(crate) fn read(arguments: &Bound<PyDict>) -> PyResult<Self> {
        let mut options = Self::default();
        for (key, value) in arguments.copy()?.iter().filter(|argument| !argument.1.is_none()) {
            let key: String = key.extract()?;
            options.take(&key, &value).inspect_err(|error| {
                _ = error.add_note(value.py(), format!("in the option `{key}`"));
            })?;
        }
        Ok(options)
    }

    fn take(&mut self, key: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let terms = || value.extract::<List<Term>>();
        self.settings.push(match key {
            "time_limit" => {
                setting(*self.time_limit.insert(value.extract::<Seconds>()?.0), Solver::time_limit)
            }
            "stall_limit" => setting(value.extract::<Seconds>()?.0, Solver::stall_limit),
            "node_limit" => setting(value.extract::<u64>()?, Solver::node_limit),
            "solution_limit" => setting(value.extract::<u64>()?, Solver::solution_limit),
            "gap_limit" => setting(value.extract::<u64>()?, Solver::gap_limit),
            "relative_gap_limit" => setting(value.extract::<f64>()?, Solver::relative_gap_limit),
            "target" => setting(value.extract::<Int>()?.0, Solver::target),
            "threads" => setting(value.extract()?, Solver::threads),
            "seed" => setting(value.extract()?, Solver::seed),
            "shard" => {
                setting(value.extract()?, |solver, (index, count)| solver.shard(index, count))
            }
            "learning" => setting(
                if value.extract()? { Learning::On } else { Learning::Off },
                Solver::learning,
            ),
            "counting" => {
                setting(named(&value.extract::<String>()?, &COUNTINGS)?, Solver::counting)
            }
            "branch" => setting(branching(value.extract()?)?, Solver::branch),
            "hint" => setting(branching(value.extract()?)?, Solver::hint),
            "project" => setting(terms()?.vars()?, Solver::project),
            "warm_start" => setting(terms()?.facts()?, Solver::warm_start),
            "assume" => {
                self.assumptions = terms()?.facts()?;
                setting(self.assumptions.clone(), Solver::assume)
            }
            "on_progress" => {
                self.listener = Some(Arc::new(value.clone().unbind()));
                return Ok(());
            }
            _ => {
                return Err(PyTypeError::new_err(format!(
                    "a search has no option `{key}`; `help(ferz.Options)` lists them"
                )));
            }
        });
        Ok(())
    }

    pub(crate) fn apply(&self, solver: &mut Solver, outbox: &Outbox) {
        self.settings.iter().for_each(|setting| _ = setting(solver));
        let Some((listener, outbox)) =
            self.listener.clone().map(|listener| (listener, outbox.clone()))
        else {
            return;
        };
        solver.on_progress(move |&progress: &Progress| {
            let (listener, text) = (Arc::clone(&listener), progress.to_string());
            let arguments = (text, progress.time.as_secs_f64(), progress.objective, progress.bound);
            outbox.call(move |py| listener.call1(py, arguments).map(drop));
        });
    }
}

const COUNTINGS: [Counting; 5] =
    [Counting::Auto, Counting::Listing, Counting::Symmetry, Counting::Components, Counting::Both];

fn branching(stages: List<(List<Term>, String, String)>) -> PyResult<Branching> {
    use {ValueOrder as Value, VarOrder as Var};
    let var_orders = [
        Var::InputOrder,
        Var::FirstFail,
        Var::AntiFirstFail,
        Var::Smallest,
        Var::Largest,
        Var::MaxRegret,
        Var::Occurrence,
        Var::MostConstrained,
        Var::DomWdeg,
        Var::Impact,
        Var::Random,
    ];
    let value_orders = [
        Value::Min,
        Value::Max,
        Value::Median,
        Value::Middle,
        Value::Split,
        Value::ReverseSplit,
        Value::RandomSplit,
        Value::FirstInterval,
        Value::ExcludeMin,
        Value::ExcludeMax,
        Value::ExcludeMedian,
        Value::ExcludeRandom,
        Value::Random,
    ];
    stages.0.iter().try_fold(Branching::default(), |branching, (vars, var, value)| {
        Ok(branching.then(Branching::new(
            vars.vars()?,
            named(var, &var_orders)?,
            named(value, &value_orders)?,
        )))
    })
}
