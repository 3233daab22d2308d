//! The variables that a neighbourhood may vary, and the constraints that link them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use crate::engine::propagate::Lists;
use crate::engine::store::{Side, Var};
use crate::parameters::subsolvers::LEAST_VARIED;
use crate::random::Random;
use crate::structure::network::{Duty, Network, Test};
use crate::subsolvers::Turn;

pub(super) struct Layout {
    /// The first variables of the hint, or else those that no constraint defines.
    pub vars: Vec<Var>,
    /// For each variable of the engine, its place among those.
    places: Vec<Option<u32>>,
    /// The variables of each constraint, and the constraints of each variable.
    pub scopes: Lists<Var>,
    constraints: Lists<u32>,
    /// The terms that the objective adds up, each with its least value.
    pub costs: Vec<(Side, i64)>,
}

impl Layout {
    pub(super) fn new(turn: &mut Turn) -> Option<Self> {
        let (state, objective) = (&turn.engine.state, turn.problem.objective());
        let network = Network::read(&turn.problem.model, state, objective);
        let (mut vars, mut places) = (Vec::new(), vec![None; state.var_count()]);
        let hinted = turn
            .workspace
            .chooser
            .stages()
            .filter(|_| turn.problem.has_branching || !network.is_whole);
        let lists = hinted
            .map(|stage| stage.iter().map(|view| view.var()).collect())
            .chain([network.decisions.clone()]);
        for list in lists {
            let is_wanted =
                |var: &Var| *var != Var::ZERO && objective.is_none_or(|view| view.var() != *var);
            for var in (vars.len() < LEAST_VARIED)
                .then_some::<Vec<Var>>(list)
                .into_iter()
                .flatten()
                .filter(is_wanted)
            {
                if places[var.index()].is_none() {
                    places[var.index()] = Some(vars.len() as u32);
                    vars.push(var);
                }
            }
        }
        let mut scopes = Lists::default();
        for (node, inputs) in network.nodes.iter().zip(network.inputs.iter()) {
            scopes.push(inputs.iter().copied().chain(node.output()));
        }
        let uses = scopes
            .iter()
            .zip(0..)
            .flat_map(|(scope, number)| scope.iter().map(move |var| (var.index(), number)));
        let constraints = Lists::grouped(state.var_count(), uses);
        let costs = objective.map_or_else(Vec::new, |view| terms(&network, view.side));
        let costs = costs.into_iter().map(|side| (side, state.lower(side))).collect();
        turn.engine.budget.spend_much(turn.engine.size() as u64);
        (vars.len() > 1).then_some(Self { vars, places, scopes, constraints, costs })
    }

    /// Ranks up to `wanted` of the variables by how near they are to `seeds`. A step through a
    /// constraint has a random length that grows with its scope, so tight links are followed first.
    pub(super) fn nearest(&self, seeds: &[Var], wanted: usize, random: &mut Random) -> Vec<u64> {
        let (mut ranks, mut left) = (vec![0; self.vars.len()], wanted.min(self.vars.len()));
        let [mut is_reached, mut is_crossed] =
            [self.places.len(), self.scopes.len()].map(FixedBitSet::with_capacity);
        let mut frontier: BinaryHeap<_> = seeds.iter().map(|&var| (Reverse(0), Ok(var))).collect();
        while let Some((Reverse(distance), next)) = frontier.pop().filter(|_| left > 0) {
            match next {
                Ok(var) if !is_reached.put(var.index()) => {
                    if let Some(place) = self.places[var.index()] {
                        (ranks[place as usize], left) = (left as u64, left - 1);
                    }
                    for &constraint in self.constraints[var.index()]
                        .iter()
                        .filter(|&&it| !is_crossed.put(it as usize))
                    {
                        let length =
                            random.below(16 * self.scopes[constraint as usize].len() as u64);
                        frontier.push((Reverse(distance + length), Err(constraint)));
                    }
                }
                Ok(_) => {}
                Err(constraint) => {
                    let scope = &self.scopes[constraint as usize];
                    let open = scope.iter().filter(|var| !is_reached[var.index()]);
                    frontier.extend(open.map(|&var| {
                        (Reverse(distance + random.below(16 * scope.len() as u64)), Ok(var))
                    }));
                }
            }
        }
        ranks
    }

    /// Whether a neighbourhood may vary `var`.
    pub(super) fn place(&self, var: Var) -> Option<usize> {
        self.places[var.index()].map(|place| place as usize)
    }

    pub(super) fn constraints_of(&self, var: Var) -> &[u32] {
        &self.constraints[var.index()]
    }
}

/// The sides that `total` rises with, through the sums that define it.
fn terms(network: &Network, total: Side) -> Vec<Side> {
    let mut open = std::collections::BTreeMap::from([(total.var(), total)]);
    for node in network.nodes.iter().rev() {
        if let (Duty::Defines(var), Test::Linear { terms, .. }) = (node.duty, &node.test)
            && let Some(side) = open.remove(&var)
            && let Some((own, others)) = terms.split_last()
        {
            let rises = |weight: i64| (weight > 0) != (side.orient(own.1) > 0);
            open.extend(
                others.iter().map(|&(var, weight)| {
                    (var, if rises(weight) { var.side() } else { -var.side() })
                }),
            );
        }
    }
    open.into_values().collect()
}
