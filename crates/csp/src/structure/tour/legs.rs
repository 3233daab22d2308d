//! The legs of a tour, and its tolls: the variables that one leg determines.

use std::collections::HashMap;

use super::Encoding;
use crate::engine::store::{Atom, Bindings, State, Var, View};
use crate::load::Compiled;
use crate::model::{Function, IntVar, Item, Kind, Linear, Sense};
use crate::parameters::tours::MAX_ARCS_PER_ENTRY;

/// No sum of one cost for each node is beyond this.
const MAX_LENGTH: i128 = 1 << 60;

pub(super) struct Legs<'a> {
    bindings: &'a Bindings,
    /// The nodes that each leg goes from and to.
    ends: Vec<[View; 2]>,
    tolls: HashMap<Var, Toll<'a>>,
}

/// How a variable follows from the ends of a leg.
#[derive(Clone)]
pub(super) struct Toll<'a> {
    leg: usize,
    /// What the rule is applied to: a weight for the variable of each end, and a constant.
    argument: ([i128; 2], i128),
    rule: Rule<'a>,
    /// The items that say so, each with the variable that it defines. The toll's own is first.
    pub definitions: Vec<(usize, Var)>,
}

#[derive(Clone, Copy)]
enum Rule<'a> {
    Same,
    /// The toll is the Boolean of the atom `name`, which is true just if `meaning` is.
    Truth {
        name: Atom,
        meaning: Atom,
    },
    Lookup {
        items: &'a [IntVar],
        result: View,
    },
}

impl<'a> Legs<'a> {
    pub(super) fn new(model: &'a Compiled, state: &State, encoding: &Encoding) -> Self {
        let ends = match encoding {
            Encoding::Successors(next) => {
                next.iter().zip(0..).map(|(&to, from)| [View::constant(from), to]).collect()
            }
            Encoding::Order(order) => {
                order.iter().zip(order.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]).collect()
            }
        };
        let mut legs = Self { bindings: &model.bindings, ends, tolls: HashMap::new() };
        let mut between = HashMap::new();
        for (leg, ends) in legs.ends.iter().enumerate() {
            let same = |weights| Toll {
                leg,
                argument: (weights, 0),
                rule: Rule::Same,
                definitions: vec![],
            };
            match ends.map(View::var) {
                [Var::ZERO, Var::ZERO] => {}
                [Var::ZERO, to] => _ = legs.tolls.insert(to, same([0, 1])),
                [from, Var::ZERO] => _ = legs.tolls.insert(from, same([1, 0])),
                vars => _ = between.insert(vars, leg),
            }
        }
        let items = model.items.active().filter(|(_, item)| item.enforced_by.is_none());
        for (place, item) in items.clone().filter(|_| !between.is_empty()) {
            legs.read_pairing(place, item, &between);
        }
        items.for_each(|(place, item)| legs.read_function(place, item, state));
        legs
    }

    pub(super) fn toll(&self, var: Var) -> Option<&Toll<'a>> {
        self.tolls.get(&var)
    }

    /// Reads an equation that makes one index of both ends of a leg, as for a cell of a matrix.
    fn read_pairing(&mut self, place: usize, item: &Item, between: &HashMap<[Var; 2], usize>) {
        let Kind::Linear(linear @ Linear { sense: Sense::Equal, .. }) = &item.kind else { return };
        let Some((terms, bound)) = super::total::over_vars(linear, self.bindings) else { return };
        let [a, b, c] = terms[..] else { return };
        for [from, to, index] in [[a, b, c], [b, a, c], [a, c, b], [c, a, b], [b, c, a], [c, b, a]]
        {
            if let (Some(&leg), sign @ (1 | -1)) = (between.get(&[from.0, to.0]), index.1) {
                let argument = ([-sign * from.1, -sign * to.1], sign * bound);
                let definitions = vec![(place, index.0)];
                self.tolls.entry(index.0).or_insert(Toll {
                    leg,
                    argument,
                    rule: Rule::Same,
                    definitions,
                });
            }
        }
    }

    /// Reads a lookup in a list of numbers, or a Boolean that names a fact.
    fn read_function(&mut self, place: usize, item: &'a Item, state: &State) {
        let bindings = self.bindings;
        match &item.kind {
            Kind::Function(function, result) => {
                let (Function::Element { index, items }, result) =
                    (&**function, bindings.operand(*result))
                else {
                    return;
                };
                let index = bindings.operand(*index);
                if self.toll(index.var()).is_some()
                    && items.iter().all(|&item| bindings.operand(item).var() == Var::ZERO)
                {
                    self.define(place, result.var(), index, Rule::Lookup { items, result });
                }
            }
            Kind::Equivalence(facts) => {
                let [a, b] = facts.map(|fact| bindings.flat_atom(fact));
                for (name, meaning) in [(a, b), (b, a)] {
                    if state.slot(name.var()).max() <= 1 && name.accepts(0) != name.accepts(1) {
                        self.define(
                            place,
                            name.var(),
                            meaning.var().into(),
                            Rule::Truth { name, meaning },
                        );
                    }
                }
            }
            _ => {}
        }
    }

    /// Makes `var` a toll, if `operand` is affine in the ends of a leg.
    fn define(&mut self, place: usize, var: Var, operand: View, rule: Rule<'a>) {
        let is_affine = |toll: &&Toll| matches!(toll.rule, Rule::Same) && var != Var::ZERO;
        let Some(inner) = self.toll(operand.var()).filter(is_affine) else { return };
        let (scale, (weights, constant)) =
            (i128::from(operand.side.orient(operand.scale)), inner.argument);
        let Some(constant) =
            constant.checked_mul(scale).filter(|constant| constant.abs() < 1 << 120)
        else {
            return;
        };
        let toll = Toll {
            leg: inner.leg,
            argument: (weights.map(|weight| weight * scale), constant + i128::from(operand.offset)),
            rule,
            definitions: [&[(place, var)], &inner.definitions[..]].concat(),
        };
        self.tolls.entry(var).or_insert(toll);
    }

    /// The matrix of what the weighted tolls charge for each arc. There is none if two legs charge
    /// differently for one arc, if the costs are huge, or if it would be far larger than the model.
    pub(super) fn costs(&self, tolls: &[(&Toll, i128)], may_skip: bool) -> Option<Vec<i64>> {
        let nodes = self.ends.len();
        let entries =
            |toll: &Toll| if let Rule::Lookup { items, .. } = toll.rule { items.len() } else { 0 };
        if nodes * nodes
            > MAX_ARCS_PER_ENTRY * tolls.iter().map(|toll| entries(toll.0)).sum::<usize>()
        {
            return None;
        }
        let mut by_leg = vec![Vec::new(); nodes];
        tolls.iter().for_each(|&(toll, weight)| by_leg[toll.leg].push((toll, weight)));
        // A node whose place in an order is given is left and entered by its own two legs alone.
        let mut is_pinned = vec![false; nodes];
        for [from, _] in self.ends.iter().filter(|ends| ends[0].var() == Var::ZERO) {
            is_pinned[from.offset as usize] = true;
        }
        let is_order = is_pinned.contains(&false);
        let values = |end: View| {
            let is_free = |&node: &usize| end.var() == Var::ZERO || !(is_order && is_pinned[node]);
            (0..nodes)
                .filter(is_free)
                .filter_map(|node| Some((node, end.preimage(node as i64)?)))
                .filter(|&(_, value)| value == 0 || end.var() != Var::ZERO)
                .collect::<Vec<_>>()
        };
        let (mut costs, greatest) = (vec![i64::MIN; nodes * nodes], MAX_LENGTH / nodes as i128);
        for (ends, tolls) in self.ends.iter().zip(&by_leg) {
            let [tails, heads] = ends.map(values);
            for (from, tail) in tails {
                for &(to, head) in heads.iter().filter(|head| may_skip || head.0 != from) {
                    let charge = |&(toll, weight): &(&Toll, i128)| {
                        let value = toll.value([tail, head], self.bindings)?;
                        Some(weight * i128::from(value) + toll.base(weight))
                    };
                    let Some(cost) = tolls.iter().map(charge).sum::<Option<i128>>() else {
                        continue;
                    };
                    let known = std::mem::replace(&mut costs[from * nodes + to], cost as i64);
                    if cost.abs() > greatest || (known != i64::MIN && known != cost as i64) {
                        return None;
                    }
                }
            }
        }
        // No solution takes the other arcs. The greatest cost keeps heuristics off them.
        let dearest = costs.iter().copied().max()?.max(0);
        costs.iter_mut().filter(|cost| **cost == i64::MIN).for_each(|cost| *cost = dearest);
        Some(costs)
    }
}

impl Toll<'_> {
    /// What to add to `weight` times the toll, which counts from zero, to get the cost as the model
    /// lists it. That keeps a symmetric matrix so.
    pub(super) fn base(&self, weight: i128) -> i128 {
        let Rule::Lookup { result, .. } = self.rule else { return 0 };
        weight * i128::from(result.offset) / i128::from(result.side.orient(result.scale))
    }

    /// Its value for these values of the variables of its leg's ends, unless no solution has those.
    fn value(&self, ends: [i64; 2], bindings: &Bindings) -> Option<i64> {
        let (weights, constant) = self.argument;
        let term = |end: usize| weights[end].checked_mul(ends[end].into());
        let argument =
            i64::try_from(term(0)?.checked_add(term(1)?)?.checked_add(constant)?).ok()?;
        match self.rule {
            Rule::Same => Some(argument),
            Rule::Truth { name, meaning } => {
                Some((name.accepts(1) == meaning.accepts(argument)).into())
            }
            Rule::Lookup { items, result } => result
                .preimage(bindings.operand(*items.get(usize::try_from(argument).ok()?)?).offset),
        }
    }
}
