//! All different. The values of fixed variables are removed by masks where that is possible, and
//! the stronger levels add a propagator.

mod bit_set;
mod bounds;
mod domain;
mod lazy;
mod narrow;
mod permutation;
mod value;

use crate::engine::store::{Atom, Conflict, Outcome, View};
use crate::model::{Consistency, Domain, Sense};
use crate::propagators::Builder;

/// Installs that no two of `operands` are equal, unless their value is `exempt`.
pub(crate) fn install_except(
    builder: &mut Builder,
    operands: Vec<View>,
    exempt: Domain,
) -> Outcome {
    if !exempt.is_empty() {
        value::install(builder, operands, exempt)
    } else if builder.consistency == Consistency::Default && operands.len() > lazy::MAX_EAGER {
        builder.long_lists.push(operands);
        Ok(())
    } else {
        install(builder, &operands)
    }
}

pub(crate) fn install(builder: &mut Builder, operands: &[View]) -> Outcome {
    let views = remove_fixed(operands, builder)?;
    if views.len() < 2 {
        return Ok(());
    }
    let (least, most) = operands
        .iter()
        .map(|&view| builder.state.bounds(view))
        .fold((i64::MAX, i64::MIN), |(least, most), (min, max)| (least.min(min), most.max(max)));
    let has_twins = || {
        views.iter().map(|view| view.var()).collect::<std::collections::HashSet<_>>().len()
            < views.len()
    };
    let is_narrow = builder.consistency == Consistency::Bounds
        && most - least < narrow::MAX_SPAN
        && !has_twins();
    if builder.fusion.add_clique(&builder.state, &views) {
        separate_twins(&views, builder)?;
    } else if !is_narrow {
        value::install(builder, views.clone(), Domain::default())?;
    }

    let values = union(builder, &views);
    if values.size() < views.len() as u64 {
        return Err(Conflict(()));
    }
    match builder.consistency {
        _ if is_narrow => {
            let propagator = narrow::Narrow::new(&mut builder.state, operands, least, most);
            builder.add(propagator)
        }
        _ if views.len() == 2 => Ok(()),
        Consistency::Default if values.size() == views.len() as u64 => {
            permutation::install(builder, views, &values)
        }
        Consistency::Default | Consistency::Value => Ok(()),
        Consistency::Domain if domain::fits(&values) => domain::install(builder, views, &values),
        Consistency::Domain | Consistency::Bounds => {
            // Fixed views count too, since they fill intervals that the others must stay out of.
            builder.add(bounds::Bounds::new(operands))
        }
    }
}

/// Removes the values of the fixed views from the other views, and returns those other views.
fn remove_fixed(views: &[View], builder: &mut Builder) -> Outcome<Vec<View>> {
    let (fixed, open): (Vec<View>, Vec<View>) =
        views.iter().partition(|&&view| builder.state.is_fixed(view));
    let taken: Domain = fixed.iter().map(|&view| builder.state.min(view)).collect();
    if taken.size() < fixed.len() as u64 {
        return Err(Conflict(()));
    }
    for &view in &open {
        let (min, max) = builder.state.bounds(view);
        taken
            .intersection(&(min..=max).into())
            .values()
            .try_for_each(|value| builder.enforce(view.is_not(value)))?;
    }
    Ok(open)
}

/// Masks relate different variables, so views of one variable are kept apart here.
fn separate_twins(views: &[View], builder: &mut Builder) -> Outcome {
    for (place, &a) in views.iter().enumerate() {
        for &b in views[..place].iter().filter(|b| b.var() == a.var()) {
            builder.linear(Atom::TRUE, [(1, a), (-1, b)], Sense::NotEqual, 0)?;
        }
    }
    Ok(())
}

/// The values that any of `views` has, or for a large scaled view, perhaps more.
fn union(builder: &Builder, views: &[View]) -> Domain {
    let mut ranges = Vec::new();
    for &view in views {
        if view.scale > 1 && builder.state.size(view) <= 4096 {
            ranges.extend(builder.state.values(view).map(|value| value..=value));
        } else {
            ranges.extend(builder.state.domain(view.var()).ranges().map(|range| {
                let (a, b) = (view.of_var(*range.start()), view.of_var(*range.end()));
                a.min(b)..=a.max(b)
            }));
        }
    }
    ranges.into_iter().collect()
}

/// The starts of the fewest windows that cover `values`, each with the values that it has.
fn cover(values: &Domain) -> impl Iterator<Item = (i64, u64)> {
    let next = |from: i64| values.range_from(from).map(|(low, _)| low.max(from));
    std::iter::successors(next(i64::MIN), move |base| next(base + 64)).map(|base| {
        (base, (0..64).fold(0, |bits, bit| bits | u64::from(values.contains(base + bit)) << bit))
    })
}
