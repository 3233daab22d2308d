//! Fused masks: all that a fixed variable forbids in its neighbours, as one word for each.
//!
//! Disequalities, `all_different` and binary relations over word domains cost no propagator. Three
//! constraints between the same two variables cost no more than one.

use std::collections::HashMap;

use super::Lists;
use crate::engine::store::{State, Var, View, ones};

/// The most mask words that a model may need. Constraints beyond that use propagators.
const WORD_BUDGET: usize = 1 << 23;

/// Collects the constraints to fuse.
#[derive(Debug, Default)]
pub(crate) struct Fusion {
    /// Groups of views that differ from each other.
    cliques: Lists<View>,
    /// A source and a target, and for each value of the source the values that the target keeps.
    relations: Vec<(Var, Var, Vec<u64>)>,
    words: usize,
}

impl Fusion {
    pub(crate) fn is_empty(&self) -> bool {
        self.cliques.len() == 0 && self.relations.is_empty()
    }

    /// Fuses "these views all differ" if it can. They must be views of different variables.
    pub(crate) fn add_clique(&mut self, state: &State, views: &[View]) -> bool {
        let fused = self.reserve(state, views);
        if fused {
            self.cliques.push(views.iter().copied());
        }
        fused
    }

    /// Fuses "`allowed(a, b)`" if it can, for views of two different variables.
    pub(crate) fn add_relation(
        &mut self,
        state: &State,
        [a, b]: [View; 2],
        allowed: impl Fn(i64, i64) -> bool,
    ) -> bool {
        if !self.reserve(state, &[a, b]) {
            return false;
        }
        let (mut from_a, mut from_b) =
            (vec![0; rows(state, a.var())], vec![0; rows(state, b.var())]);
        for i in ones(state.slot(a.var()).word()) {
            for j in ones(state.slot(b.var()).word()) {
                let bit = u64::from(allowed(a.of_var(i as i64), b.of_var(j as i64)));
                from_a[i] |= bit << j;
                from_b[j] |= bit << i;
            }
        }
        self.relations.extend([(a.var(), b.var(), from_a), (b.var(), a.var(), from_b)]);
        true
    }

    fn reserve(&mut self, state: &State, views: &[View]) -> bool {
        if !views.iter().all(|view| state.slot(view.var()).is_word()) {
            return false;
        }
        let rows: usize = views.iter().map(|view| rows(state, view.var())).sum();
        let words = self.words.saturating_add(rows.saturating_mul(views.len() - 1));
        if words <= WORD_BUDGET {
            self.words = words;
        }
        words <= WORD_BUDGET
    }

    pub(crate) fn finish(self, state: &mut State) -> Masks {
        if self.words == 0 {
            return Masks::default();
        }
        let members = self.cliques.iter().enumerate().flat_map(|(clique, views)| {
            views
                .iter()
                .enumerate()
                .map(move |(place, view)| (view.var().index(), (clique as u32, place as u32)))
        });
        let cliques_of = Lists::grouped(state.var_count(), members);
        let sources =
            self.relations.iter().enumerate().map(|(id, relation)| (relation.0.index(), id));
        let relations_of = Lists::grouped(state.var_count(), sources);

        let mut masks = Masks { tables: vec![Table::default()], ..Masks::default() };
        let mut draft = Draft { place_of: vec![0; state.var_count()], ..Draft::default() };
        let mut known = HashMap::new();
        for var in state.vars() {
            draft.start(rows(state, var));
            let values = cliques_of[var.index()].first().map_or(0, |_| state.slot(var).word());
            for &(clique, place) in &cliques_of[var.index()] {
                let clique = &self.cliques[clique as usize];
                let own = clique[place as usize];
                for other in clique.iter().filter(|other| other.var() != var) {
                    let column = draft.column(other.var());
                    for value in ones(values) {
                        if let Some(taken @ 0..64) = other.preimage(own.of_var(value as i64)) {
                            column[value] |= 1 << taken;
                        }
                    }
                }
            }
            for (_, target, kept) in relations_of[var.index()].iter().map(|&id| &self.relations[id])
            {
                draft.column(*target).iter_mut().zip(kept).for_each(|(mask, kept)| *mask |= !kept);
            }
            masks.push(&draft, &mut known);
            if !draft.targets.is_empty() {
                state.mark_fused(var);
            }
        }
        masks
    }
}

/// The number of values, from zero, that `var` may take. A wide variable has no masks.
fn rows(state: &State, var: Var) -> usize {
    if state.slot(var).is_word() { state.slot(var).max() as usize + 1 } else { 0 }
}

/// The masks of one variable while they are collected: a column of `rows` for each target.
#[derive(Default)]
struct Draft {
    rows: usize,
    targets: Vec<Var>,
    columns: Vec<u64>,
    /// Where each variable is in `targets`, if it is there.
    place_of: Vec<usize>,
}

impl Draft {
    fn start(&mut self, rows: usize) {
        self.rows = rows;
        self.targets.clear();
        self.columns.clear();
    }

    fn column(&mut self, target: Var) -> &mut [u64] {
        let place = &mut self.place_of[target.index()];
        if self.targets.get(*place) != Some(&target) {
            *place = self.targets.len();
            self.targets.push(target);
            self.columns.resize(self.columns.len() + self.rows, 0);
        }
        &mut self.columns[*place * self.rows..][..self.rows]
    }
}

/// Where one variable's targets and masks are.
#[derive(Clone, Copy, Debug, Default)]
struct Table {
    first_target: u32,
    degree: u32,
    first_mask: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Masks {
    tables: Vec<Table>,
    targets: Vec<Var>,
    /// A row for each value, with a mask of forbidden values for each target.
    masks: Vec<u64>,
}

impl Masks {
    /// Adds the next variable. Regular models repeat their masks, and sharing those through
    /// `known` keeps them in the cache.
    fn push(&mut self, draft: &Draft, known: &mut HashMap<Vec<u64>, u32>) {
        let degree = draft.targets.len();
        let mut table =
            Table { first_target: self.targets.len() as u32, degree: degree as u32, first_mask: 0 };
        if degree > 0 {
            let row =
                |value| (0..degree).map(move |place| draft.columns[place * draft.rows + value]);
            let rows = (0..draft.rows).flat_map(row).collect();
            table.first_mask = *known.entry(rows).or_insert_with_key(|rows| {
                self.masks.extend(rows);
                (self.masks.len() - rows.len()) as u32
            });
            self.targets.extend(&draft.targets);
        }
        self.tables.push(table);
    }

    /// The variables that fixing `var` may prune.
    pub(super) fn neighbours(&self, var: Var) -> &[Var] {
        let table = self.tables.get(var.index()).copied().unwrap_or_default();
        &self.targets[table.first_target as usize..][..table.degree as usize]
    }

    /// The targets of a fixed variable, and what its value forbids in each.
    #[inline]
    fn row(&self, state: &State, var: Var) -> (&[Var], &[u64]) {
        let table = self.tables[var.index()];
        let degree = table.degree as usize;
        let row = table.first_mask as usize + state.slot(var).min() as usize * degree;
        (&self.targets[table.first_target as usize..][..degree], &self.masks[row..][..degree])
    }

    /// Applies the masks of every newly fixed variable, or returns one that empties a domain.
    #[inline]
    pub(super) fn propagate(&self, state: &mut State) -> Result<(), Var> {
        while let Some(var) = state.next_fixed() {
            let (targets, masks) = self.row(state, var);
            state.remove_masks(var, targets, masks).map_err(|_| var)?;
        }
        Ok(())
    }

    /// The variable whose domain the masks of `var` would empty.
    pub(super) fn victim(&self, state: &State, var: Var) -> Option<Var> {
        let (targets, masks) = self.row(state, var);
        let emptied = targets
            .iter()
            .zip(masks)
            .find(|&(&target, mask)| state.slot(target).word() & !mask == 0);
        emptied.map(|found| *found.0)
    }
}
