//! Clique cuts and implied bounds, from what the engine propagates (Atamtürk, Nemhauser and
//! Savelsbergh, 2000).
//!
//! Each 0/1 column that the relaxed solution leaves undecided is tried at both ends. Trials that
//! exclude each other and raise the same column bound that column together. So the relaxation learns
//! from every constraint, also from those that have no linear form.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use super::Cut;
use crate::engine::propagate::{Engine, Halt, Lists};
use crate::engine::store::{Atom, Reason};
use crate::lp::sum::Sum;
use crate::lp::{Relaxation, WHOLE};
use crate::parameters::lp::{MAX_PROBED_COLUMNS, PROBING_PASSES};

/// The number of a column, and 0 for how far it is above its lower bound, or 1 for below its upper.
type Distance = (u32, usize);

impl Relaxation {
    pub(super) fn implied_cuts(&self, engine: &mut Engine) -> Result<Vec<Cut>, Halt> {
        let is_undecided = |&column: &u32| {
            let [low, high] = self.bounds[column as usize];
            high - low == 1
                && [0, 1].iter().all(|&end| self.relaxed((column, end)) > WHOLE)
                && engine.state.truth(self.as_atom((column, 0))).is_none()
        };
        let mut columns = Vec::from_iter((0..self.bounds.len() as u32).filter(is_undecided));
        let doubt = |&column: &u32| (self.relaxed((column, 0)) - 0.5).abs();
        columns.sort_by(|a, b| doubt(a).total_cmp(&doubt(b)));
        let trials = Vec::from_iter(
            columns.iter().take(MAX_PROBED_COLUMNS).flat_map(|&column| [(column, 0), (column, 1)]),
        );
        let raised = self.try_all(&trials, engine)?;

        let mut rivals = vec![FixedBitSet::with_capacity(trials.len()); trials.len()];
        for (place, &(column, end)) in trials.iter().enumerate() {
            rivals[place].insert(place ^ 1);
            for &(other, _) in raised.get(&(column, 1 - end)).into_iter().flatten() {
                rivals[place].insert(other);
                rivals[other].insert(place);
            }
        }
        let cuts = raised.into_iter().filter_map(|(target, mut causes)| {
            let worth = |&(trial, gain): &(usize, i64)| gain as f64 * self.relaxed(trials[trial]);
            causes.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
            engine.budget.spend(8 * causes.len() as u32);
            let mut clique: Vec<(usize, i64)> = Vec::new();
            for cause in causes {
                clique.extend(
                    clique.iter().all(|member| rivals[member.0].contains(cause.0)).then_some(cause),
                );
            }
            (clique.iter().map(worth).sum::<f64>() > self.relaxed(target) + WHOLE).then_some(())?;
            let mut sum = Sum::default();
            sum.add(-1, &self.as_sum(target));
            clique
                .iter()
                .for_each(|&(trial, gain)| sum.add(gain.into(), &self.as_sum(trials[trial])));
            self.as_cut(sum)
        });
        Ok(cuts.collect())
    }

    /// For each distance, the trials that raise it, and by how much. A trial that fails is ruled out.
    fn try_all(
        &self,
        trials: &[Distance],
        engine: &mut Engine,
    ) -> Result<BTreeMap<Distance, Vec<(usize, i64)>>, Halt> {
        let columns = &self.system.columns;
        let by_var = columns.iter().zip(0..).map(|(column, number)| (column.var().index(), number));
        let (by_var, root) =
            (Lists::<u32>::grouped(engine.state.var_count(), by_var), engine.state.level());
        let mut raised = BTreeMap::<_, Vec<_>>::new();
        let last_work = engine.budget.spent() + PROBING_PASSES * engine.size() as u64;
        for (place, &trial) in trials.iter().enumerate() {
            let atom = self.as_atom(trial);
            if engine.state.truth(atom).is_some() || engine.budget.spent() > last_work {
                continue;
            }
            let outcome = engine.try_out(atom);
            let entries = engine.state.entries().iter().filter(|_| outcome.is_ok());
            let mut vars = Vec::from_iter(entries.map(|entry| entry.atom.var().index()));
            vars.sort_unstable();
            vars.dedup();
            for &column in
                vars.iter().flat_map(|&var| &by_var[var]).filter(|&&column| column != trial.0)
            {
                let ([low, high], [new_low, new_high]) =
                    (self.bounds[column as usize], columns[column as usize].bounds(&engine.state));
                for (end, gain) in [new_low - low, high - new_high].into_iter().enumerate() {
                    // A column at its other bound satisfies any such cut.
                    if gain > 0 && self.relaxed((column, 1 - end)) > WHOLE {
                        raised.entry((column, end)).or_default().push((place, gain));
                    }
                }
                engine.budget.spend(4);
            }
            engine.backtrack(root);
            match outcome {
                Err(Halt::Conflict) => {
                    engine.state.assert(!atom, Reason::Decision).map_err(|_| Halt::Conflict)?;
                    engine.propagate()?;
                }
                outcome => outcome?,
            }
        }
        Ok(raised)
    }

    /// The value of a distance in the relaxed solution.
    fn relaxed(&self, (column, end): Distance) -> f64 {
        (self.simplex.values[column as usize] - self.bounds[column as usize][end] as f64).abs()
    }

    fn as_sum(&self, (column, end): Distance) -> Sum {
        let sign = if end == 0 { 1 } else { -1 };
        Sum {
            weights: [(column, sign)].into(),
            constant: -sign * i128::from(self.bounds[column as usize][end]),
        }
    }

    /// The atom that a distance is positive.
    fn as_atom(&self, (column, end): Distance) -> Atom {
        let ([low, high], column) =
            (self.bounds[column as usize], self.system.columns[column as usize]);
        if end == 0 { column.at_least(low + 1) } else { !column.at_least(high) }
    }
}
