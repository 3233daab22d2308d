//! Good schedules that differ from each other.
//!
//! A search without a time limit cannot plan when to converge. So it runs in epochs, each twice as
//! long as the last. Within one, the least distance between the members falls steadily to zero
//! (Segura et al., 2016), which moves the search from exploring to refining.

use super::{Candidate, Cost};
use crate::parameters::scheduling::FIRST_DISTANCE;
use crate::random::Random;

pub(crate) struct Population {
    members: Vec<Candidate>,
    size: usize,
    /// The children that each member has in this epoch, on average.
    generations: usize,
    children: usize,
    /// The least distance at the start of the epoch.
    spread: f64,
}

impl Population {
    pub(crate) fn new(size: usize, generations: usize) -> Self {
        Self { members: Vec::new(), size, generations, children: 0, spread: 0.0 }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub(crate) fn worst(&self) -> Option<Cost> {
        self.members.iter().map(|member| member.cost).max()
    }

    /// Two different members, unless new ones are wanted.
    pub(crate) fn parents(&self, random: &mut Random) -> Option<[&Candidate; 2]> {
        let first = random.place(self.size);
        let second = (first + 1 + random.place(self.size - 1)) % self.size;
        (self.members.len() == self.size).then(|| [&self.members[first], &self.members[second]])
    }

    /// Lets `child` take the place of its neighbours if it beats them, or else of the worst member.
    /// It returns the work that this takes.
    pub(crate) fn admit(&mut self, child: Candidate) -> u64 {
        let work = (self.members.len() * child.starts.len() / 4) as u64;
        if self.members.len() < self.size {
            let distances = self.members.iter().map(|member| member.distance(&child) as f64);
            self.spread =
                FIRST_DISTANCE * distances.sum::<f64>() / self.members.len().max(1) as f64;
            self.members.push(child);
            return work;
        }
        self.children += 1;
        let left = 1.0 - self.children as f64 / (self.size * self.generations) as f64;
        let worst = |places: &mut dyn Iterator<Item = usize>| {
            places.max_by_key(|&place| self.members[place].cost)
        };
        let weakest =
            worst(&mut (0..self.size)).filter(|&place| child.cost <= self.members[place].cost);
        if let Some(weakest) = weakest {
            let is_near =
                |&place: &usize| self.members[place].distance(&child) as f64 <= left * self.spread;
            let near: Vec<usize> = (0..self.size).filter(is_near).collect();
            if near.iter().all(|&place| child.cost <= self.members[place].cost) {
                let place = worst(&mut near.into_iter()).unwrap_or(weakest);
                self.members[place] = child;
            }
        }
        if left <= 0.0 {
            self.next_epoch();
        }
        weakest.map_or(0, |_| work)
    }

    /// Only the best member stays.
    fn next_epoch(&mut self) {
        self.members.sort_by_key(|member| member.cost);
        self.members.truncate(1);
        let grow = |count: usize| (count as f64 * std::f64::consts::SQRT_2).ceil() as usize;
        (self.size, self.generations, self.children) = (grow(self.size), grow(self.generations), 0);
    }
}
