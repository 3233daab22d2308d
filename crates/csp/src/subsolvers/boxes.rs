//! Search in growing boxes around zero, for variables without useful bounds.
//!
//! A model that people write by hand has small solutions, which halving a range of 2^61 values seldom
//! meets. A box only restricts this search, so it never leads to a claim.

use super::plan::Completion;
use super::stagnation::Stagnation;
use super::{Step, Subsolver, Turn};
use crate::engine::store::{Atom, State, Var, View};
use crate::model::Error;
use crate::parameters::creep::{BOX_FAILURES, BOX_GROWTH, FIRST_BOX, UNBOUNDED_WIDTH};
use crate::parameters::scheduler::SOLUTION_SCORE;
use crate::search::{Report, TreeSearch};

struct Boxes {
    /// The unbounded variables, as views that have their own zero.
    views: Vec<View>,
    radius: i64,
    failures: u64,
    tree: Option<TreeSearch>,
    stagnation: Stagnation,
}

fn unbounded(state: &State) -> impl Iterator<Item = Var> {
    state.vars().filter(|&var| state.slot(var).max() > UNBOUNDED_WIDTH)
}

pub(super) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let (state, objective) = (&turn.engine.state, turn.problem.objective());
    let centred = |var: Var| {
        let origin = state.origins().binary_search_by_key(&var, |origin| origin.0);
        View::from(var) - origin.map_or(0, |place| state.origins()[place].1)
    };
    let vars = unbounded(state).filter(|&var| objective.is_none_or(|view| view.var() != var));
    let views: Vec<View> = vars.map(centred).collect();
    let (radius, failures, stagnation) = (FIRST_BOX, BOX_FAILURES, Stagnation::default());
    (!views.is_empty())
        .then(|| Box::new(Boxes { views, radius, failures, tree: None, stagnation }) as _)
}

impl Boxes {
    /// The search of the current box. A variable that cannot be zero is near its nearest value.
    fn enter(&self, root: &State) -> TreeSearch {
        let sides = self.views.iter().flat_map(|&view| {
            let (min, max) = root.bounds(view);
            let centre = 0.clamp(min, max);
            [
                view.at_least((centre - self.radius).max(min)),
                view.at_most((centre + self.radius).min(max)),
            ]
        });
        let mut tree = TreeSearch::new(false, self.failures);
        tree.assign(&sides.collect::<Vec<Atom>>());
        tree
    }

    fn grow(&mut self) {
        match self.radius.checked_mul(BOX_GROWTH).filter(|&radius| radius < 1 << 60) {
            Some(radius) => self.radius = radius,
            None => (self.radius, self.failures) = (FIRST_BOX, self.failures.saturating_mul(2)),
        }
    }
}

impl Subsolver for Boxes {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if self.tree.is_none() && !turn.go_to_root()? {
            return Ok(Step::Finished);
        }
        let mut tree = self.tree.take().unwrap_or_else(|| self.enter(&turn.engine.state));
        if turn.is_new_slice {
            tree.reenter();
        }
        let report = turn.search(&mut tree, &mut Completion)?;
        self.stagnation.note(turn, report == Report::Leaf);
        match report {
            Report::Leaf | Report::Paused => self.tree = Some(tree),
            _ if tree.is_refuted() || turn.shared.is_settled() == Ok(true) => {
                return Ok(Step::Finished);
            }
            _ => {
                turn.engine.budget.spend_much(self.views.len() as u64);
                self.grow();
            }
        }
        Ok(if report == Report::Leaf { Step::Found } else { Step::Paused })
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        self.stagnation.progress(turn).min(SOLUTION_SCORE)
    }
}
