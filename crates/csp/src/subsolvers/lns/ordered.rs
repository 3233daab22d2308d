//! Short searches on the thread's engine for a better solution near the best, or while there is none,
//! for a longer branch near the longest.
//!
//! Each search gives the variables their best values again, in an order that a neighbourhood
//! chooses. Conflicts undo the last decisions first, so the search varies the last variables, and as
//! many of them as its conflicts allow. These are ordinary decisions, so what it learns holds
//! everywhere, and no neighbourhood can cost a solution.

use super::neighbourhoods::NEIGHBOURHOODS;
use super::{Base, Layout};
use crate::model::Error;
use crate::parameters::subsolvers::{NEIGHBOURHOOD_CONFLICTS, ORDERED_REACH};
use crate::random::Random;
use crate::search::{Report, TreeSearch};
use crate::subsolvers::plan::Plan;
use crate::subsolvers::{Step, Subsolver, Turn};

struct Lns {
    tree: TreeSearch,
    plan: Plan<true>,
    layout: Layout,
    random: Random,
}

pub(crate) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let (layout, random) = (Layout::new(turn)?, Random::new(turn.problem.seed));
    Some(Box::new(Lns { tree: TreeSearch::new(true, 0), plan: Plan::new(turn), layout, random }))
}

impl Lns {
    fn draw_neighbourhood(&mut self, turn: &mut Turn) {
        let base = Base {
            layout: &self.layout,
            values: turn.workspace.phases.values(),
            wanted: ORDERED_REACH,
        };
        let vars = base.ranked(self.random.place(NEIGHBOURHOODS.len()), &mut self.random);
        self.plan.follow(vars.iter().rev().map(|&var| var.is(base.value(var))).collect());
        self.tree.allowance = NEIGHBOURHOOD_CONFLICTS;
        turn.engine.budget.spend(8 * vars.len() as u32);
    }
}

impl Subsolver for Lns {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let mut is_over = turn.is_new_slice || self.tree.allowance == 0;
        loop {
            if is_over {
                self.draw_neighbourhood(turn);
                self.tree.start_over();
            }
            let report = turn.search_until_restart(&mut self.tree, &mut self.plan)?;
            if report == Report::Leaf {
                self.tree.allowance = 0;
            }
            is_over = report == Report::RestartDue;
            if !is_over {
                return Ok(report.into());
            }
        }
    }
}
