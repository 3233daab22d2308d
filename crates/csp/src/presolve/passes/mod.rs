//! The passes, in the order in which they run.

use super::{Pass, Schedule};

/// Declares each module, and lists its `run` as a pass of that name. The `Repeated` passes run first, and
/// again after any pass that has changed a domain. Each of the others runs `Once`.
macro_rules! passes {
    ($($name:ident: $schedule:ident,)*) => {
        $(mod $name;)*

        pub(crate) const PASSES: &[Pass] =
            &[$(Pass { name: stringify!($name), schedule: Schedule::$schedule, run: $name::run }),*];
    };
}

passes! {
    repeats: Repeated,
    aliases: Repeated,
    domains: Repeated,
    strides: Repeated,
    products: Once,
    coefficients: Once,
    cliques: Once,
    energies: Once,
    differences: Once,
    disjunctives: Once,
    count_totals: Once,
    long_counts: Once,
    choices: Once,
    partial_sums: Once,
}
