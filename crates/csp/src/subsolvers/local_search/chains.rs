//! Takes running totals out of the checks.
//!
//! A limit on a window is often stated as the difference of two running totals. One change then moves
//! every later total, though it concerns only a few windows.

use std::collections::BTreeMap;

use crate::engine::propagate::Lists;
use crate::engine::store::Var;
use crate::parameters::local_search::{MAX_SUBSTITUTIONS, SHORT_CHAIN};
use crate::structure::network::{Duty, Network, Test};

/// Greater weights are not multiplied, so that no sum overflows.
const MAX_WEIGHT: i64 = 1 << 10;

/// For a variable that a sum defines, that node, and the length of the longest chain of sums up to it.
type Chains = Vec<Option<(usize, u32)>>;

/// Rewrites each sum in which the chains cancel. It returns the definitions that nothing reads now.
pub(super) fn shorten(network: &mut Network, vars: usize) -> Vec<bool> {
    let mut chains: Chains = vec![None; vars];
    for (number, node) in network.nodes.iter().enumerate() {
        if let (Duty::Defines(var), Test::Linear { terms, .. }) = (node.duty, &node.test)
            && terms.last().is_some_and(|own| own.1.abs() == 1)
        {
            let longest =
                terms.iter().filter_map(|term| chains[term.0.index()]).map(|chain| chain.1).max();
            chains[var.index()] = Some((number, 1 + longest.unwrap_or(0)));
        }
    }
    let mut inputs = Lists::default();
    for number in 0..network.nodes.len() {
        match substituted(network, number, &chains) {
            Some(test) => {
                network.nodes[number].test = test;
                let mut own = Vec::new();
                network.nodes[number].for_each_input(|var| own.push(var));
                inputs.push(own);
            }
            None => inputs.push(network.inputs[number].iter().copied()),
        }
    }
    network.inputs = inputs;
    let (mut is_read, mut is_idle) = (vec![false; vars], vec![false; network.nodes.len()]);
    for (number, node) in network.nodes.iter().enumerate().rev() {
        is_idle[number] = node.output().is_some_and(|var| {
            chains[var.index()].is_some_and(|chain| chain.1 > SHORT_CHAIN) && !is_read[var.index()]
        });
        network.inputs[number]
            .iter()
            .filter(|_| !is_idle[number])
            .for_each(|var| is_read[var.index()] = true);
    }
    is_idle
}

/// The sum of a check without its long chains, if replacing a few variables by their definitions gives that.
fn substituted(network: &Network, number: usize, chains: &Chains) -> Option<Test> {
    let node = &network.nodes[number];
    let (Duty::Checks(_), Test::Linear { terms, sense, bound }) = (node.duty, &node.test) else {
        return None;
    };
    let chain = |var: &Var| chains[var.index()].filter(|chain| chain.1 > SHORT_CHAIN);
    terms.iter().filter_map(|term| chain(&term.0)).nth(1)?;
    let (mut sum, mut bound) = (BTreeMap::from_iter(terms.iter().copied()), *bound);
    for _ in 0..MAX_SUBSTITUTIONS {
        let Some((definer, _)) = sum.keys().filter_map(chain).max() else {
            return Some(Test::Linear { terms: sum.into_iter().collect(), sense: *sense, bound });
        };
        let Test::Linear { terms, bound: total, .. } = &network.nodes[definer].test else {
            return None;
        };
        let (var, sign) = *terms.last().filter(|_| terms.len() <= MAX_SUBSTITUTIONS)?;
        let factor = Some(sum[&var] * sign).filter(|factor| factor.abs() <= MAX_WEIGHT)?;
        bound = bound.checked_sub(factor.checked_mul(*total)?)?;
        for &(var, weight) in terms {
            *sum.entry(var).or_default() -=
                factor * Some(weight).filter(|weight| weight.abs() <= MAX_WEIGHT)?;
        }
        sum.retain(|_, weight| *weight != 0);
    }
    None
}
