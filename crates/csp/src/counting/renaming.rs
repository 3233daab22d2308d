//! Keys that leave out the names of values.
//!
//! Where variables only have to differ, renaming the values keeps the count. So all the components that are
//! renamings of each other share one key, as in the transfer matrices of chromatic polynomials (Salas and
//! Sokal, 2001).

use super::residual::write;
use crate::engine::store::{State, Var, View};

pub(super) struct Renaming {
    /// For each variable, the one view in which the anonymous rules compare it.
    views: Vec<Option<View>>,
    /// The domains of a component, with a bit for each value.
    words: Vec<u64>,
    /// The sets of values that are in just the same domains so far, in an order that no name bears on.
    classes: Vec<u64>,
}

impl Renaming {
    pub(super) fn new(var_count: usize) -> Self {
        Self { views: vec![None; var_count], words: Vec::new(), classes: Vec::new() }
    }

    /// Whether a rule that `items` differ is anonymous, which needs it to see the values of its `scope` as the
    /// earlier ones do.
    pub(super) fn adopt(&mut self, items: &[View], scope: &[Var]) -> bool {
        let items = Vec::from_iter(items.iter().copied().filter(|item| item.var() != Var::ZERO));
        let known = |item: &View| Some(item.offset - self.views[item.var().index()]?.offset);
        let least = || items.iter().map(|item| item.offset).min();
        let shift = items.iter().find_map(known).or_else(least).unwrap_or(0);
        let is_plain = |item: &View| item.scale == 1 && item.offset.abs_diff(shift) < 64;
        items.len() == scope.len()
            && items.iter().all(|item| {
                is_plain(item)
                    && *self.views[item.var().index()].get_or_insert(*item - shift) == *item - shift
            })
    }

    /// Appends the domains of `vars` to `key`, up to a renaming. It does nothing and returns false if they span
    /// more than 64 values. Only anonymous rules may be live among them.
    pub(super) fn describe(&mut self, vars: &[Var], state: &State, key: &mut Vec<u8>) -> bool {
        let views = || vars.iter().filter_map(|var| self.views[var.index()]);
        let least = views().map(|view| state.min(view)).min().unwrap_or(0);
        if views().any(|view| state.max(view).abs_diff(least) >= 64) {
            return false;
        }
        self.words.clear();
        self.words.extend(views().map(|view| state.window(view, least)));
        let all = self.words.iter().fold(0, |all, word| all | word);
        self.classes.clear();
        self.classes.push(all);
        write(key, all.count_ones());
        for &word in &self.words {
            write(key, refine(&mut self.classes, word));
        }
        true
    }
}

/// Splits each class into its values in `word` and then the others. Returns the word under the renaming that
/// numbers the values class by class, which no later split changes.
fn refine(classes: &mut Vec<u64>, word: u64) -> u64 {
    let mut renamed = 0_u128;
    for place in (0..classes.len()).rev() {
        let class = classes[place];
        renamed = renamed << class.count_ones() | ((1 << (class & word).count_ones()) - 1);
        if class & word != 0 && class & !word != 0 {
            classes[place] &= word;
            classes.insert(place + 1, class & !word);
        }
    }
    renamed as u64
}
