//! The objective as a sum, which each core rewrites (Andres et al., 2012).
//!
//! The terms of a core give up the least of their weights to a new variable for their sum, which is
//! known to be above their least values. The total is the same, and its least value is higher.

use std::collections::{BTreeMap, HashMap};

use crate::engine::learn::Analyser;
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, Outcome, Reason, Side, State, Var, View};
use crate::lp::Rows;
use crate::model::{Sense, clamp, div_ceil};
use crate::parameters::subsolvers::MINIMISING_ROUNDS;
use crate::propagators::Builder;

/// A heavier term is not replaced by its definition, so that products of weights fit.
const MAX_WEIGHT: i64 = 1 << 31;

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub side: Side,
    pub weight: i64,
}

/// A core that has no variable yet. Collecting many first saves work (Berg and Järvisalo, 2017).
#[derive(Clone, Debug)]
struct Core {
    /// For each term, the bound just above its least value.
    rises: Vec<Atom>,
    /// How many of those hold at least.
    needed: i64,
    weight: i64,
}

impl Core {
    /// The least value of the sum of its terms.
    fn least(&self) -> i64 {
        self.needed + self.rises.iter().map(|rise| rise.value - 1).sum::<i64>()
    }
}

/// `scale * side` is `constant`, plus the terms, plus the cores.
#[derive(Clone, Debug)]
pub(super) struct Objective {
    pub side: Side,
    scale: i64,
    constant: i128,
    pub terms: Vec<Term>,
    cores: Vec<Core>,
}

impl Objective {
    /// Writes the objective as the sum of as many terms as the model's equations allow, if several.
    pub(super) fn find(rows: &Rows, state: &State, objective: View) -> Option<Self> {
        let reach = |&(var, weight): &(Var, i64)| weight.abs() * state.slot(var).width();
        // An equation defines its widest term, or the objective. The longest is the best.
        let mut definitions = HashMap::new();
        for (terms, &[low, total]) in rows.terms.iter().zip(&rows.bounds) {
            let own = terms.iter().find(|term| term.0 == objective.var());
            let widest = terms.iter().max_by_key(|term| reach(term) * i64::from(term.1.abs() == 1));
            if let Some(&(var, weight)) = own.or(widest).filter(|_| low == total) {
                let known = definitions.entry(var).or_insert((terms, total, weight));
                if known.0.len() < terms.len() {
                    *known = (terms, total, weight);
                }
            }
        }
        let scale = definitions.get(&objective.var())?.2.abs();
        let (mut weights, mut constant) = (BTreeMap::<Var, i64>::new(), 0);
        let mut open = vec![(objective.var(), objective.side.orient(scale))];
        while let Some((var, weight)) = open.pop() {
            let is_sum = |&(terms, _, own): &(&[(Var, i64)], i64, i64)| {
                let is_part = |term: &(Var, i64)| term.0 == var || reach(term) < reach(&(var, own));
                var == objective.var()
                    || (own.abs() == 1 && weight.abs() < MAX_WEIGHT && terms.iter().all(is_part))
            };
            if let Some((terms, total, own)) = definitions.remove(&var).filter(is_sum) {
                constant += i128::from(weight / own) * i128::from(total);
                let others = terms.iter().filter(|term| term.0 != var);
                open.extend(others.map(|&(other, factor)| (other, -(weight / own) * factor)));
            } else {
                let sum = weights.entry(var).or_default();
                *sum = sum.checked_add(weight)?;
            }
        }
        let terms = weights.into_iter().filter(|term| term.1 != 0).map(|(var, weight)| Term {
            side: if weight < 0 { -var.side() } else { var.side() },
            weight: weight.abs(),
        });
        let terms: Vec<Term> = terms.collect();
        (terms.len() > 1).then(|| Self {
            side: objective.side,
            scale,
            constant,
            terms,
            cores: Vec::new(),
        })
    }

    fn least_sum(&self, state: &State) -> i128 {
        let terms = self.terms.iter().map(|term| (term.weight, state.given_lower(term.side)));
        let cores = self.cores.iter().map(|core| (core.weight, core.least()));
        let products =
            terms.chain(cores).map(|(weight, least)| i128::from(weight) * i128::from(least));
        self.constant + products.sum::<i128>()
    }

    /// The least value of the objective's side.
    pub(super) fn bound(&self, state: &State) -> i64 {
        clamp(div_ceil(self.least_sum(state), self.scale.into()))
    }

    /// The atom that keeps the term at `place` at its least.
    pub(super) fn assumption(&self, state: &State, place: usize) -> Atom {
        let side = self.terms[place].side;
        (-side).at_least(-state.given_lower(side))
    }

    /// Notes that at least `needed` of the terms at `places` are above their least values.
    pub(super) fn add_core(&mut self, state: &State, places: &[usize], needed: usize) {
        let weight = places.iter().map(|&place| self.terms[place].weight).min().unwrap_or(0);
        places.iter().for_each(|&place| self.terms[place].weight -= weight);
        let rises = places.iter().map(|&place| !self.assumption(state, place)).collect();
        self.cores.push(Core { rises, needed: needed as i64, weight });
    }

    /// Core minimisation: drops from each core the terms that propagation does not need to refute it.
    /// The engine must be at a fixpoint of the root.
    pub(super) fn minimise_cores(
        &mut self,
        engine: &mut Engine,
        analyser: &mut Analyser,
    ) -> Result<(), Halt> {
        for core in self.cores.iter_mut().filter(|core| core.needed == 1) {
            let mut kept: Vec<Atom> = core.rises.iter().map(|&rise| !rise).collect();
            // The atom that comes last is dropped if the others can do without it.
            for _ in 0..kept.len().min(MINIMISING_ROUNDS) {
                let step = kept.len().div_ceil(MINIMISING_ROUNDS);
                kept.rotate_left(step);
                kept = analyser.vivify(engine, &kept)?;
            }
            kept.sort_unstable();
            let dropped = core.rises.extract_if(.., |rise| kept.binary_search(&!*rise).is_err());
            self.terms.extend(dropped.map(|rise| Term { side: rise.side(), weight: core.weight }));
        }
        Ok(())
    }

    pub(super) fn has_cores(&self) -> bool {
        !self.cores.is_empty()
    }

    /// Gives each core its variable. The engine must be at the root, with no learned clause.
    pub(super) fn rewrite(&mut self, engine: &mut Engine) -> Outcome {
        Builder::extend(engine, |builder| {
            std::mem::take(&mut self.cores).iter().try_for_each(|core| self.add_term(core, builder))
        })?;
        self.terms.sort_by_key(|term| term.side);
        self.terms.dedup_by(|next, kept| {
            kept.weight += if next.side == kept.side { next.weight } else { 0 };
            next.side == kept.side
        });
        self.sort();
        Ok(())
    }

    /// Puts heavy terms first, so that a core ends with a light one.
    pub(super) fn sort(&mut self) {
        self.terms.retain(|term| term.weight > 0);
        self.terms.sort_by_key(|term| -term.weight);
    }

    fn add_term(&mut self, core: &Core, builder: &mut Builder) -> Outcome {
        builder.clause(core.rises.iter().copied())?;
        if let [rise] = core.rises[..] {
            self.terms.push(Term { side: rise.side(), weight: core.weight });
            return Ok(());
        }
        let parts = core.rises.iter().map(|rise| View { side: rise.side(), scale: 1, offset: 0 });
        let most: i64 = parts.clone().map(|part| builder.state.max(part)).sum();
        let sum = builder.new_var(core.least()..=most.max(core.least()));
        self.constant += i128::from(core.weight) * i128::from(sum.offset);
        self.terms.push(Term { side: sum.side, weight: core.weight });
        builder.linear(Atom::TRUE, parts.chain([-sum]).map(|view| (1, view)), Sense::AtMost, 0)
    }

    /// Hardening: forbids each term to take the objective's side above `ceiling` by itself. The state
    /// must be at the root.
    pub(super) fn harden(&self, state: &mut State, ceiling: i64) -> Outcome {
        let slack = i128::from(ceiling) * i128::from(self.scale) - self.least_sum(state);
        let lows: Vec<i64> = self.terms.iter().map(|term| state.lower(term.side)).collect();
        self.terms.iter().zip(lows).filter(|(term, _)| term.weight > 0).try_for_each(
            |(term, low)| {
                let most = clamp(i128::from(low) + slack.div_euclid(term.weight.into()));
                state.assert((-term.side).at_least(-most), Reason::Decision)
            },
        )
    }
}
