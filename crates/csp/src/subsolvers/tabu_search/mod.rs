//! Tabu search on the critical path of a shop, with path relinking (Peng, Lü and Cheng, 2015).
//!
//! Each walk starts between two good schedules. It knows precedences, windows, set-ups and a choice
//! of machines. If side constraints get in the way, a second walk follows, in which the tasks that
//! they concern are pinned to the nearest places that they allow.

mod graph;
mod moves;
mod walk;

use graph::{Graph, Pin};
use walk::Walk;

use super::scheduling::{Candidate, Driver, Heuristic, Instance, Oracle, Population, Workbench};
use super::{Subsolver, Turn};
use crate::parameters::scheduling::{
    FIRST_SHOPS, IDLE_STEPS_PER_TASK, MAX_PINNED_SHARE, SETUP_COST, SHOP_GENERATIONS,
};

struct TabuSearch {
    population: Population,
    walk: Option<Walk>,
    is_pinned: bool,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let bench = Workbench::new(turn).filter(|bench| bench.instance.is_shop())?;
    let population = Population::new(FIRST_SHOPS, SHOP_GENERATIONS);
    Some(Driver::boxed(TabuSearch { population, walk: None, is_pinned: false }, bench, true))
}

impl TabuSearch {
    /// Starts a walk from a new schedule, or from halfway between two members of the population.
    fn start_free(&mut self, bench: &mut Workbench) {
        let mut start = match self.population.parents(&mut bench.random) {
            Some(parents) => {
                let share = (1.0 + 2.0 * bench.random.fraction()) / 4.0;
                let mut child = parents[0].clone();
                for (task, start) in child.starts.iter_mut().enumerate() {
                    *start += (share * (parents[1].starts[task] - *start) as f64) as i64;
                    child.modes[task] =
                        parents[usize::from(bench.random.fraction() < share)].modes[task];
                }
                child
            }
            None => {
                let mut fresh = bench.construct();
                bench.show(&mut fresh);
                fresh
            }
        };
        start.cost.value = start.makespan(&bench.instance);
        let pins = vec![Pin::default(); start.starts.len()];
        let graph =
            Graph::new(&bench.instance, &start, pins, (bench.record - 1).min(start.cost.value));
        (self.walk, self.is_pinned) = (Some(Walk::new(graph, &mut bench.random)), false);
    }

    /// Starts a walk from `start`, with the watched tasks pinned.
    fn start_pinned(&mut self, mut start: Candidate, bench: &mut Workbench) {
        let target = start.cost.value.min(bench.record - 1);
        let pins = pin(&mut start, &bench.instance, &mut bench.oracle, bench.record - 1);
        let graph = pins.map(|pins| Graph::new(&bench.instance, &start, pins, target));
        (self.walk, self.is_pinned) =
            (graph.map(|graph| Walk::new(graph, &mut bench.random)), true);
    }

    /// Whether the walk heeds all that is known of the side constraints.
    fn is_heedful(&self, oracle: &Oracle) -> bool {
        self.is_pinned || oracle.watched() == 0
    }

    /// Shows the schedule of a walk that has met its target, and aims lower. If the side constraints
    /// refute it, the walk ends, and one that pins the newly watched task may follow.
    fn tighten(&mut self, mut walk: Walk, bench: &mut Workbench) {
        let (mut candidate, watched) = (walk.graph.candidate(), bench.oracle.watched());
        candidate.cost.value = candidate.makespan(&bench.instance);
        if self.is_heedful(&bench.oracle) {
            bench.show(&mut candidate);
        }
        if candidate.cost.violation == 0 {
            walk.graph.aim_at(&bench.instance, candidate.cost.value - 1);
            walk.keep();
            walk.best.cost = candidate.cost;
            self.walk = Some(walk);
        } else if bench.oracle.watched() > watched {
            self.start_pinned(candidate, bench);
        }
    }
}

impl Heuristic for TabuSearch {
    fn advance(&mut self, bench: &mut Workbench) -> Option<u64> {
        let count = bench.instance.tasks.len();
        let setup = SETUP_COST * count as u64;
        if let Some(walk) = self.walk.take_if(|walk| walk.graph.lateness <= 0) {
            self.tighten(walk, bench);
            return Some(setup);
        }
        let Some(walk) = &mut self.walk else {
            self.start_free(bench);
            let pinned = bench.oracle.watched_starts.count_ones(..);
            return (pinned as f64 <= MAX_PINNED_SHARE * count as f64).then_some(setup);
        };
        if walk.idle_steps() <= IDLE_STEPS_PER_TASK * count
            && let Some(work) = walk.step(&bench.instance, &mut bench.random)
        {
            return Some(work);
        }
        let best = self.walk.take()?.best;
        if self.is_heedful(&bench.oracle) {
            return Some(self.population.admit(best));
        }
        self.start_pinned(best, bench);
        Some(setup)
    }

    fn adopt(&mut self, solution: Candidate) {
        self.population.admit(solution);
    }
}

/// Moves the watched modes and starts of `schedule` to the nearest that the side constraints allow
/// within `makespan`, and pins them there.
fn pin(
    schedule: &mut Candidate,
    instance: &Instance,
    oracle: &mut Oracle,
    makespan: i64,
) -> Option<Vec<Pin>> {
    let Oracle { side, watched_starts, watched_modes, .. } = oracle;
    let mut pins = vec![Pin::default(); instance.tasks.len()];
    let mut settle = || {
        side.assume(instance.makespan.map(|view| view.at_most(makespan))).then_some(())?;
        for task in watched_modes.ones() {
            let modes = &instance.tasks[task].modes;
            let mut others: Vec<usize> = (0..modes.len()).collect();
            others.sort_by_key(|&mode| (mode != schedule.modes[task], modes[mode].duration));
            schedule.modes[task] =
                others.into_iter().find(|&mode| side.assume(modes[mode].atoms.iter().copied()))?;
            pins[task].has_mode = true;
        }
        for task in watched_starts.ones() {
            let start = instance.tasks[task].start;
            schedule.starts[task] = side.nearest_allowed(start, schedule.starts[task])?;
            side.assume([start.is(schedule.starts[task])]);
            pins[task].start = Some(schedule.starts[task]);
        }
        Some(())
    };
    let settled = settle();
    oracle.forget();
    settled.map(|()| pins)
}
