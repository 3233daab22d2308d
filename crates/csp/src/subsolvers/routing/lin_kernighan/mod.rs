//! Chained Lin-Kernighan (Lin and Kernighan, 1973; Martin, Otto and Felten, 1991), for a plain tour
//! with symmetric costs. It retires if the engine refuses a tour, and leaves that to ruin and recreate.

mod chained;
mod cycle;

use chained::Chained;

use super::instance::Matrix;
use super::offers::Offers;
use super::source::Source;
use crate::model::{DEPOT, Error};
use crate::subsolvers::stagnation::Stagnation;
use crate::subsolvers::{Step, Subsolver, Turn};

struct LinKernighan {
    source: Source,
    search: Chained,
    offers: Offers,
    /// The objective of the best solution that it has seen.
    seen: Option<i64>,
    stagnation: Stagnation,
}

pub(crate) fn start(turn: &mut Turn) -> Option<Box<dyn Subsolver>> {
    let source = Source::read(turn)?;
    let (places, fleet) = (source.places(), source.routing().map(|routing| &routing.fleet));
    let is_plain = fleet
        .is_none_or(|it| it.vehicles == 1 && it.windows.is_none() && it.pairs.is_empty())
        && turn.problem.objective().is_none_or(|objective| source.determines(objective))
        && (DEPOT + 1..places).all(|stop| !source.allows(&turn.engine.state, stop, stop));
    if places < 5 || !is_plain {
        return None;
    }
    let costs = Matrix::new(places, |from, to| distance(&source, from, to));
    turn.engine.budget.spend_much(places.pow(2) as u64);
    let search = costs.is_symmetric().then(|| Chained::new(costs, places, turn.problem.seed))?;
    let (offers, stagnation) = (Offers::new(places), Stagnation::default());
    Some(Box::new(LinKernighan { source, search, offers, seen: None, stagnation }))
}

/// The cost of an arc, without that of the vehicle, which every tour pays.
fn distance(source: &Source, from: usize, to: usize) -> i64 {
    let routing = source.routing().filter(|_| from == DEPOT);
    source.cost(from, to) - routing.map_or(0, |routing| routing.fleet.vehicle_cost)
}

impl Subsolver for LinKernighan {
    fn step(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        if std::mem::replace(&mut self.seen, turn.shared.cost()) != self.seen {
            self.offers.value = turn.shared.best().map(|best| {
                let places =
                    [vec![DEPOT], self.source.routes(&best).concat(), vec![DEPOT]].concat();
                places.windows(2).map(|arc| distance(&self.source, arc[0], arc[1])).sum()
            });
        }
        let search = &mut self.search;
        let is_due = self
            .offers
            .wait(turn, || (search.iterate(), search.best.as_ref().map(|best| best.0)))?;
        let step = if is_due { self.offer(turn)? } else { Step::Paused };
        self.stagnation.note(turn, step == Step::Found);
        Ok(step)
    }

    fn progress(&mut self, turn: &Turn) -> f64 {
        self.stagnation.progress(turn)
    }
}

impl LinKernighan {
    /// Offers the best tour in both directions, since a model may allow only one.
    fn offer(&mut self, turn: &mut Turn) -> Result<Step, Error> {
        let Some((_, order)) = &self.search.best else { return Ok(Step::Paused) };
        let from_depot = order.iter().cycle().skip_while(|&&place| place != DEPOT).skip(1);
        let forward: Vec<usize> = from_depot.take(order.len() - 1).copied().collect();
        for route in [forward.clone(), forward.into_iter().rev().collect()] {
            let step = turn.try_candidate(&self.source.atoms(&turn.engine.state, &[route]))?;
            if step != Step::Paused {
                return Ok(step);
            }
        }
        // Another thread may have found a better tour in the meantime.
        Ok(if self.seen == turn.shared.cost() { Step::Retired } else { Step::Paused })
    }
}
