//! Decisions that the linear relaxation guides. Each restart has another mode.

use crate::engine::propagate::{Engine, Halt};
use crate::engine::store::{Atom, State};
use crate::lp::{Hook, Pseudocosts};
use crate::random::Random;
use crate::search::{Phases, Vsids};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// It rounds up the values that are nearly whole, which finds solutions.
    Dive,
    /// It branches where the bound rises most, which finds proofs.
    Pseudocosts,
    /// It first keeps the values on which the relaxation and the best solution agree (RINS), or without
    /// a solution those that are whole (RENS; Berthold, 2014). Conflicts undo the cheapest first.
    Neighbourhood,
    /// It branches on the recent conflicts, towards the relaxed solution.
    Conflicts,
}

const MODES: [Mode; 5] =
    [Mode::Dive, Mode::Pseudocosts, Mode::Neighbourhood, Mode::Pseudocosts, Mode::Conflicts];

pub(super) struct Relaxed {
    pub lp: Hook,
    mode: Mode,
    pseudocosts: Pseudocosts,
    /// The decisions of the neighbourhood once it is drawn, and how many are known to be decided.
    neighbourhood: Option<Vec<Atom>>,
    decided: usize,
    /// The decisions that are left of a whole relaxed solution, the next one last.
    completion: Vec<Atom>,
    random: Random,
}

impl Relaxed {
    pub(super) fn new(lp: Hook, seed: u64) -> Self {
        Self {
            lp,
            mode: Mode::Dive,
            pseudocosts: Pseudocosts::default(),
            neighbourhood: None,
            decided: 0,
            completion: Vec::new(),
            random: Random::new(seed),
        }
    }

    pub(super) fn restart(&mut self, restarts: u64) {
        self.lp.conflicts.decay();
        (self.mode, self.neighbourhood) = (MODES[restarts as usize % MODES.len()], None);
    }

    /// Solving again would tell nothing on the way to a whole solution, and little on the way into a
    /// neighbourhood.
    pub(super) fn prune(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        if self.completion.is_empty() && self.next_kept(&engine.state).is_none() {
            self.lp.prune(engine)?;
            self.pseudocosts.note_solve(&self.lp.relaxation);
        }
        Ok(())
    }

    /// A decision that agrees with the relaxed solution, if the relaxation has an opinion.
    pub(super) fn decide(
        &mut self,
        state: &State,
        phases: &Phases,
        vsids: &mut Vsids,
    ) -> Option<Atom> {
        if self.mode == Mode::Neighbourhood && self.neighbourhood.is_none() {
            self.draw_neighbourhood(state, phases);
        }
        if let planned @ Some(_) = self.next_kept(state).or_else(|| self.complete(state)) {
            return planned;
        }
        let relaxation = &self.lp.relaxation;
        let fractional = match self.mode {
            Mode::Conflicts if self.lp.conflicts.are_many() => None,
            Mode::Dive | Mode::Conflicts => relaxation.round(state),
            Mode::Pseudocosts | Mode::Neighbourhood => {
                self.pseudocosts.choose(relaxation, state).or_else(|| relaxation.round(state))
            }
        };
        fractional.or_else(|| {
            let Some(active) = vsids.choose(state) else { return relaxation.round(state) };
            relaxation.orient(active).or(Some(phases.orient(state, active)))
        })
    }

    fn draw_neighbourhood(&mut self, state: &State, phases: &Phases) {
        let mut kept = self.lp.relaxation.agreement(state, phases.solution());
        kept.iter_mut()
            .for_each(|found| found.0 = (found.0 + f64::EPSILON) * self.random.fraction());
        kept.sort_by(|a, b| b.0.total_cmp(&a.0));
        (self.neighbourhood, self.decided) =
            (Some(kept.into_iter().map(|found| found.1).collect()), 0);
    }

    fn next_kept(&mut self, state: &State) -> Option<Atom> {
        let rest = &self.neighbourhood.as_ref()?[self.decided..];
        let skipped = rest.iter().take_while(|&&atom| state.truth(atom).is_some()).count();
        self.decided += skipped;
        rest.get(skipped).copied()
    }

    /// The next decision towards a relaxed solution of an integer program that is whole.
    fn complete(&mut self, state: &State) -> Option<Atom> {
        if self.completion.is_empty() && self.lp.is_integer_program {
            self.completion = self.lp.relaxation.whole_solution(state).unwrap_or_default();
            self.completion.reverse();
        }
        while let Some(atom) = self.completion.pop() {
            match state.truth(atom) {
                None => return Some(atom),
                Some(false) => self.completion.clear(),
                Some(true) => {}
            }
        }
        None
    }

    pub(super) fn note_conflict(&mut self) {
        if self.neighbourhood.as_ref().is_none_or(|kept| self.decided == kept.len()) {
            self.lp.conflicts.note();
        }
        self.pseudocosts.note_conflict(&self.lp.relaxation);
    }

    pub(super) fn backtrack(&mut self) {
        self.completion.clear();
        self.pseudocosts.backtrack();
        self.decided = 0;
    }
}
