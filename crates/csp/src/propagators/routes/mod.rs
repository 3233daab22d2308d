//! The routes of a fleet.
//!
//! The fixed successors join the stops into *paths*, which grow into routes. Most pruning keeps the
//! end of one path from leading to the start of another.

mod cost;
mod loads;
mod pairs;
mod paths;
mod times;

use crate::engine::store::{Atom, Outcome, View};
use crate::model::{DEPOT, Routing, Sense};
use crate::propagators::counting::count;
use crate::propagators::{Builder, all_different};

pub(crate) fn install(builder: &mut Builder, routing: Routing<View>) -> Outcome {
    let routing = std::sync::Arc::new(routing);
    enter_each_stop_once(builder, &routing)?;
    paths::install(builder, &routing)?;
    loads::install(builder, &routing)?;
    pairs::install(builder, &routing)?;
    times::install(builder, &routing)?;
    cost::install(builder, &routing)
}

/// No stop is entered twice. As many routes begin as end, so then none is left out.
fn enter_each_stop_once(builder: &mut Builder, routing: &Routing<View>) -> Outcome {
    let stops = routing.fleet.stops();
    let (next, is_first) = (&routing.next[stops.clone()], &routing.is_first[stops.clone()]);
    let stop_if_first = |(flag, stop): (&View, usize)| View {
        scale: flag.scale * stop as i64,
        offset: flag.offset * stop as i64,
        ..*flag
    };
    let entered = next.iter().copied().chain(is_first.iter().zip(stops).map(stop_if_first));
    all_different::install_except(builder, entered.collect(), [DEPOT as i64].into())?;
    count::install(builder, next, View::constant(DEPOT as i64), routing.used)?;
    let terms = is_first.iter().map(|&flag| (1, flag)).chain([(-1, routing.used)]);
    builder.linear(Atom::TRUE, terms, Sense::Equal, 0)
}

impl Routing<View> {
    /// The atom that `to` follows `from`. At most one of them is the depot.
    pub(crate) fn arc(&self, from: usize, to: usize) -> Atom {
        if from == DEPOT { self.is_first[to].truth() } else { self.next[from].is(to as i64) }
    }
}
