//! Random moves that may mend a broken node: a new value for one decision, or a swap of two.

use std::collections::HashMap;

use smallvec::SmallVec;

use super::values::Values;
use crate::engine::store::{State, Var};
use crate::load::Compiled;
use crate::model::{Function, Sense, VarId};
use crate::random::Random;
use crate::structure::network::Test;

/// Decisions with their new values.
pub(super) type Move = SmallVec<[(Var, i64); 4]>;

pub(super) struct Moves {
    /// For each variable, the node that defines it.
    definers: Vec<Option<u32>>,
    /// What the model adds to each variable, so that a swap exchanges the values that users see.
    offsets: Vec<i64>,
    /// The decisions in groups of equal bounds, and the group of each variable.
    groups: Vec<Vec<Var>>,
    group_of: Vec<u32>,
}

impl Moves {
    pub(super) fn new(values: &Values, model: &Compiled) -> Self {
        let vars = values.bounds.len();
        let (mut definers, mut offsets) = (vec![None; vars], vec![0; vars]);
        for (node, number) in values.network.nodes.iter().zip(0..) {
            node.output().inspect(|var| definers[var.index()] = Some(number));
        }
        let (mut declared, mut keys) = (vec![None; vars], HashMap::new());
        for (domain, var) in model.original.domains().zip((0..).map(VarId)) {
            let view = model.bindings.of(var);
            if declared[view.var().index()].is_none() && !view.side.is_negated() {
                (declared[view.var().index()], offsets[view.var().index()]) =
                    (domain.bounds(), view.offset);
            }
        }
        let (mut groups, mut group_of) = (Vec::<Vec<Var>>::new(), vec![0; vars]);
        for &var in &values.network.decisions {
            let group = *keys.entry(declared[var.index()]).or_insert(groups.len());
            groups.resize_with(groups.len().max(group + 1), Vec::new);
            groups[group].push(var);
            group_of[var.index()] = group as u32;
        }
        Self { definers, offsets, groups, group_of }
    }

    /// A move of a decision that `node` depends on.
    pub(super) fn draw(
        &self,
        node: usize,
        values: &Values,
        root: &State,
        random: &mut Random,
    ) -> Option<Move> {
        let (var, reader) = self.descend(node, values, random)?;
        let (value, (min, max)) = (values.of(var), values.bounds[var.index()]);
        let wish = match random.below(4) {
            0 | 1 if random.below(4) != 0 => return self.swap(var, values, root, random),
            2 => mending(values, reader, var).unwrap_or(value + 2 * random.below(2) as i64 - 1),
            _ if max - min == 1 => min + max - value,
            // Steps of every size are equally likely.
            3 if max - min > 64 => {
                let longest = 1 << random.below((max - min).ilog2().into());
                let step = 1 + random.below(longest) as i64;
                value + step * (2 * random.below(2) as i64 - 1)
            }
            _ => min + random.below((max - min + 1) as u64) as i64,
        };
        towards(var, wish, values, root)
    }

    /// A move that mends `node` exactly, if that is a sum of decisions.
    pub(super) fn repair(
        &self,
        node: usize,
        values: &Values,
        root: &State,
        random: &mut Random,
    ) -> Option<Move> {
        matches!(values.network.nodes[node].test, Test::Linear { .. }).then_some(())?;
        (0..4).find_map(|_| {
            let (var, reader) = self.descend(node, values, random)?;
            towards(var, mending(values, reader, var)?, values, root)
        })
    }

    /// Walks from `node` to a random decision below it, and returns that with the node that reads it.
    fn descend(
        &self,
        mut node: usize,
        values: &Values,
        random: &mut Random,
    ) -> Option<(Var, usize)> {
        loop {
            let var = match &values.network.nodes[node].test {
                Test::Function(Function::Element { index, items }, _) => {
                    let item = items
                        .get(values.of_view(*index) as usize)
                        .map_or(Var::ZERO, |item| item.var());
                    if item == Var::ZERO || (index.var() != Var::ZERO && random.below(2) == 0) {
                        index.var()
                    } else {
                        item
                    }
                }
                _ => {
                    let inputs = &values.network.inputs[node];
                    *inputs.get(random.place(inputs.len()))?
                }
            };
            let (min, max) = values.bounds[var.index()];
            match self.definers[var.index()] {
                Some(definer) => node = definer as usize,
                None => return (min < max).then_some((var, node)),
            }
        }
    }

    /// The partner shares a node with `var`, or else has the same declared bounds.
    fn swap(&self, var: Var, values: &Values, root: &State, random: &mut Random) -> Option<Move> {
        let seen = |var: Var| values.of(var) + self.offsets[var.index()];
        let (group, mut readers) =
            (&self.groups[self.group_of[var.index()] as usize], values.readers(var));
        let shared = readers
            .nth(random.place(readers.len()))
            .filter(|&node| values.network.inputs[node].len() > 2);
        let shared = shared.filter(|_| random.below(4) != 0);
        let mut partners = (0..8).filter_map(|_| match shared {
            Some(node) => self.descend(node, values, random).map(|found| found.0),
            None => group.get(random.place(group.len())).copied(),
        });
        let other = partners.find(|&other| seen(other) != seen(var))?;
        let step = [(var, other), (other, var)]
            .map(|(own, from)| (own, seen(from) - self.offsets[own.index()]));
        let is_allowed = |&(var, value): &(Var, i64)| {
            let (min, max) = values.bounds[var.index()];
            (min..=max).contains(&value) && root.var_contains(var, value)
        };
        step.iter().all(is_allowed).then(|| step.into_iter().collect())
    }
}

/// The move of `var` to its nearest value from `wish` on, unless it has that already.
fn towards(var: Var, wish: i64, values: &Values, root: &State) -> Option<Move> {
    let (min, max) = values.bounds[var.index()];
    let new = root.next_value(var.into(), wish.clamp(min, max))?;
    (new != values.of(var)).then(|| Move::from_slice(&[(var, new)]))
}

/// The value of `var` that just satisfies the sum at `node`, if it is a broken one.
fn mending(values: &Values, node: usize, var: Var) -> Option<i64> {
    let Test::Linear { terms, sense, bound } = &values.network.nodes[node].test else {
        return None;
    };
    let excess = values.tally(node) - bound;
    let is_broken = values.network.nodes[node].output().is_none()
        && (excess > 0 || (excess < 0 && *sense == Sense::Equal));
    let weight =
        terms[is_broken.then(|| terms.binary_search_by_key(&var, |term| term.0).ok())??].1;
    let steps = excess.unsigned_abs().div_ceil(weight.unsigned_abs()) as i64;
    Some(values.of(var) - steps * excess.signum() * weight.signum())
}
