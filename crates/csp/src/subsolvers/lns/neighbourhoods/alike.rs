//! Varies the variables that share a few values, such as the contents of some bins.

use crate::random::Random;
use crate::subsolvers::lns::Base;

pub(super) fn rank(base: &Base, random: &mut Random) -> Vec<u64> {
    let salt = random.word();
    base.vars().iter().map(|&var| Random::new(salt ^ base.value(var) as u64).word()).collect()
}
