//! A model as plain data: domains, and constraints with nothing nested in them.

mod bin_packing;
mod chunks;
mod fact;
mod function;
mod global;
mod graph;
mod item;
mod rectangles;
mod setups;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use bin_packing::BinPacking;
use chunks::Chunks;
pub(crate) use fact::FlatFact;
pub(crate) use function::Function;
pub(crate) use global::{Closure, Global};
pub(crate) use graph::{Graph, Shape};
pub(crate) use item::{Custom, Item, Kind, Linear, Role, Sense};
pub(crate) use rectangles::{Extent, Rectangles};
pub(crate) use setups::Setups;

use crate::model::{Domain, Error, IntVar, Legend, Line, MAX_VALUE, MIN_VALUE, ModelId};

/// This leaves room in the engine's 29-bit variable numbers for those that compiling adds.
const MAX_VARIABLES: usize = 1 << 28;

/// A variable of a flat model, without a scale or an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct VarId(pub u32);

impl VarId {
    /// This variable is always zero, so that constants need no case of their own.
    pub(crate) const ZERO: Self = Self(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The place of a constraint among those that were posted. All the items that come of the
/// constraint, in flattening or in presolve, carry its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ConstraintId(u32);

/// The items of a model. A clone is cheap.
pub(crate) type Items = Chunks<Item>;

impl Items {
    /// The items that the engine is to be given, each with its place. Some hold only under a condition.
    pub(crate) fn active(&self) -> impl Iterator<Item = (usize, &Item)> + Clone {
        self.iter().enumerate().filter(|(_, item)| item.role.is_active())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct FlatModel {
    pub id: ModelId,
    pub legend: Arc<Legend>,
    /// For each variable, its place in `domains`.
    vars: Vec<u32>,
    /// Variables that were made in a row share an equal domain.
    domains: Vec<Domain>,
    pub items: Items,
    constraints: u32,
    /// The constraints that only give a variable to an expression or a condition, in order.
    pub definitions: Vec<ConstraintId>,
    /// The constraints that have a name, in order.
    pub names: Vec<(ConstraintId, Arc<str>)>,
    /// The first of each run of constraints that one line of the user's program has posted.
    lines: Chunks<(ConstraintId, Line)>,
    latest_line: Option<Line>,
}

impl FlatModel {
    pub(crate) fn new() -> Self {
        Self {
            id: ModelId::fresh(),
            legend: Arc::default(),
            vars: vec![0],
            domains: vec![Domain::from([0])],
            items: Items::default(),
            constraints: 0,
            definitions: Vec::new(),
            names: Vec::new(),
            lines: Chunks::default(),
            latest_line: None,
        }
    }

    /// A copy that shares the variables so far, but none that either model makes from now on.
    pub(crate) fn fork(&self) -> Self {
        let mut fork = Self { id: ModelId::fresh(), ..self.clone() };
        Arc::make_mut(&mut fork.legend).ancestors.push((self.id, self.var_count()));
        fork
    }

    /// The number of variables, [`VarId::ZERO`] included.
    pub(crate) fn var_count(&self) -> usize {
        self.vars.len()
    }

    pub(crate) fn constraint_count(&self) -> usize {
        self.constraints as usize
    }

    pub(crate) fn domain(&self, var: VarId) -> &Domain {
        &self.domains[self.vars[var.index()] as usize]
    }

    /// The domain of each variable, in order.
    pub(crate) fn domains(&self) -> impl Iterator<Item = &Domain> {
        self.vars.iter().map(|&place| &self.domains[place as usize])
    }

    /// The least and the greatest value of `var`, if it is this model's and in range.
    pub(crate) fn bounds(&self, var: IntVar) -> Result<(i64, i64), Error> {
        var.check_owner(self.id, &self.legend)?;
        let Some((min, max)) = self.domain(var.base()).bounds() else { return Ok((0, 0)) };
        let (a, b) = (var.apply(min)?, var.apply(max)?);
        Ok((a.min(b), a.max(b)))
    }

    pub(crate) fn check_room(&self, vars: usize) -> Result<(), Error> {
        let too_many = Error::TooLarge { what: "variables", limit: MAX_VARIABLES, origin: None };
        if vars <= MAX_VARIABLES + 1 - self.vars.len() { Ok(()) } else { Err(too_many) }
    }

    pub(crate) fn new_var(&mut self, domain: Domain) -> Result<IntVar, Error> {
        if domain.bounds().is_some_and(|(min, max)| min < MIN_VALUE || MAX_VALUE < max) {
            return Err(Error::Overflow);
        }
        self.check_room(1)?;
        if self.domains.last() != Some(&domain) {
            self.domains.push(domain);
        }
        self.vars.push(self.domains.len() as u32 - 1);
        Ok(IntVar::new(self.id, VarId(self.vars.len() as u32 - 1)))
    }

    /// Like [`Self::new_var`], for a variable that the user has asked for.
    pub(crate) fn declare_var(&mut self, domain: Domain) -> Result<IntVar, Error> {
        self.new_var(domain).inspect(|var| Arc::make_mut(&mut self.legend).declare(var.base()))
    }

    /// Notes that `line` posts the next constraint.
    pub(crate) fn set_line(&mut self, line: Line) {
        if !self.latest_line.replace(line).is_some_and(|latest| std::ptr::eq(latest, line)) {
            self.lines.push((ConstraintId(self.constraints), line));
        }
    }

    pub(crate) fn new_constraint(&mut self) -> ConstraintId {
        self.constraints += 1;
        ConstraintId(self.constraints - 1)
    }

    pub(crate) fn name(&self, id: ConstraintId) -> Option<&str> {
        let place = self.names.binary_search_by_key(&id, |named| named.0).ok()?;
        Some(&self.names[place].1)
    }

    /// How a message calls the constraint that `item` comes of.
    pub(crate) fn describe(&self, item: &Item) -> String {
        let subject = match self.name(item.id) {
            Some(name) => format!("the constraint `{name}`"),
            None => format!("constraint {} ({})", item.id.0 + 1, item.kind.name()),
        };
        match self.lines.iter().take_while(|run| run.0 <= item.id).last() {
            Some((_, line)) => format!("{subject} at {line}"),
            None => subject,
        }
    }

    pub(crate) fn is_definition(&self, id: ConstraintId) -> bool {
        self.definitions.binary_search(&id).is_ok()
    }

    /// Each name once, in the order in which they were first used.
    pub(crate) fn distinct_names(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        self.names.iter().map(|named| &*named.1).filter(|name| seen.insert(*name)).collect()
    }

    /// This model without the named constraints that `is_kept` rejects.
    pub(crate) fn keeping(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        self.filtered(|id| self.name(id).is_none_or(&is_kept))
    }

    /// This model without the constraints that `is_kept` rejects.
    pub(crate) fn filtered(&self, is_kept: impl Fn(ConstraintId) -> bool) -> Self {
        let mut rest = self.clone();
        for (place, item) in self.items.active() {
            if !is_kept(item.id) {
                rest.items.get_mut(place).role = Role::Removed;
            }
        }
        rest
    }
}
