//! Several resources in one word, so that a heuristic tests them all with one subtraction.
//!
//! Each resource has a field, with a guard bit above it that a subtraction borrows if the demand is
//! more than is free.

use smallvec::SmallVec;

use crate::engine::store::State;
use crate::structure::schedule::Resource;

/// Some resources that share a word.
#[derive(Clone, Copy, Default)]
pub(super) struct Pool {
    /// The capacities, with the guard bits set.
    pub full: u64,
    guards: u64,
}

impl Pool {
    /// Whether `demands` fit into `free`, which has the guard bits set.
    #[inline]
    pub(super) fn fits(self, free: u64, demands: u64) -> bool {
        (free - demands) & self.guards == self.guards
    }
}

pub(crate) struct Pools {
    pub(super) pools: Vec<Pool>,
    /// For each resource that is no machine, its pool, its field's lowest bit and its capacity.
    fields: Vec<Option<(usize, u32, i64)>>,
}

impl Pools {
    pub(super) fn new(resources: &[Resource], state: &State) -> Self {
        let (mut pools, mut used) = (Vec::<Pool>::new(), u64::BITS);
        let mut add_field = |capacity: i64| {
            let width = i64::BITS - capacity.leading_zeros();
            if used + width >= u64::BITS {
                pools.push(Pool::default());
                used = 0;
            }
            let (number, guard) = (pools.len() - 1, 1 << (used + width));
            pools[number].full |= guard | (capacity as u64) << used;
            pools[number].guards |= guard;
            used += width + 1;
            (number, used - width - 1, capacity)
        };
        let capacities = resources.iter().map(|resource| state.max(resource.capacity));
        let fields =
            capacities.map(|capacity| (capacity != 1).then(|| add_field(capacity))).collect();
        Self { pools, fields }
    }

    pub(crate) fn capacity(&self, resource: usize) -> i64 {
        self.fields[resource].map_or(1, |field| field.2)
    }

    pub(super) fn is_machine(&self, resource: usize) -> bool {
        self.fields[resource].is_none()
    }

    /// Adds a demand for `resource` to a task's `demands`, unless the sum is above the capacity.
    pub(super) fn add(
        &self,
        resource: usize,
        demand: i64,
        demands: &mut SmallVec<[(usize, u64); 1]>,
    ) -> Option<()> {
        let (pool, shift, _) = self.fields[resource].filter(|field| demand <= field.2)?;
        if demands.last().is_none_or(|last| last.0 != pool) {
            demands.push((pool, 0));
        }
        let packed = &mut demands.last_mut()?.1;
        let fits = self.pools[pool].fits(self.pools[pool].full - *packed, (demand as u64) << shift);
        fits.then(|| *packed += (demand as u64) << shift)
    }
}
