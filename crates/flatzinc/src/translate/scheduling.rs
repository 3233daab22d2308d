//! The constraints over optional tasks, and set-up times.

use ferz_csp::{
    Constraint, Interval, Model, SetupTimes, alternative, disjunctive_with_setups, span,
};

use super::arguments::{Arguments, Complaint};
use crate::program::Term;

/// Unlike the other globals, these add variables to the model.
pub(super) type Meaning = fn(&Arguments, &mut Model) -> Result<Constraint, Complaint>;

/// The arity and the meaning of the constraint of this name.
pub(super) fn find(name: &str) -> Option<(usize, Meaning)> {
    let global: (usize, Meaning) = match name {
        "ferz_alternative" => {
            (3, |a, model| tasks(a, model).map(|(task, options)| alternative(task, options).into()))
        }
        "ferz_disjunctive_setups" => (4, |a, _| with_setups(a)),
        "ferz_span" => (3, |a, model| tasks(a, model).map(|(task, parts)| span(task, parts))),
        _ => return None,
    };
    Some(global)
}

/// The first task and the others, from their starts, their durations and their presences.
fn tasks(arguments: &Arguments, model: &mut Model) -> Result<(Interval, Vec<Interval>), Complaint> {
    let (starts, durations, flags) = (arguments.vars(0)?, arguments.vars(1)?, arguments.flags(2)?);
    if starts.is_empty() || durations.len() != starts.len() || flags.len() != starts.len() {
        return Err("its three arrays must be equally long, and not empty".to_owned());
    }
    let mut task = |place: usize| {
        let presence = match arguments.terms[2].scalars()[place] {
            Term::Bool(is_present) => is_present.into(),
            _ => model.reify(flags[place]),
        };
        model.interval_of(starts[place], durations[place], presence)
    };
    Ok((task(0), (1..starts.len()).map(task).collect()))
}

/// The families count from 0, and the square matrix of times is given row after row.
fn with_setups(arguments: &Arguments) -> Result<Constraint, Complaint> {
    let families = arguments.numbers(2)?.into_iter().map(|family| {
        usize::try_from(family).map_err(|_| format!("the set-up family {family} is out of range"))
    });
    let (families, times) = (families.collect::<Result<Vec<_>, _>>()?, arguments.numbers(3)?);
    let times = SetupTimes::new(times.chunks(times.len().isqrt().max(1)));
    Ok(disjunctive_with_setups(arguments.vars(0)?, arguments.vars(1)?, families, &times))
}
