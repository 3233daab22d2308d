//! List scheduling for any schedule, with a genetic search for a good list.
//!
//! A child takes the order of one parent within a window of time, and of the other outside it
//! (Debels and Vanhoucke, 2007). Forward-backward improvement (Li and Willis, 1992; Valls et al.,
//! 2005) then pushes its tasks to the right and back to the left, which closes gaps.

use super::scheduling::{Candidate, Driver, Heuristic, Population, Wish, Workbench};
use super::{Subsolver, Turn};
use crate::parameters::scheduling::{
    BREEDING_COST, FIRST_LISTS, LIST_GENERATIONS, MUTATION_TRIES, MUTATIONS,
};

struct ListScheduling {
    population: Population,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let bench = Workbench::new(turn)?;
    // Tabu search is far better on a shop, as long as it copes with the side constraints.
    let is_favoured = !bench.instance.is_shop();
    let population = Population::new(FIRST_LISTS, LIST_GENERATIONS);
    Some(Driver::boxed(ListScheduling { population }, bench, is_favoured))
}

impl Heuristic for ListScheduling {
    fn advance(&mut self, bench: &mut Workbench) -> Option<u64> {
        let mut child = match self.population.parents(&mut bench.random) {
            Some(parents) => breed(parents, bench),
            None => bench.construct(),
        };
        // The first plan is shown at once, since a large one takes long to improve.
        if bench.seeks_makespan() && bench.instance.is_end_to_start && !self.population.is_empty() {
            child = improve(child, bench);
            // A second round seldom gains, so only a child that may be admitted gets one.
            if self.population.worst().is_some_and(|worst| child.cost <= worst) {
                child = improve(child, bench);
            }
        }
        bench.show(&mut child);
        Some(BREEDING_COST * child.starts.len() as u64 + self.population.admit(child))
    }

    fn adopt(&mut self, solution: Candidate) {
        self.population.admit(solution);
    }
}

/// A few of the child's tasks are moved at random, and choose their modes anew.
fn breed([father, mother]: [&Candidate; 2], bench: &mut Workbench) -> Candidate {
    let (count, times) = (father.starts.len(), father.starts.iter().chain(&mother.starts));
    let span = times.clone().max().unwrap_or(&0) - times.min().unwrap_or(&0) + 1;
    let [a, b] = [(); 2].map(|()| father.starts[bench.random.place(count)]);
    let gene = |task: usize| match father.starts[task] {
        start if start < a.min(b) => (mother.starts[task] - span, bench.inherit(mother, task)),
        start if start > a.max(b) => (mother.starts[task] + span, bench.inherit(mother, task)),
        start => (start, bench.inherit(father, task)),
    };
    let (mut keys, mut wishes): (Vec<_>, Vec<_>) = (0..count).map(gene).unzip();
    let Workbench { random, instance, .. } = bench;
    for _ in 0..random.below(MUTATIONS + 1) {
        let task = random.place(count);
        let earliest = instance.predecessors[task].iter().map(|link| keys[link.other]).max();
        let latest = instance.successors[task].iter().map(|link| keys[link.other]).min();
        let room = earliest.unwrap_or(i64::MIN)..latest.unwrap_or(i64::MAX);
        let mut tried = (0..MUTATION_TRIES).map(|_| keys[random.place(count)]);
        keys[task] = tried.find(|key| room.contains(key)).unwrap_or(keys[task]);
        let choices = instance.tasks[task].modes.len();
        let mode = Some(random.place(2 * choices)).filter(|&mode| mode < choices);
        wishes[task] = Wish { mode, floor: None };
    }
    bench.decode(&mut keys, &wishes)
}

/// Schedules the tasks backwards in the order of their ends, and then forwards in that of their starts.
/// Side constraints can make that worse, and then `candidate` stays.
fn improve(candidate: Candidate, bench: &mut Workbench) -> Candidate {
    let wishes =
        Vec::from_iter((0..candidate.starts.len()).map(|task| bench.inherit(&candidate, task)));
    let (instance, mut late) = (&bench.instance, candidate.clone());
    let mut ends: Vec<i64> = (0..late.starts.len()).map(|task| late.end(instance, task)).collect();
    let mut order = instance.order_by(&mut ends);
    order.reverse();
    bench.serial.backward(instance, &order, &wishes, &mut late);
    let early = bench.decode(&mut late.starts, &wishes);
    std::cmp::min_by_key(early, candidate, |candidate| candidate.cost)
}
