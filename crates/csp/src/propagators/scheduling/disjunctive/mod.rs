//! Tasks that must not overlap.
//!
//! The rules about sets of tasks are enough to keep them apart. Where it pays, each pair also gets a
//! Boolean for its order, which is what a learning search best branches on and learns about.

mod job;
mod neighbours;
mod orders;
mod rules;
mod sets;

use std::sync::Arc;

use neighbours::{ByBounds, ByOrders};
use orders::Orders;
use sets::Sets;

use super::Task;
use crate::engine::store::Outcome;
use crate::model::Setups;
use crate::parameters::reasoning::{FREE_PAIRS, MAX_PAIRED_TASKS, PAIRS_PER_TASK};
use crate::propagators::Builder;

#[derive(Clone)]
pub(crate) struct Machine {
    tasks: Arc<[Task]>,
    setups: Option<Arc<Setups>>,
}

impl Machine {
    /// The pause after the task at `earlier`, if that at `later` is the next.
    #[inline]
    fn setup(&self, earlier: usize, later: usize) -> i64 {
        let [earlier, later] = [earlier, later].map(|place| self.tasks[place].number);
        self.setups.as_ref().map_or(0, |setups| setups.between(earlier, later))
    }

    /// For each task, the least pause after it, whichever is the next.
    fn least_setups(&self) -> Vec<i64> {
        let Some(setups) = &self.setups else { return vec![0; self.tasks.len()] };
        let family = |task: &Task| setups.families[task.number];
        let mut members = vec![0; setups.family_count];
        self.tasks.iter().for_each(|task| members[family(task)] += 1);
        let least = |(earlier, row): (usize, &[i64])| {
            let can_follow = |&later: &usize| members[later] > usize::from(later == earlier);
            (0..row.len()).filter(can_follow).map(|later| row[later]).min().unwrap_or(0)
        };
        let rows = setups.times.chunks(setups.family_count).enumerate();
        let least: Vec<i64> =
            rows.map(|row| if members[row.0] > 0 { least(row) } else { 0 }).collect();
        self.tasks.iter().map(|task| least[family(task)]).collect()
    }
}

/// Installs only what the order of each pair does not see, for tasks that the model keeps apart.
pub(crate) fn install_implied(builder: &mut Builder, tasks: &[Task]) -> Outcome {
    builder.add(Sets::new(&Machine { tasks: tasks.into(), setups: None }))
}

pub(crate) fn install(
    builder: &mut Builder,
    tasks: Vec<Task>,
    setups: Option<Arc<Setups>>,
) -> Outcome {
    builder.machines.extend((tasks.len() > 1).then(|| Machine { tasks: tasks.into(), setups }));
    Ok(())
}

impl Builder {
    pub(in crate::propagators) fn install_machines(&mut self) -> Outcome {
        let machines = std::mem::take(&mut self.machines);
        let most_paired = most_paired(machines.iter().map(|machine| machine.tasks.len()).collect());
        for machine in machines {
            let is_paired = machine.tasks.len() <= most_paired;
            if machine.tasks.len() > 2 || !is_paired {
                self.add(Sets::new(&machine))?;
            }
            if is_paired {
                let orders = Orders::install(self, &machine)?;
                ByOrders::new(machine, orders).map_or(Ok(()), |rule| self.add(rule))?;
            } else if machine.setups.is_some() {
                self.add(ByBounds::new(machine))?;
            }
        }
        Ok(())
    }
}

/// The size up to which machines of these `sizes` get Booleans, so that they stay few.
fn most_paired(mut sizes: Vec<usize>) -> usize {
    sizes.sort_unstable();
    let (allowed, mut pairs) = (FREE_PAIRS.max(PAIRS_PER_TASK * sizes.iter().sum::<usize>()), 0);
    let too_large = sizes.into_iter().take_while(|&size| size <= MAX_PAIRED_TASKS).find(|size| {
        pairs += size * (size - 1) / 2;
        pairs > allowed
    });
    too_large.map_or(MAX_PAIRED_TASKS, |size| size - 1)
}
