//! What can go wrong: a mistake in a model, or a search that did not finish.

use std::fmt;

use super::{Count, MAX_VALUE, Origin, Stopped};

/// A mistake in a model or a hook, or a search that stopped early.
///
/// A model without solutions is no error.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// A limit stopped the search before the answer was known.
    Stopped(Stopped),
    /// A domain or an expression reaches beyond [`MIN_VALUE`](crate::MIN_VALUE) or [`MAX_VALUE`].
    /// [`Model::mistake`](crate::Model::mistake) says which, and where it was made.
    Overflow,
    /// A variable was used with a model that did not make it, or with a solver compiled before it.
    /// In a model, [`Model::mistake`](crate::Model::mistake) says where.
    ForeignVariable,
    /// Two lists that describe the same things differ in length.
    #[non_exhaustive]
    LengthMismatch {
        /// The list that has the wrong length.
        what: &'static str,
        /// The length that the other arguments call for.
        expected: usize,
        /// The length that it has.
        found: usize,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// An automaton names a state that it does not have.
    #[non_exhaustive]
    UnknownState {
        /// The state that was named.
        state: usize,
        /// The number of states.
        states: usize,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// An edge of a graph names a node that the graph does not have.
    #[non_exhaustive]
    UnknownNode {
        /// The node that was named.
        node: usize,
        /// The number of nodes.
        nodes: usize,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// A soft constraint, or an item of a bin packing, has a negative weight.
    #[non_exhaustive]
    NegativeWeight {
        /// The weight.
        weight: i64,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// A number is one that its place does not allow, such as a negative length.
    #[non_exhaustive]
    OutOfRange {
        /// What the number stands for.
        what: &'static str,
        /// The number.
        value: i64,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// The steps of a varying capacity are out of order.
    #[non_exhaustive]
    UnorderedSteps {
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// A piecewise-linear function has fewer than two breakpoints, or they are out of order.
    #[non_exhaustive]
    InvalidBreakpoints {
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// The data of a [`Fleet`](crate::Fleet) make no sense.
    #[non_exhaustive]
    InvalidFleet {
        /// What is wrong with them.
        fault: String,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// A [`Symmetry`](crate::Symmetry) takes a value to none of a listed variable, or to the same as another.
    #[non_exhaustive]
    InvalidSymmetry {
        /// The place of the value's variable.
        place: usize,
        /// The value.
        value: i64,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// A user's propagator was negated or reified. It cannot say when its constraint is broken.
    #[non_exhaustive]
    NegatedPropagator {
        /// The propagator's type.
        propagator: &'static str,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// The shard is not one of the shards.
    #[non_exhaustive]
    InvalidShard {
        /// The shard that was asked for, counted from 0.
        index: usize,
        /// The number of shards.
        count: usize,
    },
    /// There are more solutions than a `u64` holds. [`Solver::big_count`](crate::Solver::big_count) returns any number.
    #[non_exhaustive]
    CountTooLarge {
        /// The number of solutions.
        count: Count,
    },
    /// Something is larger than the engine supports.
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// The most that is supported.
        limit: usize,
        /// The part of a model that is at fault.
        origin: Option<Box<Origin>>,
    },
    /// A search found values that break a constraint, and did not pass them on. Unless that is a
    /// propagator or a predicate of your own, this is a fault in Ferz.
    #[non_exhaustive]
    WrongSolution {
        /// The constraint's name, or else its kind and its place among those that were posted,
        /// with the line that posted it.
        constraint: String,
    },
    /// A user's propagator or brancher broke its contract.
    #[non_exhaustive]
    BrokenContract {
        /// The hook's type.
        hook: &'static str,
        /// What it did.
        fault: &'static str,
    },
}

impl Error {
    /// The variable or constraint at fault, if the error is a mistake in a model and has room for it.
    /// [`Model::mistake`](crate::Model::mistake) has it for every mistake.
    pub fn origin(&self) -> Option<&Origin> {
        match self {
            Self::LengthMismatch { origin, .. }
            | Self::UnknownState { origin, .. }
            | Self::UnknownNode { origin, .. }
            | Self::NegativeWeight { origin, .. }
            | Self::OutOfRange { origin, .. }
            | Self::UnorderedSteps { origin }
            | Self::InvalidBreakpoints { origin }
            | Self::InvalidFleet { origin, .. }
            | Self::InvalidSymmetry { origin, .. }
            | Self::NegatedPropagator { origin, .. }
            | Self::TooLarge { origin, .. } => origin.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn with_origin(mut self, new: Option<Origin>) -> Self {
        if let Self::LengthMismatch { origin, .. }
        | Self::UnknownState { origin, .. }
        | Self::UnknownNode { origin, .. }
        | Self::NegativeWeight { origin, .. }
        | Self::OutOfRange { origin, .. }
        | Self::UnorderedSteps { origin }
        | Self::InvalidBreakpoints { origin }
        | Self::InvalidFleet { origin, .. }
        | Self::InvalidSymmetry { origin, .. }
        | Self::NegatedPropagator { origin, .. }
        | Self::TooLarge { origin, .. } = &mut self
        {
            *origin = new.map(Box::new);
        }
        self
    }

    fn write_cause(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(stopped) => write!(f, "{stopped}"),
            Self::Overflow => {
                write!(f, "a domain or an expression reaches beyond ±{MAX_VALUE} (2^60)")
            }
            Self::ForeignVariable => {
                f.write_str("a variable belongs to another model, or was made after this solver")
            }
            Self::LengthMismatch { what, expected, found, .. } => {
                write!(f, "{what}: expected {expected} entries, found {found}")
            }
            Self::UnknownState { state, states, .. } => {
                write!(f, "an automaton of {states} states, counted from 0, names state {state}")
            }
            Self::UnknownNode { node, nodes, .. } => {
                write!(f, "a graph of {nodes} nodes, counted from 0, has an edge at node {node}")
            }
            Self::InvalidBreakpoints { .. } => f.write_str(
                "piecewise_linear needs two or more breakpoints, in strictly increasing order",
            ),
            Self::InvalidFleet { fault, .. } => write!(f, "invalid fleet: {fault}"),
            Self::InvalidSymmetry { place, value, .. } => {
                write!(
                    f,
                    "a symmetry gives the value {value} of the variable at place {place} no image of its own"
                )
            }
            Self::NegatedPropagator { propagator, .. } => {
                write!(f, "{propagator} is a propagator, so it cannot be negated or reified")
            }
            Self::NegativeWeight { weight, .. } => write!(f, "the weight {weight} is negative"),
            Self::OutOfRange { what, value: value @ ..0, .. } => {
                write!(f, "{what} {value} is negative")
            }
            Self::OutOfRange { what, value, .. } => write!(f, "{what} {value} is out of range"),
            Self::UnorderedSteps { .. } => {
                f.write_str("the steps of a capacity must be in strictly increasing order of time")
            }
            Self::InvalidShard { index, count } => {
                write!(f, "there is no shard {index} among {count}, counted from 0")
            }
            Self::CountTooLarge { count } => {
                write!(f, "there are {count} solutions, which do not fit 64 bits; call `big_count`")
            }
            Self::TooLarge { what, limit, .. } => write!(f, "more than {limit} {what}"),
            Self::WrongSolution { constraint } => {
                write!(f, "the search found values that break {constraint}")
            }
            Self::BrokenContract { hook, fault } => write!(f, "{hook} {fault}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_cause(f)?;
        self.origin().map_or(Ok(()), |origin| write!(f, ", in {origin}"))
    }
}

impl std::error::Error for Error {}
