//! The order of the tasks that a neighbourhood keeps, without their times: a partial-order schedule
//! (Policella et al., 2004; Godard, Laborie and Nuijten, 2005).
//!
//! Each task takes its share of a resource from tasks that end before it, and then follows those. So
//! the kept tasks fit their resources wherever they move.

use fixedbitset::FixedBitSet;

use crate::engine::store::{Outcome, State, View};
use crate::subsolvers::scheduling::{Candidate, Instance};

#[derive(Default)]
pub(super) struct PartialOrder {
    /// The end of a task and the start of one that follows it, in the order of time.
    arcs: Vec<[View; 2]>,
}

/// A share of a resource, and the task that has used it last.
struct Share {
    amount: i64,
    holder: Option<usize>,
}

impl PartialOrder {
    pub(super) fn new(instance: &Instance, base: &Candidate, is_free: &FixedBitSet) -> Self {
        let mut kept: Vec<usize> = is_free.zeroes().collect();
        kept.sort_by_key(|&task| base.starts[task]);
        let whole =
            |resource| vec![Share { amount: instance.pools.capacity(resource), holder: None }];
        let mut shares: Vec<Vec<Share>> = (0..instance.setups.len()).map(whole).collect();
        let mut arcs = Vec::new();
        for task in kept {
            let mut holders = Vec::new();
            for &(resource, demand) in &base.mode(instance, task).claims {
                let free_from =
                    |share: &Share| share.holder.map(|holder| base.end(instance, holder));
                let (shares, mut needed) = (&mut shares[resource], demand);
                // Taking what was given up last leaves the other shares the most room.
                shares.sort_by_key(|share| free_from(share));
                let ended =
                    shares.partition_point(|share| free_from(share) <= Some(base.starts[task]));
                for share in shares[..ended].iter_mut().rev() {
                    let taken = share.amount.min(needed);
                    (share.amount, needed) = (share.amount - taken, needed - taken);
                    holders.extend(share.holder.filter(|_| taken > 0));
                }
                shares.retain(|share| share.amount > 0);
                shares.push(Share { amount: demand - needed, holder: Some(task) });
            }
            holders.sort_unstable();
            holders.dedup();
            let end =
                |holder: usize| instance.tasks[holder].start + base.mode(instance, holder).duration;
            arcs.extend(
                holders.into_iter().map(|holder| [end(holder), instance.tasks[task].start]),
            );
        }
        Self { arcs }
    }

    pub(super) fn len(&self) -> usize {
        self.arcs.len()
    }

    /// Pushes the earliest times forwards along the arcs, and the latest backwards.
    pub(super) fn propagate(&self, state: &mut State) -> Outcome {
        let mirrored = self.arcs.iter().rev().map(|&[end, start]| [-start, -end]);
        self.arcs.iter().copied().chain(mirrored).try_for_each(|[before, after]| {
            state.set_min(after, state.min(before), |why| why.cite_min(before))
        })
    }
}
