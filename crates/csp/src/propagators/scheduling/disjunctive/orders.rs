//! A Boolean for the order of each pair of tasks, which guards a precedence.

use super::Machine;
use crate::engine::store::{Atom, Outcome, View};
use crate::model::Sense;
use crate::propagators::Builder;
use crate::propagators::scheduling::Task;

/// Square tables, with a row for each earlier task and a column for each later one.
#[derive(Clone)]
pub(super) struct Orders {
    /// Whether both tasks are present, and in this order.
    pub precedes: Vec<Vec<Atom>>,
    /// The least pause between the two, whether or not others run in it.
    pub gaps: Vec<Vec<i64>>,
}

impl Orders {
    pub(super) fn install(builder: &mut Builder, machine: &Machine) -> Outcome<Self> {
        let (tasks, gaps) = (&machine.tasks, gaps(machine));
        let mut precedes = vec![vec![Atom::FALSE; tasks.len()]; tasks.len()];
        for (later, earlier) in (0..tasks.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            [precedes[earlier][later], precedes[later][earlier]] =
                new_orders(builder, [tasks[earlier], tasks[later]])?;
            for (first, second) in [(earlier, later), (later, earlier)] {
                let (task, next) = (tasks[first], tasks[second]);
                let has_one_length = builder.state.max(task.duration.view) == task.duration.least;
                let length = match has_one_length {
                    true => View::constant(task.duration.least),
                    false => task.duration.view,
                };
                let terms = [(1, task.start), (1, length), (-1, next.start)];
                let bound = (-gaps[first][second]).into();
                builder.linear(precedes[first][second], terms, Sense::AtMost, bound)?;
            }
        }
        Ok(Self { precedes, gaps })
    }
}

/// An atom for each order of `pair`. One is true if both tasks are present, and else none is, so the
/// tasks determine them.
fn new_orders(builder: &mut Builder, pair: [Task; 2]) -> Outcome<[Atom; 2]> {
    let one = builder.new_var(0..=1).truth();
    if pair.iter().all(|task| task.is_present(&builder.state)) {
        return Ok([one, !one]);
    }
    let other = builder.new_var(0..=1).truth();
    let [a, b] = pair.map(|task| task.duration.is_positive());
    for presence in [a, b] {
        if !builder.state.holds(presence) {
            builder.clause([!one, presence])?;
            builder.clause([!other, presence])?;
        }
    }
    builder.clause([!one, !other])?;
    builder.clause([!a, !b, one, other])?;
    Ok([one, other])
}

/// The shortest paths through the set-ups, where each task on the way takes its least length. They
/// are the set-ups themselves under the triangle inequality.
fn gaps(machine: &Machine) -> Vec<Vec<i64>> {
    let places = 0..machine.tasks.len();
    let row = |earlier| places.clone().map(|later| machine.setup(earlier, later)).collect();
    let mut gaps: Vec<Vec<i64>> = places.clone().map(row).collect();
    for via in places.filter(|_| machine.setups.is_some()) {
        let onward = gaps[via].clone();
        for row in &mut gaps {
            let through = row[via] + machine.tasks[via].duration.least;
            row.iter_mut().zip(&onward).for_each(|(gap, rest)| *gap = (through + rest).min(*gap));
        }
    }
    gaps
}
