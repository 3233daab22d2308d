//! The record of a count as a circuit of sums and products, from which one pass downwards tells how often
//! each value occurs (Darwiche, 2003).

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::{Counter, Ending, Job};
use crate::engine::propagate::Engine;
use crate::engine::store::{State, Var};
use crate::load::Compiled;
use crate::model::{Count, Domain, Error};

/// About what a node, a branch or a value takes.
const ENTRY_BYTES: usize = 96;

/// The branches of a component that have solutions.
pub(super) type Node = Vec<Branch>;

pub(super) struct Branch {
    /// It is absent until all the parts are counted.
    count: Option<Count>,
    /// The wanted variables that it fixes or leaves free.
    settled: Vec<(Var, Domain)>,
    parts: Vec<usize>,
}

pub(super) struct Circuit {
    is_wanted: FixedBitSet,
    /// Each comes after its parts, and has its count.
    nodes: Vec<(Node, Count)>,
    pub bytes: usize,
}

/// For each variable, in how many solutions it takes each value.
pub(crate) type Tallies = BTreeMap<Var, BTreeMap<i64, Count>>;

/// The number of solutions of `job`, and the tallies of the `wanted` variables, unless that takes too much memory.
/// The job must be the whole tree, and tell solutions apart by those variables.
pub(crate) fn tally(
    job: Job,
    wanted: FixedBitSet,
    model: &Compiled,
    engine: &Engine,
) -> Result<Option<(Count, Tallies)>, Error> {
    let mut counter = Counter::new(job, model, engine, false);
    counter.record(Circuit { is_wanted: wanted, nodes: Vec::new(), bytes: 0 });
    let Ending::Counted(total) = counter.advance(u64::MAX)? else { return Ok(None) };
    Ok(counter.circuit.map(|circuit| (total.clone(), circuit.tallies(&total))))
}

impl Circuit {
    /// A branch of a component of `vars`, which has led to `state` and left some of them `free`.
    pub(super) fn branch(&self, vars: &[Var], free: &[Var], state: &State) -> Branch {
        let settled = vars.iter().filter(|&&var| state.slot(var).is_fixed()).chain(free);
        let wanted = settled.filter(|var| self.is_wanted[var.index()]);
        Branch {
            count: None,
            settled: wanted.map(|&var| (var, state.domain(var))).collect(),
            parts: Vec::new(),
        }
    }

    /// Makes the node with this `number` a part of the last branch of `parent`, and returns its count.
    pub(super) fn link(&self, parent: &mut Node, number: &Count) -> &Count {
        let number = number.to_u64().expect("the cache has the numbers of nodes") as usize;
        parent.last_mut().into_iter().for_each(|branch| branch.parts.push(number));
        &self.nodes[number].1
    }

    /// Gives the open branch of `node`, if there is one, its `count`.
    pub(super) fn close(node: &mut Node, count: Count) {
        let open = node.pop_if(|branch| branch.count.is_none()).filter(|_| !count.is_zero());
        node.extend(open.map(|branch| Branch { count: Some(count), ..branch }));
    }

    /// Returns the number of the new node.
    pub(super) fn add(&mut self, node: Node, count: &Count) -> Count {
        let entries = 1 + node.iter().map(|branch| 1 + branch.settled.len()).sum::<usize>();
        self.bytes += entries * ENTRY_BYTES + (1 + node.len()) * count.bits() as usize / 8;
        self.nodes.push((node, count.clone()));
        Count::from(self.nodes.len() as u64 - 1)
    }

    /// The flow of a node or a branch is the number of whole solutions that pass through it.
    fn tallies(self, total: &Count) -> Tallies {
        let (mut flows, mut tallies) = (vec![Count::default(); self.nodes.len()], Tallies::new());
        flows.last_mut().into_iter().for_each(|root| *root = total.clone());
        for (node, count) in self.nodes.into_iter().rev() {
            let Some(flow) = flows.pop().filter(|flow| !flow.is_zero()) else { continue };
            let contexts = flow.divided(&count);
            for Branch { count, settled, parts } in node {
                let flow = count.unwrap_or_default() * contexts.clone();
                parts.into_iter().for_each(|part| flows[part] += &flow);
                for (var, domain) in settled {
                    let (share, tally) =
                        (flow.divided(&domain.size().into()), tallies.entry(var).or_default());
                    domain.values().for_each(|value| *tally.entry(value).or_default() += &share);
                }
            }
        }
        tallies
    }
}
