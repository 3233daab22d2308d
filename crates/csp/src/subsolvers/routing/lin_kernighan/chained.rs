//! The search itself: chains of 2-opt moves, and a kick whenever none improves the tour.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::cycle::Cycle;
use crate::parameters::routing::{
    CHAIN_BREADTHS, CHAIN_DEPTH, CHAIN_NEIGHBOURS, KICK_TEMPERATURE, STEPS_PER_LINK,
};
use crate::random::Random;
use crate::subsolvers::routing::instance::Matrix;

pub(super) struct Chained {
    costs: Matrix,
    neighbours: Vec<Vec<usize>>,
    cycle: Cycle,
    length: i64,
    /// The length before the last kick.
    settled: Option<i64>,
    /// The length and the order of the best tour.
    pub best: Option<(i64, Vec<usize>)>,
    /// The places from which a chain may still gain, and whether each place is among them.
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// The arcs that the current chain has added, which it may not remove.
    added: Vec<[usize; 2]>,
    temperature: f64,
    random: Random,
}

impl Chained {
    /// `costs` is symmetric, and has at least five places.
    pub(super) fn new(costs: Matrix, places: usize, seed: u64) -> Self {
        let (neighbours, order) = (costs.neighbours(0..places), nearest_first(&costs, places));
        let arcs = order.iter().zip(order.iter().cycle().skip(1));
        Self {
            length: arcs.map(|(&from, &to)| costs.get(from, to)).sum(),
            cycle: Cycle::new(order),
            settled: None,
            best: None,
            queue: (0..places).collect(),
            is_queued: vec![true; places],
            added: Vec::new(),
            temperature: KICK_TEMPERATURE * spread(&costs, &neighbours),
            random: Random::new(seed),
            costs,
            neighbours,
        }
    }

    /// Tries the chains from one place, or else kicks. It returns the steps that it has taken.
    pub(super) fn iterate(&mut self) -> u64 {
        if let Some(first) = self.queue.pop_front() {
            self.is_queued[first] = false;
            for is_forward in [true, false] {
                let last = self.cycle.beside(first, is_forward);
                self.added.clear();
                self.length -= self.extend(first, last, self.costs.get(first, last)).unwrap_or(0);
            }
        } else {
            self.settle();
            self.kick();
        }
        std::mem::take(&mut self.cycle.steps)
    }

    /// Extends a chain that has gained `gain` without the arc from `first` to `last`, which closes the
    /// tour. If that leads to a shorter tour it returns by how much, and else it changes nothing.
    fn extend(&mut self, first: usize, last: usize, gain: i64) -> Option<i64> {
        let (is_forward, depth) = (self.cycle.beside(first, true) == last, self.added.len());
        let mut links = SmallVec::<[_; CHAIN_NEIGHBOURS]>::new();
        let near = self.neighbours[last].iter().take(CHAIN_NEIGHBOURS);
        for &to in near.take_while(|&&to| self.costs.get(last, to) < gain) {
            let freed = self.cycle.beside(to, !is_forward);
            let is_added = |arc: &[usize; 2]| *arc == [to, freed] || *arc == [freed, to];
            if to != first && freed != last && !self.added.iter().any(is_added) {
                links.push((self.costs.get(last, to) - self.costs.get(to, freed), to, freed));
            }
        }
        self.cycle.steps += STEPS_PER_LINK * (1 + links.len() as u64);
        links.sort_unstable();
        for &(loss, to, freed) in links.iter().take(*CHAIN_BREADTHS.get(depth).unwrap_or(&1)) {
            let (mark, closed) = (self.cycle.mark(), gain - loss - self.costs.get(freed, first));
            if is_forward {
                self.cycle.flip(last, freed);
            } else {
                self.cycle.flip(freed, last);
            }
            self.added.push([last, to]);
            let deeper =
                || (depth < CHAIN_DEPTH).then(|| self.extend(first, freed, gain - loss))?;
            if let gained @ Some(_) = Some(closed).filter(|&closed| closed > 0).or_else(deeper) {
                [first, last, to, freed].into_iter().for_each(|place| self.enqueue(place));
                return gained;
            }
            self.added.pop();
            self.cycle.undo(mark);
        }
        None
    }

    /// Keeps a local optimum, unless it is too much worse than the tour that was kicked.
    fn settle(&mut self) {
        let allowance = -self.temperature * (1.0 - self.random.fraction()).ln();
        if let Some(settled) = self.settled.filter(|&was| (self.length - was) as f64 > allowance) {
            self.cycle.undo(0);
            self.length = settled;
        }
        self.cycle.commit();
        self.settled = Some(self.length);
        if self.best.as_ref().is_none_or(|best| self.length < best.0) {
            self.best = Some((self.length, self.cycle.order().to_vec()));
        }
    }

    /// A double bridge among nearby places, which no chain undoes: three parts swap their order.
    fn kick(&mut self) {
        let near = &self.neighbours[self.random.place(self.neighbours.len())];
        let mut cuts = [(); 4].map(|()| self.cycle.position(near[self.random.place(near.len())]));
        cuts.sort_unstable();
        if cuts.windows(2).any(|pair| pair[0] == pair[1]) {
            return;
        }
        let [a, b, c, d] = cuts.map(|cut| self.cycle.order()[cut]);
        let [after_a, after_b, after_c, after_d] =
            [a, b, c, d].map(|end| self.cycle.beside(end, true));
        for (end, old, new) in [
            (a, after_a, after_c),
            (b, after_b, after_d),
            (c, after_c, after_a),
            (d, after_d, after_b),
        ] {
            self.length += self.costs.get(end, new) - self.costs.get(end, old);
            [end, old].into_iter().for_each(|place| self.enqueue(place));
        }
        cuts.windows(2).for_each(|part| self.cycle.reverse(part[0] + 1, part[1] - part[0]));
        self.cycle.reverse(cuts[0] + 1, cuts[3] - cuts[0]);
    }

    fn enqueue(&mut self, place: usize) {
        if !std::mem::replace(&mut self.is_queued[place], true) {
            self.queue.push_back(place);
        }
    }
}

/// The tour that always goes on to the nearest place that is left.
fn nearest_first(costs: &Matrix, places: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..places).collect();
    for done in 1..places {
        let row = costs.row(order[done - 1]);
        let nearest = (done..places).min_by_key(|&position| row[order[position]]);
        order.swap(done, nearest.unwrap_or(done));
    }
    order
}

/// How much farther a place's fourth neighbour is than its first, on average.
fn spread(costs: &Matrix, neighbours: &[Vec<usize>]) -> f64 {
    let step =
        |(place, near): (usize, &Vec<usize>)| costs.get(place, near[3]) - costs.get(place, near[0]);
    neighbours.iter().enumerate().map(step).sum::<i64>() as f64 / neighbours.len() as f64
}
