//! Varies the variables that constraints link most closely to one or two.

use crate::random::Random;
use crate::subsolvers::lns::Base;

pub(super) fn rank(base: &Base, random: &mut Random) -> Vec<u64> {
    let seeds =
        Vec::from_iter((0..=random.below(2)).map(|_| base.vars()[random.place(base.vars().len())]));
    base.layout.nearest(&seeds, base.wanted, random)
}
