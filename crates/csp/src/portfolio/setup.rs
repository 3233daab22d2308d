//! From a solver's settings to what its threads are to do.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Settings;
use super::worker::{Configuration, Division};
use crate::counting::Job;
use crate::engine::propagate::Engine;
use crate::engine::store::View;
use crate::load::Compiled;
use crate::model::{Error, Fact, IntVar};
use crate::search::{Chooser, Learning, Stage, VarOrder, Wishes};
use crate::subsolvers::{Goal, Problem, Shared};

pub(super) fn problem(
    goal: Goal<IntVar>,
    model: &Arc<Compiled>,
    settings: &Settings,
    is_observed: bool,
) -> Result<Problem, Error> {
    let goal = match goal {
        Goal::First => Goal::First,
        Goal::List => Goal::List,
        Goal::Count => Goal::Count,
        Goal::Minimize(objective) => Goal::Minimize(model.bindings.view(objective)?),
    };
    let atoms = |facts: &[Fact]| {
        facts.iter().map(|&fact| model.bindings.atom(fact)).collect::<Result<Vec<_>, _>>()
    };
    let enumerates = matches!(goal, Goal::List | Goal::Count);
    Ok(Problem {
        model: Arc::clone(model),
        goal,
        assumptions: settings.assumed(&model.bindings)?,
        warm_start: if enumerates { Arc::default() } else { atoms(&settings.warm_start)?.into() },
        is_free: settings.branching.is_empty() || settings.is_hint,
        has_branching: !settings.branching.is_empty(),
        follows_best: true,
        learning: if is_observed { Learning::Off } else { settings.learning },
        restarts: settings.restarts,
        seed: settings.seed,
        thread: 0,
    })
}

/// What to count or to sample from, without a subtree yet.
pub(crate) fn job(model: &Compiled, settings: &Settings) -> Result<Job, Error> {
    let projection = settings.projection.as_deref().map(|vars| model.bindings.views(vars));
    Ok(Job {
        assumptions: settings.assumed(&model.bindings)?,
        projection: projection.transpose()?,
        subtrees: VecDeque::new(),
    })
}

pub(super) fn configuration(
    problem: Problem,
    engine: &Engine,
    settings: &Settings,
    stages: &[Stage<View>],
    shared: &Arc<Shared>,
    threads: usize,
) -> Result<Configuration, Error> {
    let bindings = &problem.model.bindings;
    let projection = settings.projection.as_deref().filter(|_| problem.enumerates());
    let projection = projection.map(|vars| bindings.views(vars)).transpose()?;
    let adapts = problem.is_free && !problem.enumerates();
    let wishes = Wishes {
        projection: projection.as_deref(),
        objective: problem.objective(),
        fallback: if adapts { VarOrder::DomWdeg } else { VarOrder::FirstFail },
        seed: settings.seed,
    };
    // Searches that learn gain more from differing than from dividing the tree.
    let learns =
        problem.learning == Learning::On || (problem.learning == Learning::Auto && problem.is_free);
    let races = learns && !problem.enumerates() && settings.shard.is_none();
    Ok(Configuration {
        chooser: Chooser::new(engine, bindings, stages, &wishes),
        shared: Arc::clone(shared),
        division: if races { Division::Race } else { Division::Subtrees },
        threads,
        forced: settings.forced,
        audit: settings.audit.clone(),
        problem,
    })
}
