//! A model as decisions, variables that are computed from them, and checks of the result.
//!
//! A flat model does not say which variables are defined. So each item that could define one is a
//! candidate, and those are taken for which the definitions stay free of cycles.

mod candidates;
mod globals;

use std::collections::HashMap;

use fixedbitset::FixedBitSet;

use crate::engine::propagate::Lists;
use crate::engine::store::{Atom, State, Var, View};
use crate::load::Compiled;
use crate::model::{Domain, Function, Global, Sense};

/// What an item says, in the engine's terms.
pub(crate) enum Test {
    /// No sum of the terms, with or without the bound, overflows.
    Linear {
        terms: Vec<(Var, i64)>,
        sense: Sense,
        bound: i64,
    },
    Any(Vec<Atom>),
    Odd(Vec<Atom>),
    Member(View, Domain),
    Function(Function<View>, View),
    /// The weights of the true atoms add up to the view.
    Total(Vec<(Atom, i64)>, View),
    /// The view has the value that the map gives to those of the keys.
    Lookup(Vec<View>, HashMap<Vec<i64>, i64>, View),
    Global(Global<View>),
}

/// What becomes of a test.
#[derive(Clone, Copy)]
pub(crate) enum Duty {
    /// This atom of a Boolean is true just if the test holds.
    Names(Atom),
    /// This variable takes the value that makes the test hold. In a sum it is the last term.
    Defines(Var),
    /// The test must hold where this atom is true.
    Checks(Atom),
}

pub(crate) struct Node {
    pub test: Test,
    pub duty: Duty,
}

impl Node {
    pub(crate) fn output(&self) -> Option<Var> {
        match self.duty {
            Duty::Names(name) => Some(name.var()),
            Duty::Defines(var) => Some(var),
            Duty::Checks(_) => None,
        }
    }

    /// Visits each occurrence of a variable but the output.
    pub(crate) fn for_each_input(&self, mut visit: impl FnMut(Var)) {
        let output = self.output();
        let mut visit = |var: Var| {
            if var != Var::ZERO && Some(var) != output {
                visit(var);
            }
        };
        if let Duty::Checks(guard) = self.duty {
            visit(guard.var());
        }
        self.test.for_each_var(visit);
    }
}

impl Test {
    fn for_each_var(&self, mut visit: impl FnMut(Var)) {
        match self {
            Self::Linear { terms, .. } => terms.iter().for_each(|term| visit(term.0)),
            Self::Any(atoms) | Self::Odd(atoms) => atoms.iter().for_each(|atom| visit(atom.var())),
            Self::Member(view, _) => visit(view.var()),
            Self::Function(function, result) => {
                function.map(|view| visit(view.var()));
                visit(result.var());
            }
            Self::Total(parts, total) => {
                parts.iter().map(|part| part.0.var()).chain([total.var()]).for_each(visit);
            }
            Self::Lookup(keys, _, result) => {
                keys.iter().chain([result]).for_each(|view| visit(view.var()));
            }
            Self::Global(global) => drop(global.map(|view| visit(view.var()))),
        }
    }
}

pub(crate) struct Network {
    /// Each definition comes after those of its inputs, and the checks come last.
    pub nodes: Vec<Node>,
    /// The inputs of each node.
    pub inputs: Lists<Var>,
    /// The open variables that some node reads, and none defines.
    pub decisions: Vec<Var>,
    /// Whether the nodes say all that the model does.
    pub is_whole: bool,
}

impl Network {
    /// It holds within the domains of `state`.
    pub(crate) fn read(model: &Compiled, state: &State, objective: Option<View>) -> Self {
        let (candidates, is_whole) = candidates::find(model, state, objective);
        let order = order(&candidates, state.var_count());
        let mut candidates: Vec<_> = candidates.into_iter().map(Some).collect();
        let mut nodes: Vec<Node> =
            order.iter().filter_map(|&place| Some(candidates[place].take()?.node)).collect();
        nodes.extend(candidates.into_iter().flatten().flat_map(candidates::Candidate::into_checks));

        let (mut inputs, mut is_free) =
            (Lists::default(), FixedBitSet::with_capacity(state.var_count()));
        for node in &nodes {
            let mut own = Vec::new();
            node.for_each_input(|var| own.extend((!state.slot(var).is_fixed()).then_some(var)));
            is_free.extend(own.iter().map(|var| var.index()));
            inputs.push(own);
        }
        nodes.iter().filter_map(Node::output).for_each(|var| is_free.remove(var.index()));
        let decisions = is_free.ones().map(|index| Var(index as u32)).collect();
        Self { nodes, inputs, decisions, is_whole }
    }
}

/// The places of the candidates that define a variable, in a topological order. Where only cycles are
/// left, the variable that was declared first becomes a decision.
fn order(candidates: &[candidates::Candidate], vars: usize) -> Vec<usize> {
    let (mut reads, mut waiting) = (Vec::new(), vec![0_u32; candidates.len()]);
    let outputs = candidates.iter().map(|candidate| candidate.node.output());
    let mut is_open = FixedBitSet::with_capacity(vars);
    is_open.extend(outputs.clone().flatten().map(Var::index));
    for (place, candidate) in
        candidates.iter().enumerate().filter(|it| it.1.node.output().is_some())
    {
        candidate.node.for_each_input(|var| {
            reads.extend(is_open[var.index()].then_some((var.index(), place as u32)));
            waiting[place] += u32::from(is_open[var.index()]);
        });
    }
    let readers = Lists::grouped(vars, reads.into_iter());
    let mut ready: Vec<usize> =
        (0..candidates.len()).rev().filter(|&place| waiting[place] == 0).collect();
    let (mut order, mut unsettled) = (Vec::new(), 0..vars);
    loop {
        let var = if let Some(place) = ready.pop() {
            let Some(var) = candidates[place].node.output().filter(|var| is_open[var.index()])
            else {
                continue;
            };
            order.push(place);
            var.index()
        } else if let Some(var) = unsettled.find(|&var| is_open[var]) {
            var
        } else {
            return order;
        };
        is_open.remove(var);
        for &reader in &readers[var] {
            waiting[reader as usize] -= 1;
            ready.extend((waiting[reader as usize] == 0).then_some(reader as usize));
        }
    }
}
