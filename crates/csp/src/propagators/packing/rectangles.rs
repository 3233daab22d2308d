//! Rectangles that must not overlap: the means for few and for many, and what they imply.

use super::area::Area;
use super::overlap::NoOverlap;
use crate::engine::store::{Atom, Outcome, State, View};
use crate::model::{Extent, Global, MAX_VALUE, Rectangles, Sense};
use crate::propagators::Builder;
use crate::propagators::arithmetic::maximum;

pub(super) type Rectangle = [Extent<View>; 2];

/// With more rectangles, four Booleans for each pair cost more than they give.
const MAX_PAIRED: usize = 100;

/// Keeps the rectangles apart. It returns the cumulatives that their shadows must satisfy.
pub(crate) fn install(
    builder: &mut Builder,
    mut whole: Rectangles<View>,
) -> Outcome<Vec<Global<View>>> {
    let (state, is_strict) = (&builder.state, whole.is_strict);
    let may_have_area = |rectangle: &Rectangle| rectangle.iter().all(|on| state.max(on.size) > 0);
    whole.rectangles.retain(|rectangle| is_strict || may_have_area(rectangle));
    let rectangles = &whole.rectangles;
    if rectangles.len() <= MAX_PAIRED {
        for (place, later) in rectangles.iter().enumerate() {
            for earlier in &rectangles[..place] {
                install_pair(builder, [earlier, later], is_strict)?;
            }
        }
    } else {
        let propagator = NoOverlap::new(&mut builder.state, rectangles, is_strict);
        builder.add(propagator)?;
    }
    if rectangles.len() <= 2 {
        return Ok(Vec::new());
    }
    let spans = [span(builder, rectangles, 0)?, span(builder, rectangles, 1)?];
    if let [Some(width), Some(height)] = spans {
        builder.add(Area::new(rectangles, [width, height]))?;
    }
    let shadows = |axis: usize| {
        let (starts, durations) = (whole.starts(axis), whole.sizes(axis));
        let (demands, capacity) = (whole.sizes(1 - axis), spans[1 - axis]?);
        Some(Global::Cumulative { starts, durations, demands, capacity })
    };
    Ok((0..2).filter_map(shadows).collect())
}

/// Each order that is possible gets a Boolean. That is true exactly when the order holds, so it is
/// determined.
fn install_pair(builder: &mut Builder, [a, b]: [&Rectangle; 2], is_strict: bool) -> Outcome {
    let mut orders = vec![(a[0], b[0]), (a[1], b[1]), (b[0], a[0]), (b[1], a[1])];
    let state = &builder.state;
    let least_overlap = |state: &State, first: Extent<View>, second: Extent<View>| {
        state.min(first.start) + state.min(first.size) - state.max(second.start)
    };
    let is_certain = |&(first, second): &(Extent<View>, Extent<View>)| {
        state.max(first.start) + state.max(first.size) <= state.min(second.start)
    };
    if orders.iter().any(is_certain) {
        return Ok(());
    }
    orders.retain(|&(first, second)| least_overlap(state, first, second) <= 0);
    let exempt = a.iter().chain(b).filter(|_| !is_strict);
    let mut ways: Vec<Atom> = exempt.map(|extent| extent.size.at_most(0)).collect();
    for (first, second) in orders {
        let in_order = builder.new_var(0..=1).truth();
        let overlap = [(1, first.start), (1, first.size), (-1, second.start)];
        builder.linear(in_order, overlap, Sense::AtMost, 0)?;
        builder.linear(!in_order, overlap.map(|(sign, view)| (-sign, view)), Sense::AtMost, -1)?;
        ways.push(in_order);
    }
    builder.clause(ways)
}

/// A view of the distance from the least possible start on `axis` to the last end, if it is in range.
fn span(builder: &mut Builder, rectangles: &[Rectangle], axis: usize) -> Outcome<Option<View>> {
    let (state, extents) = (&builder.state, rectangles.iter().map(|rectangle| rectangle[axis]));
    let origin = extents.clone().map(|on| state.min(on.start)).fold(MAX_VALUE, i64::min);
    let reach = |on: Extent<View>| state.max(on.start) + state.max(on.size) - origin;
    let most = extents.clone().map(reach).fold(0, i64::max);
    if most > MAX_VALUE {
        return Ok(None);
    }
    let mut ends = Vec::new();
    for Extent { start, size } in extents {
        ends.push(if let Some(size) = builder.state.value(size) {
            start + (size - origin)
        } else {
            let end = builder.new_var(0..=most);
            let terms = [(1, start), (1, size), (-1, end)];
            builder.linear(Atom::TRUE, terms, Sense::Equal, origin.into())?;
            end
        });
    }
    let span = builder.new_var(0..=most);
    maximum::install(builder, ends, span).map(|()| Some(span))
}
