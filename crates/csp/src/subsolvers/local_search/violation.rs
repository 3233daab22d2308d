//! By how much given values break a global constraint. It is zero just if they satisfy it.

use std::collections::BTreeSet;

use crate::model::{Automaton, Global};

/// The violation, and the work of finding it.
pub(super) fn of_global(global: Global<i64>, operands: usize) -> (i64, usize) {
    let sorting = 4 * operands;
    match global {
        Global::AllDifferent { mut items, exempt } => {
            items.sort_unstable();
            let repeats =
                items.windows(2).filter(|pair| pair[0] == pair[1] && !exempt.contains(pair[0]));
            (repeats.count() as i64, sorting)
        }
        Global::Cumulative { starts, durations, demands, capacity } => {
            (overload(&starts, &durations, |task| demands[task], capacity), sorting)
        }
        Global::Disjunctive { starts, durations, setups: None } => {
            (overload(&starts, &durations, |_| 1, 1), sorting)
        }
        Global::Inverse { forward, backward } => {
            let is_broken =
                |&(&image, place): &(&i64, i64)| backward.get(image as usize) != Some(&place);
            (forward.iter().zip(0..).filter(is_broken).count() as i64, operands)
        }
        Global::Regular { items, automaton } => (restarts(&items, &automaton), 16 * operands),
        Global::Table { items, cells } => {
            let differences =
                |row: &[i64]| row.iter().zip(&items).filter(|(cell, item)| cell != item).count();
            (
                cells.chunks_exact(items.len()).map(differences).min().unwrap_or(1) as i64,
                cells.len() / 4,
            )
        }
        other => (i64::from(!other.holds()), 2 * sorting),
    }
}

/// The area of the load above the capacity.
fn overload(
    starts: &[i64],
    durations: &[i64],
    demand: impl Fn(usize) -> i64,
    capacity: i64,
) -> i64 {
    let tasks =
        (0..starts.len()).map(|task| (starts[task], starts[task] + durations[task], demand(task)));
    let mut changes: Vec<_> =
        tasks.flat_map(|(start, end, demand)| [(start, demand), (end, -demand)]).collect();
    changes.sort_unstable();
    let (mut excess, mut area) = (-capacity, 0_i64);
    for pair in changes.windows(2) {
        excess = excess.saturating_add(pair[0].1);
        area = area.saturating_add(excess.max(0).saturating_mul(pair[1].0 - pair[0].0));
    }
    area
}

/// How often a symbol must be taken for another, if that is done only where no state can go on.
fn restarts(symbols: &[i64], automaton: &Automaton) -> i64 {
    let (mut states, mut faults) = (BTreeSet::from([automaton.start]), 0);
    for &symbol in symbols {
        let steps = states.iter().flat_map(|&state| {
            let first = automaton.transitions.partition_point(|step| step.0 < state);
            automaton.transitions[first..].iter().take_while(move |step| step.0 == state)
        });
        let is_stuck = steps.clone().all(|step| step.1 != symbol);
        faults += i64::from(is_stuck);
        states = steps.filter(|step| is_stuck || step.1 == symbol).map(|step| step.2).collect();
    }
    faults + i64::from(!automaton.accepting.iter().any(|state| states.contains(state)))
}
