//! The disjunctive graph of a shop: the order on each machine, and the longest paths that it gives.

use crate::subsolvers::scheduling::{Candidate, Cost, Instance, Seat};

/// No task, or no machine.
pub(super) const NONE: usize = usize::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub mode: usize,
    pub duration: i64,
    pub machine: usize,
    /// Its place among the tasks that can run on the machine, for the set-up times.
    pub seat: usize,
    /// Its place in the machine's sequence.
    pub position: usize,
    /// Its neighbours on the machine.
    pub previous: usize,
    pub next: usize,
    /// The set-up times before and after it.
    pub pauses: [i64; 2],
    /// Its earliest end.
    pub end: i64,
    /// The longest path from its start: its lateness is its start plus this.
    pub tail: i64,
    /// Its earliest start, and the longest path from its end, if it had no machine.
    pub job_head: i64,
    pub job_tail: i64,
    /// The start of its window, and the negated end.
    pub release: i64,
    pub due: i64,
    /// Its place in the topological order.
    pub rank: usize,
}

impl Node {
    #[inline]
    pub(super) fn head(&self) -> i64 {
        self.end - self.duration
    }
}

/// What is fixed of a task so that side constraints hold.
#[derive(Clone, Copy, Default)]
pub(super) struct Pin {
    pub start: Option<i64>,
    pub has_mode: bool,
}

/// A task goes to `position` among the other tasks on the machine of `mode`.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub task: usize,
    pub mode: usize,
    pub position: usize,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub sequences: Vec<Vec<usize>>,
    pub pins: Vec<Pin>,
    /// The makespan that is wanted.
    pub target: i64,
    /// The most by which a task misses the target or its window.
    pub lateness: i64,
    order: Vec<usize>,
    /// The tasks at which a longest path can end.
    pub sinks: Vec<usize>,
    /// Scratch for mending the order.
    is_dragged: Vec<bool>,
    dragged: Vec<usize>,
}

impl Graph {
    /// The graph that has the modes of `candidate`, and on each machine the order of its starts.
    pub(super) fn new(
        instance: &Instance,
        candidate: &Candidate,
        pins: Vec<Pin>,
        target: i64,
    ) -> Self {
        let count = instance.tasks.len();
        let mut graph = Self {
            nodes: vec![Node::default(); count],
            sequences: vec![Vec::new(); instance.setups.len()],
            pins,
            target,
            lateness: 0,
            order: instance.order_by(&mut candidate.starts.clone()),
            sinks: Vec::new(),
            is_dragged: vec![false; count],
            dragged: Vec::new(),
        };
        for rank in 0..count {
            let task = graph.order[rank];
            graph.nodes[task].rank = rank;
            graph.insert(instance, Move { task, mode: candidate.modes[task], position: NONE });
        }
        graph.aim_at(instance, target);
        graph
    }

    pub(super) fn candidate(&self) -> Candidate {
        Candidate {
            starts: self.nodes.iter().map(Node::head).collect(),
            modes: self.nodes.iter().map(|node| node.mode).collect(),
            cost: Cost { violation: 0, value: self.target + self.lateness },
        }
    }

    pub(super) fn aim_at(&mut self, instance: &Instance, target: i64) {
        self.target = target;
        (0..self.nodes.len()).for_each(|task| self.set_window(instance, task));
        // A task is no sink if a successor is always at least as late.
        let dues = |task: usize| {
            let modes = instance.tasks[task].modes.iter().enumerate();
            modes.map(move |(number, mode)| (number, mode.duration, task))
        };
        let due = |(mode, _, task): (usize, i64, usize)| self.window(instance, task, mode).1;
        let is_sink = |&task: &usize| {
            let most = dues(task).map(due).max();
            !instance.successors[task].iter().any(|link| {
                dues(link.other).map(|later| link.delay + later.1 + due(later)).min() >= most
            })
        };
        self.sinks = (0..self.nodes.len()).filter(is_sink).collect();
        self.update(instance, 0, self.nodes.len());
    }

    /// The release and the negated due time that `task` has in a mode.
    pub(super) fn window(&self, instance: &Instance, task: usize, mode: usize) -> (i64, i64) {
        let (tail, mode) = (instance.tasks[task].tail, &instance.tasks[task].modes[mode]);
        let (release, deadline) = self.pins[task]
            .start
            .map_or((mode.release, mode.deadline), |start| (start, start + mode.duration));
        (release, tail.map_or(-deadline, |tail| (tail - self.target).max(-deadline)))
    }

    fn set_window(&mut self, instance: &Instance, task: usize) {
        (self.nodes[task].release, self.nodes[task].due) =
            self.window(instance, task, self.nodes[task].mode);
    }

    /// Makes a move that closes no cycle, and returns how many nodes that has visited.
    pub(super) fn apply(&mut self, instance: &Instance, step: Move) -> usize {
        let old = self.nodes[step.task];
        if old.machine != NONE {
            self.sequences[old.machine].remove(old.position);
            self.link(instance, old.machine, old.position);
        }
        self.insert(instance, step);
        self.set_window(instance, step.task);
        self.reorder(instance, step.task);
        let new = self.nodes[step.task];
        let rank = |task: usize| self.nodes.get(task).map_or(new.rank, |node| node.rank);
        let (first, last) = (new.rank.min(rank(old.next)), new.rank.max(rank(old.previous)));
        self.update(instance, first, last + 1);
        self.nodes.len() - first + last
    }

    /// A position beyond the sequence means its end.
    fn insert(&mut self, instance: &Instance, Move { task, mode, position }: Move) {
        let chosen = &instance.tasks[task].modes[mode];
        let Seat { machine, place: seat } =
            chosen.machines.first().copied().unwrap_or(Seat { machine: NONE, place: 0 });
        let node = &mut self.nodes[task];
        *node = Node {
            mode,
            duration: chosen.duration,
            machine,
            seat,
            previous: NONE,
            next: NONE,
            pauses: [0; 2],
            ..*node
        };
        if let Some(sequence) = self.sequences.get_mut(machine) {
            let position = position.min(sequence.len());
            sequence.insert(position, task);
            self.link(instance, machine, position);
        }
    }

    /// Mends the positions and neighbours on `machine` after a change at `position`.
    fn link(&mut self, instance: &Instance, machine: usize, position: usize) {
        let sequence = &self.sequences[machine];
        (position..sequence.len()).for_each(|later| self.nodes[sequence[later]].position = later);
        for gap in position..=(position + 1).min(sequence.len()) {
            let [before, after] =
                [gap.wrapping_sub(1), gap].map(|at| sequence.get(at).copied().unwrap_or(NONE));
            let seats = self.nodes.get(before).zip(self.nodes.get(after));
            let pause = seats
                .zip(instance.setups[machine].as_ref())
                .map_or(0, |((a, b), setups)| setups.between(a.seat, b.seat));
            if let Some(node) = self.nodes.get_mut(before) {
                (node.next, node.pauses[1]) = (after, pause);
            }
            if let Some(node) = self.nodes.get_mut(after) {
                (node.previous, node.pauses[0]) = (before, pause);
            }
        }
    }

    /// Restores the topological order after `task` has moved (Marchetti-Spaccamela et al., 1996): it
    /// passes its new neighbour, and drags along whatever must stay on that side of it.
    fn reorder(&mut self, instance: &Instance, task: usize) {
        let Node { previous, next, rank, .. } = self.nodes[task];
        let rank_of = |other: usize| self.nodes.get(other).map_or(rank, |node| node.rank);
        let (end, is_forward) = if rank_of(previous) > rank {
            (rank_of(previous), true)
        } else {
            (rank_of(next).min(rank), false)
        };
        let links = if is_forward { &instance.predecessors } else { &instance.successors };
        let nth = |steps: usize| if is_forward { rank + steps } else { rank - steps };
        let mut kept = 0;
        for steps in 0..=rank.abs_diff(end) {
            let other = self.order[nth(steps)];
            let neighbour =
                if is_forward { self.nodes[other].previous } else { self.nodes[other].next };
            if other == task
                || self.is_dragged.get(neighbour) == Some(&true)
                || links[other].iter().any(|link| self.is_dragged[link.other])
            {
                self.is_dragged[other] = true;
                self.dragged.push(other);
            } else {
                (self.order[nth(kept)], self.nodes[other].rank) = (other, nth(kept));
                kept += 1;
            }
        }
        for (other, steps) in self.dragged.drain(..).zip(kept..) {
            (self.order[nth(steps)], self.nodes[other].rank) = (other, nth(steps));
            self.is_dragged[other] = false;
        }
    }

    /// Computes the heads from the rank `first` on, and the tails before the rank `last`.
    fn update(&mut self, instance: &Instance, first: usize, last: usize) {
        let nodes = &mut self.nodes[..];
        for &task in &self.order[first..] {
            let ends =
                instance.predecessors[task].iter().map(|link| nodes[link.other].end + link.delay);
            let (node, job_head) = (&nodes[task], ends.fold(nodes[task].release, i64::max));
            let head = nodes
                .get(node.previous)
                .map_or(job_head, |previous| job_head.max(previous.end + node.pauses[0]));
            (nodes[task].job_head, nodes[task].end) = (job_head, head + node.duration);
        }
        for &task in self.order[..last].iter().rev() {
            let tails =
                instance.successors[task].iter().map(|link| nodes[link.other].tail + link.delay);
            let (node, job_tail) = (&nodes[task], tails.fold(nodes[task].due, i64::max));
            let tail = nodes
                .get(node.next)
                .map_or(job_tail, |next| job_tail.max(next.tail + node.pauses[1]));
            (nodes[task].job_tail, nodes[task].tail) = (job_tail, tail + node.duration);
        }
        let latenesses = self.sinks.iter().map(|&sink| nodes[sink].end + nodes[sink].due);
        self.lateness = latenesses.max().unwrap_or(0);
    }

    /// Whether a path may lead from one task to the other. If this is false, none does.
    #[inline]
    pub(super) fn may_reach(&self, from: usize, to: usize) -> bool {
        let (a, b) = (&self.nodes[from], &self.nodes[to]);
        from == to || (a.rank < b.rank && a.end <= b.head() && a.tail - a.duration >= b.tail)
    }
}
