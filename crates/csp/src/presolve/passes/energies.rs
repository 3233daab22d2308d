//! Bounds the sum of the variable durations or demands on a machine or a resource by the room that
//! there is. The rules about tasks know each only by its least size, and so never see that.

use std::collections::HashMap;

use crate::engine::store::Outcome;
use crate::model::{Global, IntVar, Items, Kind, Linear, Role, Sense, VarId};
use crate::presolve::{Rewriter, Variables};

/// Greater times and amounts could overflow.
const MAX_NUMBER: i64 = 1 << 40;

/// For two roots, the least bound of their sum that one short constraint states.
type PairBounds = HashMap<[VarId; 2], i128>;

pub(super) fn run(items: &Items, rewriter: &mut Rewriter) -> Outcome {
    let mut pairs = None;
    for (_, item) in items.active() {
        let Kind::Global(global) = &item.kind else { continue };
        let (starts, durations, demands, capacity) = match &**global {
            Global::Disjunctive { starts, durations, .. } => (starts, durations, &[][..], 1.into()),
            Global::Cumulative { starts, durations, demands, capacity } => {
                (starts, durations, &demands[..], *capacity)
            }
            _ => continue,
        };
        let variables = &mut rewriter.variables;
        // Optional tasks of fixed sizes are left to the rules, which weigh them in every window.
        let mut is_elastic = |&size: &IntVar| {
            let root = variables.affine(size).root;
            root != VarId::ZERO && !variables.is_boolean(root)
        };
        if starts.len() > 1 && durations.iter().any(&mut is_elastic) {
            let pairs = pairs.get_or_insert_with(|| pair_bounds(items, rewriter));
            let row =
                energy([starts, durations, demands], capacity, pairs, &mut rewriter.variables);
            row.into_iter()
                .for_each(|row| rewriter.add(item.derive(Role::Implied, Kind::Linear(row))));
        }
    }
    Ok(())
}

fn pair_bounds(items: &Items, rewriter: &mut Rewriter) -> PairBounds {
    let mut pairs = PairBounds::new();
    for (_, item) in items.active() {
        let is_short = matches!(&item.kind, Kind::Linear(linear) if linear.terms.len() <= 3);
        let Some(sum) = is_short.then(|| rewriter.enforced_sum(item)).flatten() else { continue };
        let signs = [(sum.sense != Sense::NotEqual, 1), (sum.sense == Sense::Equal, -1)];
        for (_, sign) in signs.into_iter().filter(|sign| sign.0) {
            let terms = sum.terms.iter().map(|&(var, weight)| (var, sign * weight));
            let (pair, rest): (Vec<_>, Vec<_>) = terms.partition(|term| term.1 == 1);
            if let [(a, _), (b, _)] = pair[..] {
                let least: i128 = rest.iter().map(|&term| rewriter.variables.extent(term).0).sum();
                let bound = pairs.entry([a, b]).or_insert(i128::MAX);
                *bound = (sign * sum.bound - least).min(*bound);
            }
        }
    }
    pairs
}

/// The durations, each times its least demand, fit the capacity from the first start to the last end.
fn energy(
    [starts, durations, demands]: [&[IntVar]; 3],
    capacity: IntVar,
    pairs: &PairBounds,
    variables: &mut Variables,
) -> Option<Linear> {
    let (mut first, mut last, mut terms, mut constant) = (i64::MAX, i128::MIN, Vec::new(), 0);
    for (place, (&start, &duration)) in starts.iter().zip(durations).enumerate() {
        let (a, b) = (variables.affine(start), variables.affine(duration));
        let stated = pairs.get(&[a.root.min(b.root), a.root.max(b.root)]);
        let stated =
            stated.filter(|_| (a.scale, b.scale) == (1, 1)).map(|sum| sum + a.offset + b.offset);
        let ((earliest, latest), longest) = (variables.bounds(start), variables.bounds(duration).1);
        let end = stated.into_iter().fold(i128::from(latest + longest), i128::min);
        (first, last) = (first.min(earliest), last.max(end));
        let demand = demands.get(place).map_or(1, |&demand| variables.bounds(demand).0);
        let weight =
            demand.checked_mul(duration.scale).filter(|weight| weight.abs() < MAX_NUMBER)?;
        terms.push((duration.base(), weight));
        constant += i128::from(demand) * i128::from(duration.offset);
    }
    let capacity = Some(variables.bounds(capacity).1).filter(|&most| most < MAX_NUMBER)?;
    let bound = i128::from(capacity) * (last - i128::from(first)).max(0) - constant;
    Some(Linear { terms: terms.into(), sense: Sense::AtMost, bound })
}
