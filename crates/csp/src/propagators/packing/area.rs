//! The box around rectangles that do not overlap has at least their area.

use std::sync::Arc;

use super::rectangles::Rectangle;
use crate::engine::propagate::{Priority, Progress, Propagator, Subscriber};
use crate::engine::store::{Outcome, State, View};
use crate::model::{clamp, div_ceil};

#[derive(Clone)]
pub(super) struct Area {
    sizes: Arc<[[View; 2]]>,
    /// The width and the height of the box.
    spans: [View; 2],
}

impl Area {
    pub(super) fn new(rectangles: &[Rectangle], spans: [View; 2]) -> Self {
        Self { sizes: rectangles.iter().map(|[x, y]| [x.size, y.size]).collect(), spans }
    }
}

impl Propagator for Area {
    fn subscribe(&self, subscriber: &mut Subscriber) -> Priority {
        self.sizes.iter().flatten().for_each(|size| subscriber.on_lower(size.side));
        self.spans.iter().for_each(|span| subscriber.on_lower(-span.side));
        subscriber.costs(self.sizes.len());
        Priority::Linear
    }

    fn propagate(&mut self, state: &mut State) -> Outcome<Progress> {
        let area_of = |sizes: &[View; 2]| sizes.map(|size| i128::from(state.min(size)));
        let areas = self.sizes.iter().map(area_of).map(|[width, height]| width * height);
        // No box has an area of 2^121, so the sum can stop there.
        let area = areas.fold(0, |sum, area| (sum + area).min(1 << 121));
        let [width, height] = self.spans;
        for (span, other) in [(width, height), (height, width)] {
            let least = clamp(div_ceil(area, state.max(other).max(1).into()));
            state.set_min(span, least, |why| {
                why.cite_max(other);
                self.sizes.iter().flatten().for_each(|&size| why.cite_min(size));
            })?;
        }
        Ok(Progress::Pruned)
    }
}
