//! Removing strings of visits from the routes around one stop.

use super::plan::Plan;
use crate::parameters::routing::{LONGEST_STRING, MEAN_REMOVED, SPLIT_ENDING};
use crate::random::Random;
use crate::subsolvers::routing::instance::Instance;

impl Plan {
    /// Adds to `loose` the skipped stops that it meets near `seed`, which deserve another chance.
    pub(super) fn ruin(
        &mut self,
        instance: &Instance,
        seed: usize,
        loose: &mut Vec<usize>,
        random: &mut Random,
    ) {
        let visited = instance.stops().len() - self.absent.len();
        let longest = (visited as f64 / self.used.max(1) as f64).clamp(1.0, LONGEST_STRING);
        let most_strings = 4.0 * MEAN_REMOVED / (1.0 + longest) - 1.0;
        let strings = 1 + (random.fraction() * most_strings) as usize;
        let (mut ruined, was_absent) =
            (smallvec::SmallVec::<[usize; 32]>::new(), self.absent.len());
        for &stop in [seed].iter().chain(&instance.neighbours[seed]) {
            let Some(number) = self.route_of(stop) else {
                let is_skipped =
                    !instance.is_required(stop) && !self.absent[was_absent..].contains(&stop);
                loose.extend((is_skipped && loose.len() < MEAN_REMOVED as usize).then_some(stop));
                continue;
            };
            if ruined.len() == strings {
                break;
            }
            // With few routes, one may lose several strings, as a tour that passes by twice must.
            if !ruined.contains(&number) || self.used < strings {
                ruined.push(number);
                self.remove_string(instance, stop, longest, random);
            }
        }
    }

    /// Removes a string through `stop`. Half of the time, a part in its middle stays.
    pub(super) fn remove_string(
        &mut self,
        instance: &Instance,
        stop: usize,
        longest: f64,
        random: &mut Random,
    ) {
        let Some((number, rank)) = self.find(stop) else { return };
        let len = self.routes[number].len();
        let removed = 1 + (random.fraction() * longest.min(len as f64)) as usize;
        let mut kept = usize::from(1 < removed && removed < len && random.below(2) == 0);
        while kept > 0 && removed + kept < len && random.fraction() > SPLIT_ENDING {
            kept += 1;
        }
        let span = removed + kept;
        let (lowest, highest) = ((rank + 1).saturating_sub(span).max(1), rank.min(len + 1 - span));
        let start = lowest + random.place(highest - lowest + 1);
        let gap = start + 1 + random.place(removed - 1);
        self.remove(instance, number, |rank, _| {
            (start..start + span).contains(&rank) && !(gap..gap + kept).contains(&rank)
        });
    }
}
