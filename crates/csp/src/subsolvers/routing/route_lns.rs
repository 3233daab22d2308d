//! Large neighbourhood search over routes (Shaw, 1998): the engine keeps most arcs of the best
//! solution, and searches the strings of visits near one stop.
//!
//! It is far slower than ruin and recreate, but propagates every constraint and follows any objective.

use super::source::Source;
use crate::engine::propagate::Engine;
use crate::engine::store::{Assignment, Atom};
use crate::model::{DEPOT, Error};
use crate::parameters::routing::{FREED_STRING, NEIGHBOURHOOD_FAILURES};
use crate::random::Random;
use crate::search::{Cursor, Report, Strategy, TreeSearch, Workspace};
use crate::subsolvers::adaptive_size::AdaptiveSize;
use crate::subsolvers::{Step, Subsolver, Turn};

struct RouteLns {
    /// The search of the current neighbourhood.
    tree: Option<TreeSearch>,
    decisions: NearestFirst,
    /// How many successors the next neighbourhood frees.
    size: AdaptiveSize,
    random: Random,
}

pub(crate) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    turn.problem.objective()?;
    let source = Source::read(turn).filter(|source| source.successor(DEPOT).is_some())?;
    let (decisions, random) =
        (NearestFirst { source, freed: Vec::new() }, Random::new(turn.problem.seed));
    Some(Box::new(RouteLns { tree: None, decisions, size: AdaptiveSize::default(), random }))
}

impl Subsolver for RouteLns {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let Some(best) = turn.shared.best() else { return Ok(Step::Idle) };
        if turn.is_new_slice {
            self.tree = None;
        }
        while turn.work_left() > 0 {
            let mut tree = self.tree.take().unwrap_or_else(|| self.draw(turn, &best));
            let report = turn.search(&mut tree, &mut self.decisions)?;
            match report {
                Report::Leaf => return Ok(Step::Found),
                _ if tree.is_refuted() || turn.shared.is_settled() == Ok(true) => {
                    return Ok(Step::Finished);
                }
                Report::Paused => {
                    self.tree = Some(tree);
                    break;
                }
                _ => self.size.note(report == Report::Exhausted),
            }
        }
        Ok(Step::Paused)
    }
}

impl RouteLns {
    fn draw(&mut self, turn: &mut Turn, best: &Assignment) -> TreeSearch {
        let NearestFirst { source, freed } = &mut self.decisions;
        let (places, routes) = (source.places(), source.routes(best));
        // A skipped stop comes before and after itself.
        let (mut before, mut after): (Vec<_>, Vec<_>) = (0..places).map(|at| (at, at)).unzip();
        for route in &routes {
            for arc in [&[DEPOT], &route[..], &[DEPOT]].concat().windows(2) {
                (after[arc[0]], before[arc[1]]) = (arc[1], arc[0]);
            }
        }
        let (seed, mut nearest) = (self.random.place(places), Vec::from_iter(0..places));
        nearest.sort_by_cached_key(|&place| (place != seed, source.cost(seed, place)));
        let (mut is_freed, size) = (vec![false; places], self.size.of(places));
        freed.clear();
        for place in nearest {
            let string = std::iter::successors(Some(before[place]), |&at| Some(after[at]));
            for place in string.take(2 + self.random.place(FREED_STRING)) {
                freed.extend((!std::mem::replace(&mut is_freed[place], true)).then_some(place));
            }
            if freed.len() >= size {
                break;
            }
        }
        // The depot of a fleet has no successor, so that any stop may come to begin a route.
        let kept = (usize::from(source.routing().is_some())..places).filter(|&at| !is_freed[at]);
        let mut atoms: Vec<Atom> = kept.map(|place| source.arc(place, after[place])).collect();
        let firsts = routes.iter().map(|route| route[0]).filter(|&first| !is_freed[first]);
        atoms.extend(firsts.filter(|_| !is_freed[DEPOT]).map(|first| source.arc(DEPOT, first)));
        // The engine does not count that it compares each kept arc with all the others.
        turn.engine.budget.spend_much((places * (16 + places)) as u64);
        let mut tree = TreeSearch::new(false, NEIGHBOURHOOD_FAILURES);
        tree.assign(&atoms);
        tree
    }
}

/// Gives the freed place with the fewest successors its cheapest one.
struct NearestFirst {
    source: Source,
    freed: Vec<usize>,
}

impl Strategy for NearestFirst {
    const STEPS_OBJECTIVE: bool = false;

    fn decide(
        &mut self,
        engine: &mut Engine,
        workspace: &mut Workspace,
        cursor: &mut Cursor,
    ) -> Result<Option<Atom>, Error> {
        let (source, state) = (&self.source, &engine.state);
        let size = |place: usize| source.successor(place).map_or(1, |next| state.size(next));
        let open = self.freed.iter().copied().filter(|&place| size(place) > 1);
        let Some(from) = open.min_by_key(|&place| size(place)) else {
            return workspace.chooser.choose(engine, cursor);
        };
        let allowed = (0..source.places()).filter(|&to| source.allows(state, from, to));
        let cheapest = allowed.min_by_key(|&to| source.cost(from, to));
        engine.budget.spend(source.places() as u32);
        Ok(cheapest.map(|to| source.arc(from, to)))
    }
}
