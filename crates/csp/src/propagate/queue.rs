//! The filters that wait to run.

use super::Priority;

const PRIORITIES: usize = Priority::Slowest as usize + 1;

/// A filter's flags hold its priority in the low bits, and these above.
const WAITING: u8 = 4;
const RETIRED: u8 = 8;

#[derive(Clone, Debug, Default)]
struct Ring {
    /// A power of two.
    places: Box<[u32]>,
    head: usize,
    tail: usize,
}

/// First in, first out, within each priority.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    flags: Vec<u8>,
    rings: [Ring; PRIORITIES],
    /// The entailed filters, in the order in which backtracking revives them.
    retired: Vec<u32>,
}

impl Queue {
    pub(super) fn new(priorities: &[Priority]) -> Self {
        let ring = |rank| {
            let filters = priorities.iter().filter(|&&priority| priority as usize == rank).count();
            Ring { places: vec![0; filters.next_power_of_two()].into(), head: 0, tail: 0 }
        };
        let flags = priorities.iter().map(|&priority| priority as u8).collect();
        Self { flags, rings: std::array::from_fn(ring), retired: Vec::new() }
    }

    /// Queues `filter`, unless it is waiting or retired.
    #[inline]
    pub(super) fn push(&mut self, filter: u32) {
        let flags = &mut self.flags[filter as usize];
        if *flags < WAITING {
            let ring = &mut self.rings[usize::from(*flags)];
            *flags |= WAITING;
            ring.places[ring.tail & (ring.places.len() - 1)] = filter;
            ring.tail += 1;
        }
    }

    /// The next filter. It stays in the queue until it is released or retired, so its own changes
    /// do not wake it, and a panic in it leaves the queue sound.
    #[inline]
    pub(super) fn front(&self) -> Option<u32> {
        let ring = self.rings.iter().find(|ring| ring.head != ring.tail)?;
        Some(ring.places[ring.head & (ring.places.len() - 1)])
    }

    /// Takes out `filter`, which was at the front.
    #[inline]
    pub(super) fn release(&mut self, filter: u32) {
        let flags = &mut self.flags[filter as usize];
        *flags &= !WAITING;
        self.rings[usize::from(*flags) % PRIORITIES].head += 1;
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        while let Some(filter) = self.front() {
            self.release(filter);
        }
    }

    /// Queues every filter that is not retired.
    pub(super) fn fill(&mut self) {
        (0..self.flags.len() as u32).for_each(|filter| self.push(filter));
    }

    /// Takes out `filter`, which was at the front, until backtracking revives it.
    #[inline]
    pub(super) fn retire(&mut self, filter: u32) {
        self.release(filter);
        self.flags[filter as usize] |= RETIRED;
        self.retired.push(filter);
    }

    #[inline]
    pub(super) fn retired_count(&self) -> usize {
        self.retired.len()
    }

    /// Revives all but the first `count` retired filters.
    #[inline]
    pub(super) fn revive(&mut self, count: usize) {
        for &filter in &self.retired[count..] {
            self.flags[filter as usize] &= !RETIRED;
        }
        self.retired.truncate(count);
    }
}
