//! The temperature of simulated annealing, in cycles of growing length, so that it needs no time limit.

use super::plan::Plan;
use crate::parameters::routing::{CYCLE_GROWTH, FIRST_CYCLE, FIRST_TEMPERATURE, LAST_TEMPERATURE};
use crate::random::Random;
use crate::subsolvers::routing::instance::{FORBIDDEN, Instance};

#[derive(Default)]
pub(super) struct Cooling {
    /// The number of cycles that have begun.
    pub cycles: u32,
    length: u64,
    done: u64,
    temperature: f64,
    /// What each iteration leaves of the temperature.
    factor: f64,
}

impl Cooling {
    /// Begins the next cycle at `plan`.
    pub(super) fn reheat(&mut self, instance: &Instance, plan: &Plan) {
        let length = FIRST_CYCLE * instance.places() as f64 * CYCLE_GROWTH.powi(self.cycles as i32);
        let scale = mean_leg(instance, plan);
        let (first, last) = (FIRST_TEMPERATURE, LAST_TEMPERATURE);
        *self = Self {
            cycles: self.cycles + 1,
            length: length as u64,
            done: 0,
            temperature: first * scale,
            factor: (last / first).powf(1.0 / length),
        };
    }

    /// Counts an iteration.
    pub(super) fn cool(&mut self) {
        self.done += 1;
        self.temperature *= self.factor;
    }

    /// The part of the cycle that is over, which is at least 1 at its end.
    pub(super) fn elapsed(&self) -> f64 {
        if self.length == 0 { 1.0 } else { self.done as f64 / self.length as f64 }
    }

    /// Draws by how much the next plan may be worse.
    pub(super) fn allowance(&self, random: &mut Random) -> i64 {
        (-self.temperature * (1.0 - random.fraction()).ln()).ceil() as i64
    }
}

/// The mean cost of the legs between stops, over that of the cheapest arc. So adding a constant to
/// all costs changes nothing.
fn mean_leg(instance: &Instance, plan: &Plan) -> f64 {
    let used = plan.routes.iter().filter(|route| !route.is_empty());
    let legs = used.flat_map(|route| &route.visits[2..=route.len()]).map(|visit| visit.leg);
    let (count, sum) = legs
        .filter(|&leg| leg < FORBIDDEN / 2)
        .fold((0, 0), |(count, sum), leg| (count + 1, sum + leg));
    let nearest = |stop: usize| Some(instance.costs.get(stop, *instance.neighbours[stop].first()?));
    let cheapest = instance.stops().filter_map(nearest).min().unwrap_or(0);
    (sum - count * cheapest).max(1) as f64 / count.max(1) as f64
}
