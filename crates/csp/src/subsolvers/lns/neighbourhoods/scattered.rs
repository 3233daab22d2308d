//! Varies any variables, at random.

use crate::random::Random;
use crate::subsolvers::lns::Base;

pub(super) fn rank(base: &Base, _: &mut Random) -> Vec<u64> {
    vec![0; base.vars().len()]
}
