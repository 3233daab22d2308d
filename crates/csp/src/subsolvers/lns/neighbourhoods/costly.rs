//! Varies the variables behind one or two terms of the objective that are above their least values.

use crate::random::Random;
use crate::subsolvers::lns::Base;

pub(super) fn rank(base: &Base, random: &mut Random) -> Vec<u64> {
    let paid = base
        .layout
        .costs
        .iter()
        .filter(|&&(side, least)| side.orient(base.value(side.var())) > least);
    let paid = Vec::from_iter(paid.map(|term| term.0.var()));
    let seeds = Vec::from_iter(
        (0..=random.below(2)).filter_map(|_| paid.get(random.place(paid.len())).copied()),
    );
    base.layout.nearest(&seeds, base.wanted, random)
}
