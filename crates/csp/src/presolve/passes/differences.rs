//! Bounds a variable that equals a difference by what chains of `x - y <= c` say of that difference,
//! which the bounds of their variables alone do not.

use crate::engine::store::Outcome;
use crate::model::{FlatFact, Items, Kind, Relation, Sense, VarId};
use crate::parameters::presolve::CHAIN_STEPS;
use crate::presolve::{Rewriter, Sum};

pub(super) fn run(items: &Items, rewriter: &mut Rewriter) -> Outcome {
    let sums = |sense| {
        let sums = items.active().filter(
            move |(_, item)| matches!(&item.kind, Kind::Linear(linear) if linear.sense == sense),
        );
        sums.map(|(_, item)| item)
    };
    let mut edges = Vec::new();
    for sum in sums(Sense::AtMost).filter_map(|item| rewriter.enforced_sum(item)) {
        if let ([(x, 1), (y, -1)] | [(y, -1), (x, 1)], Ok(most)) =
            (&sum.terms[..], sum.bound.try_into())
        {
            edges.push((x.0, y.0, most));
        }
    }
    edges.sort_unstable();
    let differences = Differences { edges };
    for item in sums(Sense::Equal).take_while(|_| !differences.edges.is_empty()) {
        let implied =
            rewriter.enforced_sum(item).map_or_else(Vec::new, |sum| differences.implied(&sum));
        implied.into_iter().try_for_each(|fact| rewriter.variables.enforce(fact))?;
    }
    Ok(())
}

struct Differences {
    /// An edge `(x, y, c)` for each `x - y <= c`, sorted.
    edges: Vec<(u32, u32, i64)>,
}

impl Differences {
    /// If `sum` is `x - y ± z == bound`, the bounds of `z` that those of `x - y` give.
    fn implied(&self, sum: &Sum) -> Vec<FlatFact> {
        let mut facts = Vec::new();
        let is_ternary = sum.terms.len() == 3 && sum.terms.iter().all(|term| term.1.abs() == 1);
        for third in (0..3).filter(|_| is_ternary) {
            let [(x, sign), (y, other_sign), (z, z_sign)] =
                [1, 2, 0].map(|step| sum.terms[(third + step) % 3]);
            for (above, below, direction) in [(x, y, sign), (y, x, -sign)] {
                // `direction * z_sign * z` is `direction * bound - (above - below)`.
                let most = (sign != other_sign).then(|| self.most(above, below)).flatten();
                let least = most.map(|most| direction * sum.bound - most);
                facts.extend(least.map(|least| {
                    FlatFact::of_view((z, direction * z_sign, 0), Relation::AtLeast, least)
                }));
            }
        }
        facts
    }

    /// An upper bound of `x - y`, from the chains that a short search finds.
    fn most(&self, x: VarId, y: VarId) -> Option<i128> {
        let edges = &self.edges;
        let mut reached = smallvec::SmallVec::<[(u32, i128); CHAIN_STEPS]>::new();
        reached.push((x.0, 0));
        let mut next = 0;
        while let Some(&(from, length)) = reached.get(next)
            && reached.len() < CHAIN_STEPS
        {
            let leaving = edges[edges.partition_point(|edge| edge.0 < from)..]
                .iter()
                .take_while(|edge| edge.0 == from);
            let room = CHAIN_STEPS - reached.len();
            reached
                .extend(leaving.take(room).map(|&(_, to, most)| (to, length + i128::from(most))));
            next += 1;
        }
        reached.iter().filter(|end| end.0 == y.0).map(|end| end.1).min()
    }
}
