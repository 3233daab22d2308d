//! The moves of the tasks on a critical path, each with an estimate of the lateness after it.
//!
//! Within a block, a task moves to or from either end (N7; Zhang et al., 2007), and the estimate is
//! that of Balas and Vazacopoulos (1998). A task with several modes also moves to the best places
//! on its other machines (Mastrolilli and Gambardella, 2000).

use super::graph::{Graph, Move, NONE, Node};
use crate::parameters::scheduling::MAX_SHIFT;
use crate::random::Random;
use crate::subsolvers::scheduling::{Instance, Seat};

/// A random one of the longest paths, from its end to its start.
pub(super) fn critical_path(
    graph: &Graph,
    instance: &Instance,
    random: &mut Random,
    path: &mut Vec<usize>,
) {
    let nodes = &graph.nodes;
    let mut pick = |tasks: &mut dyn Iterator<Item = usize>| {
        tasks
            .zip(1..)
            .filter(|&(_, seen)| seen == 1 || random.below(seen) == 0)
            .last()
            .map(|picked| picked.0)
    };
    let is_latest = |&sink: &usize| nodes[sink].end + nodes[sink].due == graph.lateness;
    let mut next = pick(&mut graph.sinks.iter().copied().filter(is_latest));
    path.clear();
    while let Some(task) = next {
        path.push(task);
        let node = &nodes[task];
        let is_tight = |other: usize, pause: i64| {
            nodes.get(other).is_some_and(|other| other.end + pause == node.head())
        };
        let on_machine = is_tight(node.previous, node.pauses[0]).then_some(node.previous);
        next = if node.job_head < node.head() {
            on_machine
        } else {
            let in_job =
                instance.predecessors[task].iter().filter(|link| is_tight(link.other, link.delay));
            pick(&mut in_job.map(|link| link.other).chain(on_machine))
        };
    }
}

pub(super) struct Moves<'a> {
    pub graph: &'a Graph,
    pub instance: &'a Instance,
}

impl Moves<'_> {
    /// Visits the shifts within each block of `path`, with their estimates.
    pub(super) fn shifts(&self, path: &[usize], mut visit: impl FnMut(Move, i64)) {
        let nodes = &self.graph.nodes;
        for block in path
            .chunk_by(|&later, &earlier| nodes[later].previous == earlier)
            .filter(|block| block.len() > 1)
        {
            let (first, last) = (&nodes[block[block.len() - 1]], &nodes[block[0]]);
            let sequence = &self.graph.sequences[first.machine];
            let has_setups = self.instance.setups[first.machine].is_some();
            // Without set-ups, only a task that can start sooner or end later shortens a whole path.
            let may_lead =
                has_setups || block.iter().any(|&task| nodes[task].release < first.head());
            let may_trail =
                has_setups || block.iter().any(|&task| nodes[task].due < last.tail - last.duration);
            let (first, last) = (first.position, last.position);
            let mut shift = |from: usize, to: usize| {
                if let Some(estimate) = self.estimate_shift(sequence, from, to) {
                    visit(
                        Move {
                            task: sequence[from],
                            mode: nodes[sequence[from]].mode,
                            position: to,
                        },
                        estimate,
                    );
                }
            };
            let mut both_ways = |low: usize, high: usize| {
                shift(low, high);
                if high > low + 1 {
                    shift(high, low);
                }
            };
            if may_lead {
                (first + 1..=last.min(first + MAX_SHIFT)).for_each(|other| both_ways(first, other));
            }
            if may_trail {
                let others =
                    (first + usize::from(may_lead)).max(last.saturating_sub(MAX_SHIFT))..last;
                others.for_each(|other| both_ways(other, last));
            }
            for low in (first + 1..last).filter(|_| has_setups) {
                (low + 1..last.min(low + 4)).for_each(|high| both_ways(low, high));
            }
        }
    }

    /// The longest path through the tasks that change places, unless the shift may close a cycle.
    fn estimate_shift(&self, sequence: &[usize], from: usize, to: usize) -> Option<i64> {
        let (task, passed) = (sequence[from], sequence[to]);
        if from < to {
            let order = sequence[from + 1..=to].iter().chain([&task]);
            self.may_follow(task, passed).then(|| self.longest_through(task, order, passed))
        } else {
            let order = [&task].into_iter().chain(&sequence[to..from]);
            self.may_precede(task, passed).then(|| self.longest_through(passed, order, task))
        }
    }

    /// The longest path through the tasks that are now from `first` to `last` on a machine, if they
    /// were in the given order.
    #[inline]
    fn longest_through<'a>(
        &self,
        first: usize,
        order: impl Iterator<Item = &'a usize>,
        last: usize,
    ) -> i64 {
        let nodes = &self.graph.nodes;
        let setups = self.instance.setups[nodes[first].machine].as_deref();
        let pause = |a: usize, b: &Node| {
            setups.filter(|_| a != NONE).map_or(0, |setups| setups.between(a, b.seat))
        };
        let (mut end, mut seat) =
            nodes.get(nodes[first].previous).map_or((i64::MIN, NONE), |node| (node.end, node.seat));
        let mut longest = i64::MIN;
        for node in order.map(|&task| &nodes[task]) {
            (end, seat) = (node.job_head.max(end + pause(seat, node)) + node.duration, node.seat);
            longest = longest.max(end + node.job_tail);
        }
        nodes
            .get(nodes[last].next)
            .map_or(longest, |next| longest.max(end + pause(seat, next) + next.tail))
    }

    /// The best place for `task` in another mode with its estimate, if it can be at most `wanted`.
    pub(super) fn transfer(&self, task: usize, mode: usize, wanted: i64) -> Option<(Move, i64)> {
        let (nodes, chosen) = (&self.graph.nodes, &self.instance.tasks[task].modes[mode]);
        let (node, (release, due)) = (&nodes[task], self.graph.window(self.instance, task, mode));
        let (head, tail) = (node.job_head.max(release), node.job_tail.max(due));
        let unhindered = Some(head + chosen.duration + tail).filter(|&least| least <= wanted)?;
        let (machine, place) = match chosen.machines.first() {
            Some(&Seat { machine, place }) if machine != node.machine => (machine, place),
            Some(_) => {
                let length = node.head() + node.tail - node.duration + chosen.duration;
                return Some((Move { task, mode, position: node.position }, length));
            }
            None => return Some((Move { task, mode, position: 0 }, unhindered)),
        };
        let (sequence, setups) =
            (&self.graph.sequences[machine], self.instance.setups[machine].as_deref());
        let pause = |a: usize, b: usize| setups.map_or(0, |setups| setups.between(a, b));
        // The places worth trying lie between the last that cannot delay it and the first that it cannot delay.
        let early = sequence.partition_point(|&other| nodes[other].end <= head);
        let late = sequence.partition_point(|&other| nodes[other].tail > tail);
        let places = (early.min(late)..=early.max(late)).map(|position| {
            let [before, after] =
                [position.wrapping_sub(1), position].map(|at| sequence.get(at).copied());
            let head = before
                .map_or(head, |other| head.max(nodes[other].end + pause(nodes[other].seat, place)));
            let tail = after.map_or(tail, |other| {
                tail.max(nodes[other].tail + pause(place, nodes[other].seat))
            });
            (position, head + chosen.duration + tail, before, after)
        });
        let mut best = None;
        for (position, estimate, before, after) in places {
            if estimate <= best.map_or(wanted, |(_, least)| least - 1)
                && before.is_none_or(|other| self.may_follow(task, other))
                && after.is_none_or(|other| self.may_precede(task, other))
            {
                best = Some((Move { task, mode, position }, estimate));
            }
        }
        best
    }

    #[inline]
    fn may_follow(&self, task: usize, other: usize) -> bool {
        !self.instance.successors[task].iter().any(|link| self.graph.may_reach(link.other, other))
    }

    #[inline]
    fn may_precede(&self, task: usize, other: usize) -> bool {
        !self.instance.predecessors[task].iter().any(|link| self.graph.may_reach(other, link.other))
    }
}
