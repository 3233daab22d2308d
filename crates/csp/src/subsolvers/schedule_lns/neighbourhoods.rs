//! Which tasks of a schedule to set free.

use crate::random::Random;
use crate::subsolvers::scheduling::{Candidate, Instance};

/// Orders all the tasks, of which as many of the first are set free as the size allows.
type Neighbourhood = fn(&Instance, &Candidate, &mut Random) -> Vec<usize>;

pub(super) const NEIGHBOURHOODS: [Neighbourhood; 4] = [time_window, machines, critical_path, jobs];

fn ranked<K: Ord>(base: &Candidate, key: impl FnMut(&usize) -> K) -> Vec<usize> {
    let mut tasks: Vec<usize> = (0..base.starts.len()).collect();
    tasks.sort_by_cached_key(key);
    tasks
}

/// The tasks around one moment.
fn time_window(_: &Instance, base: &Candidate, random: &mut Random) -> Vec<usize> {
    let moment = base.starts[random.place(base.starts.len())];
    ranked(base, |&task| (base.starts[task].abs_diff(moment), random.word()))
}

/// The tasks of a few machines, or where there are none, any tasks.
fn machines(instance: &Instance, base: &Candidate, random: &mut Random) -> Vec<usize> {
    let ranks: Vec<u64> = instance.setups.iter().map(|_| random.word()).collect();
    let moment = base.starts[random.place(base.starts.len())];
    ranked(base, |&task| {
        let machines = base.mode(instance, task).machines.iter().map(|seat| ranks[seat.machine]);
        (machines.min().unwrap_or_else(|| random.word()), base.starts[task].abs_diff(moment))
    })
}

/// A chain of tasks back from the last, each of which starts as the one before it ends, and then the
/// tasks that end nearest to those.
fn critical_path(instance: &Instance, base: &Candidate, random: &mut Random) -> Vec<usize> {
    let by_end = ranked(base, |&task| (base.end(instance, task), random.word()));
    let mut distances = vec![0; by_end.len()];
    let mut critical = by_end.len() - 1;
    for (place, &task) in by_end.iter().enumerate().rev() {
        let later = by_end[critical];
        let (mode, later_mode) = (base.mode(instance, task), base.mode(instance, later));
        let holds_up = instance.successors[task].iter().any(|link| link.other == later)
            || mode
                .machines
                .iter()
                .any(|seat| later_mode.machines.iter().any(|other| other.machine == seat.machine))
            || mode
                .demands
                .iter()
                .any(|demand| later_mode.demands.iter().any(|other| other.0 == demand.0));
        if holds_up && base.end(instance, task) <= base.starts[later] {
            critical = place;
        }
        distances[task] = critical - place;
    }
    let moment = base.starts[random.place(base.starts.len())];
    ranked(base, |&task| (distances[task], base.starts[task].abs_diff(moment)))
}

/// A few chains of precedences, which in a shop are jobs.
fn jobs(instance: &Instance, base: &Candidate, random: &mut Random) -> Vec<usize> {
    let mut chains = Vec::with_capacity(base.starts.len());
    for links in instance.predecessors.iter() {
        let parent = links.get(random.place(links.len()));
        chains.push(parent.map_or_else(|| random.word(), |link| chains[link.other]));
    }
    ranked(base, |&task| chains[task])
}
