//! Counting without listing: independent components are counted apart, and the count of each is cached
//! (Bacchus, Dalmao and Pitassi, 2003; Thurley, 2006).
//!
//! The engine propagates. The presolved items say which open variables still depend on each other, and
//! what the fixed ones have left of each constraint. Nothing is learned, so a count never rests on a
//! nogood from another component.

mod cache;
mod components;
mod counter;
mod order;
mod residual;

pub(crate) use counter::{Counter, Ending, Job};
