//! The lex-leader constraint (Crawford et al., 1996): no image of a solution comes before it.

use std::cmp::Ordering;
use std::sync::Arc;

use super::group::Group;
use crate::engine::propagate::custom::Propagator;
use crate::engine::propagate::{Event, Scope, Status, Store};
use crate::engine::store::Conflict;
use crate::model::IntVar;

#[derive(Clone)]
pub(super) struct Leader {
    vars: Vec<IntVar>,
    group: Arc<Group>,
    values: Vec<Option<i64>>,
    /// For each class, the values that an image has had so far.
    seen: Vec<Vec<i64>>,
}

impl Leader {
    pub(super) fn new(vars: Vec<IntVar>, group: Group) -> Self {
        Self {
            vars,
            values: Vec::new(),
            seen: vec![Vec::new(); group.classes.len()],
            group: Arc::new(group),
        }
    }

    /// How the least renaming of an image compares with the values, if enough of both is known. Each point
    /// of the image is taken where its entry in `sources` is.
    fn compare(&mut self, sources: &[u32]) -> Option<Ordering> {
        let Group { points, classes, class_of, .. } = &*self.group;
        self.seen.iter_mut().for_each(Vec::clear);
        let is_taken = |point: usize| {
            let (place, value) = points[sources[point] as usize];
            self.values[place] == Some(value)
        };
        let mut first = 0;
        for (place, &own) in self.values.iter().enumerate() {
            let (own, end) =
                (own?, first + points[first..].partition_point(|point| point.0 == place));
            let mut image = points[(first..end).find(|&point| is_taken(point))?].1;
            if let Some(&class) = class_of.get(&image) {
                let seen = &mut self.seen[class];
                let rank = seen.iter().position(|&value| value == image).unwrap_or(seen.len());
                seen.extend((rank == seen.len()).then_some(image));
                image = classes[class][rank];
            }
            if image != own {
                return Some(image.cmp(&own));
            }
            first = end;
        }
        Some(Ordering::Equal)
    }
}

impl Propagator for Leader {
    fn attach(&mut self, scope: &mut Scope) {
        scope.watch(&self.vars, Event::Fixed);
    }

    fn propagate(&mut self, store: &mut Store) -> Result<Status, Conflict> {
        self.values.clear();
        self.values.extend(self.vars.iter().map(|&var| store.value(var)));
        let group = Arc::clone(&self.group);
        if group.elements.iter().any(|element| self.compare(element) == Some(Ordering::Less)) {
            let known = self
                .vars
                .iter()
                .zip(&self.values)
                .filter_map(|(var, value)| Some(var.is((*value)?)));
            return Err(store.because(known).fail());
        }
        Ok(Status::Fixpoint)
    }
}
