//! Varies the variables around one place in the list, such as a stretch of time.

use crate::random::Random;
use crate::subsolvers::lns::Base;

pub(super) fn rank(base: &Base, random: &mut Random) -> Vec<u64> {
    let count = base.vars().len() as u64;
    let centre = random.below(count);
    (0..count).map(|place| count - place.abs_diff(centre)).collect()
}
