//! One run of tabu search: it makes the best move that does not undo a recent one, until it has long
//! found nothing better.

use super::graph::{Graph, Move};
use super::moves::{Moves, critical_path};
use crate::parameters::scheduling::{MAX_THRIFT, MODE_TENURE, MOVE_COST, ORDER_TENURE};
use crate::random::Random;
use crate::subsolvers::scheduling::{Candidate, Instance};

pub(super) struct Walk {
    pub graph: Graph,
    pub best: Candidate,
    steps: u32,
    improved_at: u32,
    /// The step until which each pair is tabu, by its hash. A pair is two tasks in an order that a
    /// move has reversed, or a task and a mode that it has left.
    tabu: Vec<u32>,
    path: Vec<usize>,
    /// What a change of mode is charged for each unit of time that it adds to the task. A long mode
    /// may shorten one path, but where machines are full it soon lengthens others.
    thrift: f64,
}

/// The best of the moves so far, with ties broken at random.
#[derive(Default)]
struct Choice {
    best: Option<(Move, i64)>,
    ties: u64,
}

impl Choice {
    fn score(&self) -> i64 {
        self.best.map_or(i64::MAX, |best| best.1)
    }

    fn offer(&mut self, step: Move, score: i64, random: &mut Random) {
        self.ties = if score < self.score() { 1 } else { self.ties + 1 };
        if self.ties == 1 || random.below(self.ties) == 0 {
            self.best = Some((step, score));
        }
    }
}

impl Walk {
    pub(super) fn new(graph: Graph, random: &mut Random) -> Self {
        let tabu = vec![0; (16 * graph.nodes.len()).next_power_of_two()];
        Self {
            best: graph.candidate(),
            graph,
            steps: 0,
            improved_at: 0,
            tabu,
            path: Vec::new(),
            thrift: MAX_THRIFT * random.fraction(),
        }
    }

    /// How many steps it has made since its best schedule.
    pub(super) fn idle_steps(&self) -> usize {
        (self.steps - self.improved_at) as usize
    }

    /// Takes the current schedule as the best.
    pub(super) fn keep(&mut self) {
        (self.best, self.improved_at) = (self.graph.candidate(), self.steps);
    }

    /// Makes a move if there is any, and returns the work.
    pub(super) fn step(&mut self, instance: &Instance, random: &mut Random) -> Option<u64> {
        critical_path(&self.graph, instance, random, &mut self.path);
        let (step, seen) = self.choose(instance, random)?;
        self.steps += 1;
        let is_shift = step.mode == self.graph.nodes[step.task].mode;
        let tenure = if is_shift { ORDER_TENURE } else { MODE_TENURE };
        let until = self.steps + (tenure + random.below(tenure)) as u32;
        let mask = self.tabu.len() - 1;
        pairs(&self.graph, step, true).for_each(|pair| self.tabu[pair & mask] = until);
        let visited = self.graph.apply(instance, step);
        if self.graph.target + self.graph.lateness < self.best.cost.value {
            self.keep();
        }
        Some(visited as u64 / 2 + MOVE_COST * seen)
    }

    /// The best move that is not tabu or promises a new best, or else any. It also counts the moves.
    fn choose(&self, instance: &Instance, random: &mut Random) -> Option<(Move, u64)> {
        let (graph, moves) = (&self.graph, Moves { graph: &self.graph, instance });
        let aspiration = self.best.cost.value - graph.target;
        let is_tabu = |step: Move| {
            pairs(graph, step, false)
                .any(|pair| self.tabu[pair & (self.tabu.len() - 1)] > self.steps)
        };
        let (mut allowed, mut any, mut seen) =
            (Choice::default(), Choice::default(), self.path.len() as u64);
        moves.shifts(&self.path, |step, estimate| {
            seen += 2;
            if estimate <= allowed.score() {
                if estimate < aspiration || !is_tabu(step) {
                    allowed.offer(step, estimate, random);
                } else {
                    any.offer(step, 0, random);
                }
            }
        });
        for &task in self.path.iter().filter(|&&task| !graph.pins[task].has_mode) {
            let node = &graph.nodes[task];
            for mode in (0..instance.tasks[task].modes.len()).filter(|&mode| mode != node.mode) {
                seen += 1;
                let added = instance.tasks[task].modes[mode].duration - node.duration;
                let extra = (self.thrift * added as f64) as i64;
                let Some((step, estimate)) =
                    moves.transfer(task, mode, allowed.score().saturating_sub(extra))
                else {
                    continue;
                };
                seen += 1;
                if is_tabu(step) {
                    any.offer(step, 0, random);
                } else {
                    allowed.offer(step, estimate + extra, random);
                }
            }
        }
        allowed.best.or(any.best).map(|best| (best.0, seen))
    }
}

/// The hashes of the pairs that `step` makes, or if `are_undone`, of those that it undoes.
fn pairs(graph: &Graph, step: Move, are_undone: bool) -> impl Iterator<Item = usize> {
    let hash = |a: usize, b: usize| {
        (((a as u64) << 32 | b as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 36) as usize
    };
    let (node, is_shift) = (&graph.nodes[step.task], step.mode == graph.nodes[step.task].mode);
    let is_forward = node.position < step.position;
    let passed = match is_shift {
        true if is_forward => &graph.sequences[node.machine][node.position + 1..=step.position],
        true => &graph.sequences[node.machine][step.position..node.position],
        false => &[],
    };
    let orders = passed.iter().map(move |&other| {
        if is_forward == are_undone { hash(step.task, other) } else { hash(other, step.task) }
    });
    let mode = graph.nodes.len() + if are_undone { node.mode } else { step.mode };
    orders.chain((!is_shift).then(|| hash(step.task, mode)))
}
