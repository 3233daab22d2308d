//! Items in bins, and rectangles in the plane.

mod area;
mod bin_count;
pub(crate) mod bins;
mod overlap;
pub(crate) mod rectangles;
