//! Readers that find a known structure in a compiled model, in terms of the engine's views. They
//! serve the methods that are made for one structure, whatever language the model was written in.

pub(crate) mod network;
pub(crate) mod packing;
pub(crate) mod schedule;
pub(crate) mod tour;
