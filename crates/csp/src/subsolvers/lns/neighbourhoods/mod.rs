//! The neighbourhoods, of which each search draws one at random.

use super::Base;
use crate::random::Random;

/// Gives a rank to each of the base's variables, in their order. Those of the greatest ranks are varied
/// first, and ties are broken at random.
///
/// To follow the constraints, ask `base.layout`. It is called once for every few dozen conflicts, so it
/// should take no more than a pass over the model.
type Neighbourhood = fn(&Base, &mut Random) -> Vec<u64>;

/// Declares each module, and lists its `rank` as a neighbourhood.
macro_rules! neighbourhoods {
    ($($name:ident,)*) => {
        $(mod $name;)*

        pub(super) const NEIGHBOURHOODS: &[Neighbourhood] = &[$($name::rank),*];
    };
}

neighbourhoods! {
    scattered,
    adjacent,
    alike,
    unused,
    related,
    costly,
    scopes,
}
