//! Replacing two arcs by two others. This moves long parts of routes, which insertion cannot.

use super::plan::Plan;
use crate::subsolvers::routing::instance::Instance;

impl Plan {
    /// Joins the stops `a` and `b`, if the four arcs alone cost less than `allowance` more. Within a
    /// route it reverses the part between them (2-opt), and else it exchanges the ends of the routes
    /// (2-opt*). It returns whether it has.
    pub(super) fn join(&mut self, instance: &Instance, [a, b]: [usize; 2], allowance: i64) -> bool {
        let (Some((number, rank)), Some((other, other_rank))) = (self.find(a), self.find(b)) else {
            return false;
        };
        self.steps += (rank + other_rank) as u64;
        let (visits, costs) = (&self.routes[number].visits, &instance.costs);
        if number == other {
            let (start, end) = (rank.min(other_rank), rank.max(other_rank));
            let added = costs.get(visits[start].place, visits[end].place)
                + costs.get(visits[start + 1].place, visits[end + 1].place);
            let is_cheap = added - visits[start + 1].leg - visits[end + 1].leg < allowance;
            if !is_cheap || end == start + 1 {
                return false;
            }
            self.change(instance, number, |visits| visits[start + 1..=end].reverse());
        } else {
            let (after, others) = (&visits[rank + 1], &self.routes[other].visits);
            let added = costs.get(a, b) + costs.get(others[other_rank - 1].place, after.place);
            if added - after.leg - others[other_rank].leg >= allowance {
                return false;
            }
            self.exchange_tails(instance, [(number, rank + 1), (other, other_rank)]);
        }
        true
    }
}
