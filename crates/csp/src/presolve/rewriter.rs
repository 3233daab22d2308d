//! What a pass changes a model with.

use super::{Sum, Variables};
use crate::model::{FlatModel, Item, Items, Kind, Role};

pub(super) struct Rewriter {
    /// The current domains. Read and narrow them here.
    pub variables: Variables,
    pub items: Items,
    item_changes: u64,
}

impl Rewriter {
    pub(super) fn new(model: &FlatModel) -> Self {
        Self { variables: Variables::new(model), items: model.items.clone(), item_changes: 0 }
    }

    /// How many domains, variables and items have changed so far.
    pub(super) fn changes(&self) -> u64 {
        self.variables.changes + self.item_changes
    }

    /// Adds an item, usually from [`Item::derive`].
    pub(super) fn add(&mut self, item: Item) {
        self.item_changes += 1;
        self.items.push(item);
    }

    /// Removes the item at `place`, which the domains and the other items must imply.
    pub(super) fn remove(&mut self, place: usize) {
        self.item_changes += 1;
        self.items.get_mut(place).role = Role::Removed;
    }

    /// Puts `sum` in place of the sum at `place`, under the same condition.
    pub(super) fn replace(&mut self, place: usize, sum: &Sum) {
        self.item_changes += 1;
        self.items.get_mut(place).kind = Kind::Linear(sum.to_linear());
    }

    /// Has the engine enforce `sum` in place of the sum at `place`. The linear relaxation keeps the
    /// first form.
    pub(super) fn reformulate(&mut self, place: usize, sum: &Sum) {
        let old = self.items.get_mut(place);
        let new =
            Item { kind: Kind::Linear(sum.to_linear()), role: Role::Reformulation, ..old.clone() };
        old.role = if old.role.is_relaxed() { Role::Reformulated } else { Role::Removed };
        self.add(new);
    }

    /// Whether `item` must hold, as one without a condition does.
    pub(super) fn is_enforced(&mut self, item: &Item) -> bool {
        item.enforced_by.is_none_or(|fact| self.variables.truth(fact) == Some(true))
    }

    /// If `item` is a sum that must hold, that sum in its simplest form.
    pub(super) fn enforced_sum(&mut self, item: &Item) -> Option<Sum> {
        let Kind::Linear(linear) = &item.kind else { return None };
        self.is_enforced(item).then(|| Sum::new(linear, &mut self.variables))?
    }
}
