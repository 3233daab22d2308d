//! Varies the variables at their least value, such as the sets that a cover leaves out.

use crate::random::Random;
use crate::subsolvers::lns::Base;

pub(super) fn rank(base: &Base, _: &mut Random) -> Vec<u64> {
    base.vars().iter().map(|&var| u64::from(base.value(var) == 0)).collect()
}
