//! Symmetries that users declare, and solutions up to them.

mod group;
mod leader;

use std::fmt;
use std::sync::Arc;

use group::Group;
use leader::Leader;

use super::Model;
use crate::model::{Constraint, Error, IntVar, VarId};

/// The most values that the variables may have together.
const MAX_POINTS: usize = 1 << 20;

/// Takes a variable's place and a value to another such pair.
type Map = Arc<dyn Fn(usize, i64) -> (usize, i64) + Send + Sync>;

/// Ways to turn every solution into another, for [`Model::break_symmetries`]. It names the variables by their
/// places in the list that is given there.
#[derive(Clone)]
pub struct Symmetry {
    generators: Vec<Map>,
    /// The values that it permutes in every way, if that is what it does.
    values: Option<Vec<i64>>,
}

impl Symmetry {
    /// Where a solution gives the variable at `place` a `value`, its image has `image(place, value)`.
    pub fn new(image: impl Fn(usize, i64) -> (usize, i64) + Send + Sync + 'static) -> Self {
        Self { generators: vec![Arc::new(image)], values: None }
    }

    /// These values are interchangeable, as the colours of a map are.
    pub fn values(values: impl IntoIterator<Item = i64>) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_unstable();
        values.dedup();
        let swap = |pair: &[i64]| {
            let (a, b) = (pair[0], pair[1]);
            Arc::new(move |place, value| {
                (
                    place,
                    if value == a {
                        b
                    } else if value == b {
                        a
                    } else {
                        value
                    },
                )
            }) as Map
        };
        Self { generators: values.windows(2).map(swap).collect(), values: Some(values) }
    }

    /// These equally long lists of places are interchangeable, as the rows of like workers in a roster are.
    pub fn variables(lists: impl IntoIterator<Item: IntoIterator<Item = usize>>) -> Self {
        let lists = Vec::from_iter(lists.into_iter().map(Vec::from_iter));
        let swap = |pair: &[Vec<usize>]| {
            let (from, to) = (pair.concat(), [&pair[1][..], &pair[0]].concat());
            let is_even = pair[0].len() == pair[1].len();
            Arc::new(move |place, value| match from.iter().position(|&own| own == place) {
                _ if !is_even => (usize::MAX, value),
                Some(at) => (to[at], value),
                None => (place, value),
            }) as Map
        };
        Self { generators: lists.windows(2).map(swap).collect(), values: None }
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Symmetry")
            .field("generators", &self.generators.len())
            .finish_non_exhaustive()
    }
}

impl Model {
    /// Of the solutions that `symmetries` and their combinations turn into each other, keeps only the one whose
    /// `vars` come first in lexicographic order. Every search is then up to symmetry, and proofs are shorter.
    ///
    /// Ferz trusts that they are symmetries. It is a mistake if one does not permute the values of `vars`, or if the
    /// combinations times those values are more than 2^24. Interchangeable values do not count towards that, unless
    /// another symmetry tells them apart.
    ///
    /// ```
    /// use ferz_csp::{Model, Symmetry};
    ///
    /// let mut model = Model::new();
    /// let beads = model.int_vars(6, 0..2);
    /// model.break_symmetries(&beads, [Symmetry::new(|place, colour| ((place + 1) % 6, colour))]);
    /// assert_eq!(model.solver()?.count()?, 14); // The necklaces of six beads.
    /// # Ok::<(), ferz_csp::Error>(())
    /// ```
    #[track_caller]
    pub fn break_symmetries(
        &mut self,
        vars: impl IntoIterator<Item: Into<IntVar>>,
        symmetries: impl IntoIterator<Item = Symmetry>,
    ) {
        let (vars, symmetries) =
            (Vec::from_iter(vars.into_iter().map(Into::into)), Vec::from_iter(symmetries));
        let group = self.points(&vars).and_then(|points| Group::new(points, &symmetries));
        self.post(match group {
            Ok(group) => Leader::new(vars, group).into(),
            Err(mistake) => Constraint::from(true).provided(Err(mistake)),
        });
    }

    /// Each place with each value of its variable, in order.
    fn points(&self, vars: &[IntVar]) -> Result<Vec<(usize, i64)>, Error> {
        let mut points = Vec::new();
        for (place, &var) in vars.iter().enumerate() {
            self.flat.bounds(var)?;
            let domain = self.flat.domain(VarId(var.index));
            if domain.size() > (MAX_POINTS - points.len()) as u64 {
                return Err(Error::TooLarge {
                    what: "values under a symmetry",
                    limit: MAX_POINTS,
                    origin: None,
                });
            }
            domain
                .values()
                .try_for_each(|value| var.apply(value).map(|value| points.push((place, value))))?;
        }
        points.sort_unstable();
        points.dedup();
        Ok(points)
    }
}
