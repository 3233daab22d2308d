//! Coefficient tightening (Savelsbergh, 1994): no weight of an inequality need exceed the most by which
//! the sum can break its bound. The solutions are the same, and the linear relaxation is tighter.

use crate::engine::store::Outcome;
use crate::model::{Items, Kind, Sense};
use crate::presolve::{Rewriter, Sum};

pub(super) fn run(items: &Items, rewriter: &mut Rewriter) -> Outcome {
    for (place, item) in items.active() {
        let Kind::Linear(linear) = &item.kind else { continue };
        let is_weighted =
            linear.sense == Sense::AtMost && linear.terms.iter().any(|term| term.1.abs() > 1);
        let Some(mut sum) =
            is_weighted.then(|| Sum::new(linear, &mut rewriter.variables)).flatten()
        else {
            continue;
        };
        let most = |&term: &_| rewriter.variables.extent(term).1;
        let excess = sum.terms.iter().map(most).sum::<i128>() - sum.bound;
        if excess > 0 && sum.terms.iter().any(|term| term.1.abs() > excess) {
            sum.terms.iter_mut().for_each(|term| term.1 = term.1.clamp(-excess, excess));
            sum.bound = sum.terms.iter().map(most).sum::<i128>() - excess;
            rewriter.replace(place, &sum);
        }
    }
    Ok(())
}
