//! All the combinations of some symmetries.

use std::collections::{BTreeSet, HashMap};

use super::{Map, Symmetry};
use crate::model::Error;

/// The most elements times points.
const MAX_ENTRIES: usize = 1 << 24;

/// For each point, its image.
type Permutation = Vec<u32>;

pub(super) struct Group {
    /// Each place with each of its values, in order.
    pub points: Vec<(usize, i64)>,
    /// The elements, but for their renamings of values.
    pub elements: Vec<Permutation>,
    /// Disjoint sets of interchangeable values, each in order. Renaming them commutes with every element.
    pub classes: Vec<Vec<i64>>,
    pub class_of: HashMap<i64, usize>,
}

impl Group {
    pub(super) fn new(points: Vec<(usize, i64)>, symmetries: &[Symmetry]) -> Result<Self, Error> {
        let permutations = |symmetry: &Symmetry| {
            symmetry.generators.iter().map(|map| permutation(&points, map)).collect()
        };
        let own: Vec<Vec<Permutation>> =
            symmetries.iter().map(permutations).collect::<Result<_, _>>()?;
        let (mut generators, mut classes) = (Vec::new(), Vec::new());
        for (place, symmetry) in symmetries.iter().enumerate() {
            let mut others =
                own.iter().enumerate().filter(|other| other.0 != place).flat_map(|other| other.1);
            let commutes = |other: &Permutation| {
                own[place].iter().all(|swap| then(swap, other) == then(other, swap))
            };
            let is_new =
                |values: &[i64]| !classes.iter().flatten().any(|value| values.contains(value));
            match &symmetry.values {
                Some(values) if is_new(values) && others.all(commutes) => {
                    classes.push(values.clone());
                }
                _ => generators.extend(&own[place]),
            }
        }
        let members = classes
            .iter()
            .enumerate()
            .flat_map(|(class, values)| values.iter().map(move |&value| (value, class)));
        Ok(Self {
            elements: closure(points.len(), &generators)?,
            class_of: members.collect(),
            classes,
            points,
        })
    }
}

fn permutation(points: &[(usize, i64)], map: &Map) -> Result<Permutation, Error> {
    let mut is_hit = vec![false; points.len()];
    let image = |&(place, value): &(usize, i64)| match points.binary_search(&map(place, value)) {
        Ok(image) if !std::mem::replace(&mut is_hit[image], true) => Ok(image as u32),
        _ => Err(Error::InvalidSymmetry { place, value, origin: None }),
    };
    points.iter().map(image).collect()
}

fn then(first: &Permutation, second: &Permutation) -> Permutation {
    first.iter().map(|&point| second[point as usize]).collect()
}

fn closure(points: usize, generators: &[&Permutation]) -> Result<Vec<Permutation>, Error> {
    let limit = MAX_ENTRIES / points.max(1);
    let mut open = vec![Vec::from_iter(0..points as u32)];
    let mut elements = BTreeSet::from_iter(open.clone());
    while let Some(element) = open.pop() {
        for product in generators.iter().map(|generator| then(&element, generator)) {
            open.extend(elements.insert(product.clone()).then_some(product));
            if elements.len() > limit {
                return Err(Error::TooLarge {
                    what: "combinations of symmetries",
                    limit,
                    origin: None,
                });
            }
        }
    }
    Ok(elements.into_iter().collect())
}
