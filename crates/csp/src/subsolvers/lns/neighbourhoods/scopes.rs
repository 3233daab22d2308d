//! Varies the variables of a few long constraints, such as some rows or columns of an array.

use crate::random::Random;
use crate::subsolvers::lns::Base;

pub(super) fn rank(base: &Base, random: &mut Random) -> Vec<u64> {
    let (layout, mut ranks, mut taken) = (base.layout, vec![0; base.vars().len()], 0);
    for rank in (1..=base.wanted as u64).rev() {
        let constraints = layout.constraints_of(base.vars()[random.place(ranks.len())]);
        let drawn = (0..3).filter_map(|_| constraints.get(random.place(constraints.len())));
        let longest =
            drawn.map(|&number| &layout.scopes[number as usize]).max_by_key(|scope| scope.len());
        for place in longest.into_iter().flatten().filter_map(|&var| layout.place(var)) {
            (ranks[place], taken) = (rank.max(ranks[place]), taken + 1);
        }
        if taken >= base.wanted {
            break;
        }
    }
    ranks
}
