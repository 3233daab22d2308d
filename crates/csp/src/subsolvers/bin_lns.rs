//! Large neighbourhood search on bins (Gargani and Refalo, 2007): it empties a few bins of the best
//! solution, keeps the other items, and lets the engine search the rest.
//!
//! So it serves any objective and any side constraint.

use super::adaptive_size::AdaptiveSize;
use super::{Step, Subsolver, Turn};
use crate::engine::store::{Assignment, Atom, State};
use crate::model::Error;
use crate::parameters::heuristics::COMPLETION_FAILURES;
use crate::random::Random;
use crate::structure::packing::Bins;

struct BinLns {
    bins: Bins,
    /// How many bins to empty.
    size: AdaptiveSize,
    random: Random,
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    turn.problem.objective()?;
    let bins = Bins::read(&turn.problem.model, &turn.engine.state)?;
    let random = Random::new(turn.problem.seed);
    Some(Box::new(BinLns { bins, size: AdaptiveSize::default(), random }))
}

impl BinLns {
    /// The atoms that keep the items of all but a few bins where `best` has them.
    fn draw(&mut self, best: &Assignment, root: &State) -> Vec<Atom> {
        let Bins { items, loads, .. } = &self.bins;
        // A bin that the bound on the objective has ruled out is emptied in any case.
        let is_ruled_out = |&load| !root.contains(load, best.of_view(load));
        let mut is_emptied: Vec<bool> = loads.iter().map(is_ruled_out).collect();
        let mut used: Vec<usize> =
            (0..loads.len()).filter(|&bin| best.of_view(loads[bin]) > 0).collect();
        for _ in 0..self.size.of(used.len()) {
            is_emptied[used.swap_remove(self.random.place(used.len()))] = true;
        }
        let placed = items.iter().map(|item| (item.bin, best.of_view(item.bin)));
        let kept =
            placed.filter(|&(view, bin)| !is_emptied[bin as usize] && root.contains(view, bin));
        kept.map(|(view, bin)| view.is(bin)).collect()
    }
}

impl Subsolver for BinLns {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let Some(best) = turn.shared.best() else { return Ok(Step::Idle) };
        if !turn.go_to_root()? {
            return Ok(Step::Finished);
        }
        let kept = self.draw(&best, &turn.engine.state);
        turn.engine.budget.spend_much(8 * (self.bins.items.len() + self.bins.loads.len()) as u64);
        let before = turn.workspace.statistics.failures;
        let step = turn.try_candidate(&kept)?;
        if step == Step::Paused {
            self.size.note(turn.workspace.statistics.failures - before < COMPLETION_FAILURES);
        }
        Ok(step)
    }
}
