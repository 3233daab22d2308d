//! Probing for failed literals (Freeman, 1995; Savelsbergh, 1994): each variable in turn is split into
//! a few cases, and each case is propagated at the root.
//!
//! A case that fails is ruled out, and what holds in all the other cases holds for good. A better
//! solution tightens the root, so it is worth another round.

use super::{Step, Subsolver, Turn};
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, Test, Var};
use crate::model::Error;
use crate::parameters::subsolvers::{MAX_PROBED_VALUES, PROBING_POWER, PROBING_SCORE};
use crate::search::{ROOT_LEVEL, impose};

#[derive(Default)]
struct FailedLiterals {
    next: u32,
    /// How many variables in a row have shown nothing new.
    fruitless: usize,
    /// The objective of the best solution when that count began.
    cost: Option<i64>,
    /// The variables that were probed in this time slice, and those of them that showed something.
    tally: [u32; 2],
}

pub(super) fn start(_: &mut Turn) -> Option<Box<dyn Subsolver>> {
    Some(Box::<FailedLiterals>::default())
}

impl Subsolver for FailedLiterals {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if std::mem::replace(&mut self.cost, turn.shared.cost()) != self.cost {
            self.fruitless = 0;
        }
        turn.engine.state.set_logging(true);
        let count = turn.engine.state.var_count();
        while turn.work_left() > 0 {
            if self.fruitless >= count {
                return Ok(Step::Idle);
            }
            self.next = (self.next + 1) % count as u32;
            self.fruitless += 1;
            turn.engine.budget.spend(1);
            if turn.engine.state.slot(Var(self.next)).is_fixed() {
                continue;
            }
            self.tally[0] += 1;
            match probe(turn.engine, Var(self.next)) {
                Ok(true) => (self.fruitless, self.tally[1]) = (0, self.tally[1] + 1),
                Ok(false) => {}
                Err(Halt::Conflict) => return Ok(Step::Finished),
                Err(Halt::LogFull) => return Ok(Step::Retired),
                Err(Halt::Interrupted) => return Err(turn.engine.take_interruption()),
            }
        }
        Ok(Step::Paused)
    }

    fn progress(&mut self, _: &Turn) -> f64 {
        let [probed, fruitful] = std::mem::take(&mut self.tally).map(f64::from);
        PROBING_SCORE * (fruitful / probed.max(1.0)).powf(PROBING_POWER)
    }
}

/// Tightens the root by what the cases of `var` have in common, and returns whether that was anything.
fn probe(engine: &mut Engine, var: Var) -> Result<bool, Halt> {
    let (mut common, mut failed) = (None::<Vec<Atom>>, Vec::new());
    for case in engine.state.cases(var, MAX_PROBED_VALUES) {
        let outcome = engine.try_out(case);
        let state = &engine.state;
        match (outcome, &mut common) {
            (Ok(()), None) => {
                common = Some(state.entries().iter().map(|entry| entry.atom).collect());
            }
            (Ok(()), Some(atoms)) => atoms.retain_mut(|atom| {
                if atom.test() == Test::AtLeast {
                    atom.value = atom.value.min(state.lower(atom.side()));
                }
                state.holds(*atom)
            }),
            (Err(_), _) => failed.push(!case),
        }
        engine.budget.spend(8 * state.entries().len() as u32);
        engine.backtrack(ROOT_LEVEL);
        outcome.or_else(|halt| if halt == Halt::Conflict { Ok(()) } else { Err(halt) })?;
    }
    let mut news = failed.into_iter().chain(common.into_iter().flatten()).collect::<Vec<_>>();
    news.retain(|&atom| !engine.state.holds(atom));
    impose(engine, news.iter().copied()).map(|()| !news.is_empty())
}
