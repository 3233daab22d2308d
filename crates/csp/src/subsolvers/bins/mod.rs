//! Packs bins by best-fit decreasing, and then by local search on their overload.
//!
//! It need not understand the objective. It assumes a target for it, and takes the capacities and
//! the domains that propagation then leaves. Targets halve the gap, so for the greatest load this
//! begins as MULTIFIT (Coffman, Garey and Johnson, 1978) does. If a target changes nothing, it
//! guesses that a bin less is better, or else a lower greatest load.

mod packing;
mod rules;

use packing::Packing;
use rules::{ModelRules, Ties};

use super::stagnation::Heuristic;
use super::{Step, Subsolver, Turn};
use crate::engine::propagate::Halt;
use crate::engine::store::{Assignment, Atom};
use crate::model::{Error, Limit};
use crate::parameters::packing::TARGET_WORK;
use crate::random::Random;
use crate::search::{ROOT_LEVEL, assume};
use crate::structure::packing::Bins;

struct BinSearch {
    bins: Bins,
    packing: Packing,
    attempt: Option<Attempt>,
    /// A target closes the gap divided by two to this power.
    caution: u32,
    /// They are consulted once the engine has rejected a packing.
    ties: Option<Ties>,
    /// How many packings in a row have come to nothing.
    rejections: u32,
}

/// What the packing is being repaired for.
#[derive(Clone, Copy)]
struct Attempt {
    /// The cost to beat.
    cost: Option<i64>,
    target: Option<i64>,
    /// The work of the packing at which a less ambitious target is taken, if there is one.
    ends_at: Option<u64>,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let bins = Bins::read(&turn.problem.model, &turn.engine.state)?;
    let weights = bins.items.iter().map(|item| item.weight).collect();
    let random = Random::new(turn.problem.seed.wrapping_add(turn.problem.thread as u64));
    Some(Heuristic::subsolver(BinSearch {
        bins,
        packing: Packing::new(weights, random),
        attempt: None,
        caution: 1,
        ties: None,
        rejections: 0,
    }))
}

impl BinSearch {
    fn next_attempt(&self, turn: &Turn) -> Attempt {
        let Some((objective, cost)) = turn.problem.objective().zip(turn.shared.cost()) else {
            return Attempt { cost: None, target: None, ends_at: None };
        };
        let (bound, most) = turn.engine.state.bounds(objective);
        let stride = (most - bound + 1) >> self.caution;
        let patience = TARGET_WORK * self.bins.items.len() as u64;
        let ends_at = (stride > 0).then(|| self.packing.work + patience);
        Attempt { cost: Some(cost), target: Some(most - stride), ends_at }
    }

    /// Capacities within the current domains that `best` exceeds, if it can think of any.
    fn capacities(&self, turn: &Turn, best: Option<&Assignment>) -> Option<Vec<i64>> {
        let (state, Bins { items, loads, .. }) = (&turn.engine.state, &self.bins);
        let capacities: Vec<i64> = loads.iter().map(|&load| state.max(load)).collect();
        let Some(best) = best else { return Some(capacities) };
        let loads: Vec<i64> = loads.iter().map(|&load| best.of_view(load)).collect();
        if loads.iter().zip(&capacities).any(|(load, capacity)| load > capacity)
            || items.iter().any(|item| !state.contains(item.bin, best.of_view(item.bin)))
        {
            return Some(capacities);
        }
        let total: i64 = loads.iter().sum();
        let guess: Vec<i64> = if self.rejections.is_multiple_of(2) {
            let last = loads.iter().rposition(|&load| load > 0)?;
            let is_kept = |bin: usize| bin < last && loads[bin] > 0;
            (0..loads.len()).map(|bin| if is_kept(bin) { capacities[bin] } else { 0 }).collect()
        } else {
            let (peak, mean) = (*loads.iter().max()?, total / loads.len() as i64);
            let ceiling = peak - 1 - ((peak - mean) >> self.caution);
            capacities.iter().map(|&capacity| capacity.min(ceiling)).collect()
        };
        (guess.iter().map(|&room| i128::from(room)).sum::<i128>() >= total.into()).then_some(guess)
    }

    /// Packs greedily, or if that overloads a bin, starts from the best solution. It returns whether
    /// there is a packing to repair.
    fn begin(&mut self, turn: &Turn) -> bool {
        let best = turn.shared.best();
        let Some(capacities) = self.capacities(turn, best.as_ref()) else { return false };
        let (items, state) = (&self.bins.items[..], &turn.engine.state);
        let mut rules = ModelRules { items, state, ties: self.ties.as_mut() };
        let is_packed = self.packing.pack(&capacities, |_| None, &mut rules);
        match best.filter(|_| !is_packed || !self.packing.fits() || self.rejections > 1) {
            Some(best) => {
                let kept = |item: usize| Some(best.of_view(items[item].bin) as usize);
                self.packing.pack(&capacities, kept, &mut rules)
            }
            None => is_packed,
        }
    }

    /// Books the work that the packing has done since it stood at `before`.
    fn book(&mut self, turn: &mut Turn, before: u64) -> Result<(), Error> {
        self.packing.work += self.ties.as_mut().map_or(0, |ties| ties.side.take_work());
        turn.engine.budget.spend_much(self.packing.work - before);
        turn.engine.budget.check_if_due().map_err(Limit::error)
    }

    /// Works on the packing within the current domains. It returns whether there is one.
    fn repair(&mut self, turn: &mut Turn, is_new: bool) -> Result<bool, Error> {
        let before = self.packing.work;
        let is_packed = !is_new || self.begin(turn);
        self.book(turn, before)?;
        while is_packed && !self.packing.fits() && turn.work_left() > 0 {
            let (items, state, before) = (&self.bins.items, &turn.engine.state, self.packing.work);
            self.packing.improve(&mut ModelRules { items, state, ties: self.ties.as_mut() });
            self.book(turn, before)?;
        }
        Ok(is_packed)
    }

    fn offer(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let placed = self.bins.items.iter().zip(self.packing.bins());
        let atoms: Vec<Atom> = placed.map(|(item, &bin)| item.bin.is(bin as i64)).collect();
        let step = turn.try_candidate(&atoms)?;
        match step {
            Step::Paused if self.ties.is_none() => {
                self.ties = Ties::new(turn, &self.bins);
                self.rejections += u32::from(self.ties.is_none());
            }
            Step::Paused => self.rejections += 1,
            // Whether the count is odd says which guess has worked.
            _ => self.rejections %= 2,
        }
        Ok(step)
    }
}

impl Heuristic for BinSearch {
    fn advance(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if !turn.go_to_root()? {
            return Ok(Step::Finished);
        }
        let is_overdue = |old: &Attempt| old.ends_at.is_some_and(|end| self.packing.work > end);
        if self.attempt.take_if(|old| is_overdue(old)).is_some() {
            self.caution += 1;
        }
        let current = self.attempt.take().filter(|old| old.cost == turn.shared.cost());
        let attempt = current.unwrap_or_else(|| self.next_attempt(turn));
        let goal = turn.problem.objective().zip(attempt.target);
        let atom = goal.map_or(Atom::TRUE, |(objective, target)| objective.at_most(target));
        turn.engine.push_level();
        let repaired = match assume(turn.engine, atom).and_then(|()| turn.engine.propagate()) {
            Ok(()) => self.repair(turn, current.is_none()).map(Some),
            Err(Halt::Conflict) => Ok(None),
            Err(Halt::Interrupted) => Err(turn.engine.take_interruption()),
            Err(Halt::LogFull) => Ok(Some(false)),
        };
        turn.engine.backtrack(ROOT_LEVEL);
        match repaired? {
            Some(true) if self.packing.fits() => return self.offer(turn),
            Some(true) => self.attempt = Some(attempt),
            Some(false) => self.rejections += 1,
            None => goal.iter().for_each(|goal| turn.shared.raise_bound(goal.1 + 1, turn.method)),
        }
        Ok(Step::Paused)
    }

    fn rejections(&self) -> u32 {
        self.rejections
    }
}
