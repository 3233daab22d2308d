//! A round trip whose arcs have costs that add up to the objective, or to a part of it.

mod fleet;
mod legs;
mod total;

use legs::Legs;
use total::Total;

use crate::engine::store::{Atom, State, Var, View};
use crate::load::Compiled;
use crate::model::{Global, IntVar, Item, Kind};
use crate::parameters::tours::TRIED_READINGS;

/// In every solution, `cost` is the sum of the costs of the arcs that are taken, and of `rest`.
#[derive(Clone, Debug)]
pub(crate) struct Tour {
    pub encoding: Encoding,
    /// Whether a node may be left out. It then takes the arc to itself, whose cost counts too.
    pub may_skip: bool,
    /// The cost of each arc, row by row, whether or not it is [allowed](Self::allows). No sum of one
    /// cost for each node is beyond ±2^60.
    pub costs: Vec<i64>,
    pub cost: View,
    pub rest: Rest,
    /// The places of the items that hold for any round trip, and that no other item relies on. They
    /// are sorted.
    pub understood: Vec<usize>,
}

/// The variables that say where a tour goes. The nodes count from 0.
#[derive(Clone, Debug)]
pub(crate) enum Encoding {
    /// The node after each node.
    Successors(Vec<View>),
    /// The node that is visited first, second and so on.
    Order(Vec<View>),
}

/// The part of a cost that does not come from the arcs. Its sum fits `i128`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rest {
    pub terms: Vec<(Var, i128)>,
    pub constant: i128,
}

impl Rest {
    pub(crate) fn min(&self, state: &State) -> i128 {
        let least = |&(var, weight): &(Var, i128)| {
            let (min, max) = state.bounds(var.into());
            weight * i128::from(if weight < 0 { max } else { min })
        };
        self.constant + self.terms.iter().map(least).sum::<i128>()
    }
}

impl Tour {
    /// Finds the tour whose arcs `objective` pays for. It holds within the domains of `state`.
    pub(crate) fn read(model: &Compiled, state: &State, objective: View) -> Option<Self> {
        if let found @ Some(_) = fleet::read(model, objective) {
            return found;
        }
        let mut candidates: Vec<_> =
            model.items.active().filter_map(|(place, item)| Some((place, trip(item)?))).collect();
        candidates.sort_by_key(|(_, trip)| (trip.is_order, std::cmp::Reverse(trip.operands.len())));
        candidates.into_iter().take(TRIED_READINGS).find_map(|(place, trip)| {
            let encoding = trip.encoding(model, state)?;
            let legs = Legs::new(model, state, &encoding);
            let total = Total::new(model, &legs, objective)?;
            Some(Self {
                costs: legs.costs(&total.tolls, trip.may_skip)?,
                understood: total.understood(model, place),
                encoding,
                may_skip: trip.may_skip,
                cost: objective,
                rest: total.rest,
            })
        })
    }

    pub(crate) fn nodes(&self) -> usize {
        let (Encoding::Successors(views) | Encoding::Order(views)) = &self.encoding;
        views.len()
    }

    pub(crate) fn successors(&self) -> Option<&[View]> {
        if let Encoding::Successors(views) = &self.encoding { Some(views) } else { None }
    }

    pub(crate) fn arc_cost(&self, from: usize, to: usize) -> i64 {
        self.costs[from * self.nodes() + to]
    }

    /// Whether the domains leave the arc. Those of an order say nothing about arcs.
    pub(crate) fn allows(&self, state: &State, from: usize, to: usize) -> bool {
        self.successors().map_or(from != to, |next| state.contains(next[from], to as i64))
    }

    /// The atoms of the round trip through `visits`, which may begin anywhere. Other nodes are skipped.
    pub(crate) fn atoms(&self, state: &State, visits: &[usize]) -> Vec<Atom> {
        let (Encoding::Successors(views) | Encoding::Order(views)) = &self.encoding;
        let mut values = visits.to_vec();
        if self.successors().is_some() {
            values = (0..views.len()).collect();
            let following = visits.iter().cycle().skip(1);
            visits.iter().zip(following).for_each(|(&node, &next)| values[node] = next);
        } else if let Some(fixed) = views.iter().position(|&view| state.is_fixed(view)) {
            let node = state.min(views[fixed]) as usize;
            values.rotate_left(visits.iter().position(|&visit| visit == node).unwrap_or(0));
            values.rotate_right(fixed);
        }
        views.iter().zip(values).map(|(view, value)| view.is(value as i64)).collect()
    }
}

/// An item that may describe a round trip.
struct Trip<'a> {
    operands: &'a [IntVar],
    is_order: bool,
    may_skip: bool,
}

fn trip(item: &Item) -> Option<Trip<'_>> {
    let Kind::Global(global) = &item.kind else { return None };
    let trip = match &**global {
        Global::Circuit { successors, may_skip } => {
            Trip { operands: successors, is_order: false, may_skip: *may_skip }
        }
        Global::AllDifferent { items, exempt } if exempt.is_empty() => {
            Trip { operands: items, is_order: true, may_skip: false }
        }
        _ => return None,
    };
    (trip.operands.len() > 2).then_some(trip)
}

impl Trip<'_> {
    /// Returns `None` for different values that are no permutation.
    fn encoding(&self, model: &Compiled, state: &State) -> Option<Encoding> {
        let views = self.operands.iter().map(|&operand| model.bindings.operand(operand));
        if !self.is_order {
            return Some(Encoding::Successors(views.collect()));
        }
        let first = views.clone().map(|view| state.min(view)).min()?;
        let last = views.clone().map(|view| state.max(view)).max()?;
        (last - first + 1 == views.len() as i64)
            .then(|| Encoding::Order(views.map(|view| view - first).collect()))
    }
}
