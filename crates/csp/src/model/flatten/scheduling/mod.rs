//! Flattening the constraints over intervals. The flat model has none of its own for them: there a
//! task is absent where its duration or its demand is 0.

mod machines;
mod resources;

use super::Flattener;
use super::connectives::Duty;
use crate::model::language::Scheduling;
use crate::model::{
    BoolVar, Condition, Error, Expr, IntVar, Interval, MAX_VALUE, MIN_VALUE, all, any, element,
    max, min,
};

impl Flattener<'_> {
    pub(super) fn post_scheduling(&mut self, duty: Duty, body: Scheduling) -> Result<(), Error> {
        match body {
            Scheduling::NoOverlap { tasks, setups } => self.post_no_overlap(duty, &tasks, setups),
            Scheduling::Reservoir { changes, most_rise, most_fall } => {
                self.post_reservoir(duty, &changes, most_rise, most_fall)
            }
            Scheduling::Span { task, parts } => {
                let spans = self.spans(task, &parts)?;
                self.post_condition(duty, &spans)
            }
            Scheduling::VaryingResource { uses, steps } => {
                let resource = self.levelled(&uses, &steps)?;
                self.post_global(duty, &resource, true)
            }
        }
    }

    fn spans(&self, task: Interval, parts: &[Interval]) -> Result<Condition, Error> {
        if parts.is_empty() {
            return Ok((!task.presence).into());
        }
        let (earliest, latest) =
            self.horizon(parts.iter().flat_map(|part| [part.start, part.end]))?;
        let starts = parts.iter().map(|part| if_happens(part.presence, part.start, latest));
        let ends = parts.iter().map(|part| if_happens(part.presence, part.end, earliest));
        let has_part = if parts.iter().any(|part| part.is_mandatory()) {
            task.presence.into()
        } else {
            task.presence.iff(any(parts.iter().map(|part| part.presence)))
        };
        let limits = [task.start.eq(min(starts)), task.end.eq(max(ends))];
        Ok(has_part & all(limits.map(|limit| task.if_present(limit))))
    }

    /// The least and the greatest value of any of `times`, or two zeros if there are none.
    fn horizon(&self, times: impl Iterator<Item = IntVar>) -> Result<(i64, i64), Error> {
        let (mut earliest, mut latest) = (MAX_VALUE, MIN_VALUE);
        for time in times {
            let (min, max) = self.model.bounds(time)?;
            (earliest, latest) = (earliest.min(min), latest.max(max));
        }
        Ok(if earliest <= latest { (earliest, latest) } else { (0, 0) })
    }
}

/// `time` where `presence` is true, and `otherwise` elsewhere.
fn if_happens(presence: BoolVar, time: IntVar, otherwise: i64) -> Expr {
    match presence.int().constant() {
        Some(1) => time.into(),
        _ => element([otherwise.into(), time], presence),
    }
}
