//! The relaxation as a tree search calls it at each node.

use super::conditions::conditions;
use super::linearise::{linearise, linearise_with};
use super::{Ending, Relaxation, Rows, System};
use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{State, View};
use crate::load::Compiled;
use crate::parameters::lp::{
    CONFLICT_DECAY, CUT_PAUSE, CUT_ROUNDS, DILUTION, FEW_CONFLICTS, LEAST_CUT_GAIN,
    MULTIPLICATIONS_PER_UNIT, PROGRAM_SCORE, UNTRIED_SCORE, UNTRIED_WORK,
};
use crate::structure::tour::Tour;

pub(crate) struct Hook {
    pub relaxation: Relaxation,
    /// The work at which to leave a solve unfinished. The next node goes on with it.
    pub pause_at: u64,
    pub is_integer_program: bool,
    /// How many columns were open when it was made.
    first_open: usize,
    pub conflicts: Conflicts,
    /// The relaxed objective at the last visit to the root.
    pub root_value: Option<f64>,
    /// The rounds of cuts that are left, unless they gain, and the relaxed objective before the last.
    rounds: u32,
    cut_from: Option<f64>,
    /// The work of the simplex method at which there are cuts again.
    next_cuts: u64,
}

/// The recent conflicts of the search at nodes where the relaxation had its turn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Conflicts {
    all: f64,
    /// Those that the relaxation has found.
    own: f64,
}

impl Conflicts {
    pub(crate) fn note(&mut self) {
        self.all += 1.0;
    }

    pub(crate) fn decay(&mut self) {
        *self = Self { all: self.all * CONFLICT_DECAY, own: self.own * CONFLICT_DECAY };
    }

    /// Whether they are enough to judge by.
    pub(crate) fn are_many(self) -> bool {
        self.all >= FEW_CONFLICTS
    }
}

impl Hook {
    /// Builds the relaxation, unless the model has no useful one. The rows hold within the current
    /// domains, so the engine must be at the root.
    pub(crate) fn new(
        model: &Compiled,
        engine: &Engine,
        objective: Option<View>,
        tour: Option<&Tour>,
    ) -> Option<Self> {
        let rows = linearise_with(model, &engine.state, tour);
        Self::on(System::new(&rows, &engine.state), &rows, engine, objective)
    }

    /// Like [`Self::new`] with rows for conditions and global constraints too, if there are any.
    pub(crate) fn with_conditions(
        model: &Compiled,
        engine: &mut Engine,
        objective: Option<View>,
    ) -> Option<Self> {
        let rows = Some(linearise(model, &engine.state))
            .filter(|rows| !rows.is_integer_program && !rows.is_overgrown())?;
        let mut system = System::new(&rows, &engine.state);
        let plain = system.terms.total();
        system.add_conditions(
            &conditions(model, &engine.state),
            &engine.state,
            objective.map(View::var),
        );
        engine.budget.spend_much(16 * system.terms.total() as u64);
        (system.terms.total() > plain).then(|| Self::on(system, &rows, engine, objective))?
    }

    fn on(system: System, rows: &Rows, engine: &Engine, objective: Option<View>) -> Option<Self> {
        Some(Self {
            first_open: system.open_columns(&engine.state),
            relaxation: Relaxation::new(engine, rows, objective, system)?,
            pause_at: u64::MAX,
            is_integer_program: rows.is_integer_program,
            conflicts: Conflicts::default(),
            root_value: None,
            rounds: 0,
            cut_from: None,
            next_cuts: 0,
        })
    }

    /// Whether the root has fixed so many columns that a new relaxation would be far smaller.
    pub(crate) fn is_diluted(&self, state: &State) -> bool {
        self.relaxation.system.open_columns(state) * DILUTION < self.first_open
    }

    /// Prunes by the relaxation, and adds cuts. Below the root, those are only against subtours.
    pub(crate) fn prune(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        loop {
            engine.blame_nobody();
            let pruned = self.relaxation.prune(engine).map_err(|_| Halt::Conflict);
            if let Err(halt) = pruned.and_then(|()| engine.propagate()) {
                self.conflicts.own += f64::from(halt == Halt::Conflict);
                return Err(halt);
            }
            let is_solved_root = !engine.state.is_logging() && self.relaxation.is_solved();
            if is_solved_root {
                self.root_value = self.relaxation.objective_value();
            }
            let goes_on = engine.budget.spent() < self.pause_at
                && (self.relaxation.ending == Ending::Unfinished
                    || self.relaxation.cut_subtours(engine)
                    || (is_solved_root && self.cut(engine)?));
            if !goes_on {
                return Ok(());
            }
        }
    }

    /// Adds a round of cuts at the root if one is due, and returns whether there were any. Rounds go on while
    /// they raise the bound, and begin again once the simplex method has doubled its work.
    fn cut(&mut self, engine: &mut Engine) -> Result<bool, Halt> {
        let (now, work) = (self.relaxation.objective_value(), self.relaxation.simplex.work);
        if let Some((before, now)) = self.cut_from.take().zip(now) {
            let gain =
                (now - before) / (self.relaxation.ceiling().unwrap_or(now) - before).max(1.0);
            self.rounds += u32::from(gain > LEAST_CUT_GAIN);
        }
        if self.rounds == 0 && work >= self.next_cuts {
            self.rounds = CUT_ROUNDS;
        }
        if self.rounds == 0 {
            return Ok(false);
        }
        let has_cut = self.relaxation.cut(engine)?;
        (self.rounds, self.cut_from) = if has_cut { (self.rounds - 1, now) } else { (0, None) };
        self.next_cuts = 2 * work + engine.size() as u64 * CUT_PAUSE * MULTIPLICATIONS_PER_UNIT;
        Ok(has_cut)
    }

    /// The share of the recent conflicts that the relaxation has found.
    pub(crate) fn worth(&self) -> f64 {
        let patience = UNTRIED_WORK[usize::from(self.relaxation.objective.is_some())];
        if self.conflicts.are_many() {
            (self.conflicts.own / self.conflicts.all).min(1.0)
        } else if self.is_integer_program {
            PROGRAM_SCORE
        } else if self.relaxation.simplex.work / MULTIPLICATIONS_PER_UNIT < patience {
            UNTRIED_SCORE
        } else {
            self.conflicts.own / (self.conflicts.all + 1.0)
        }
    }
}
