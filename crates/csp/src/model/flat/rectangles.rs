//! Rectangles that do not overlap: the data, and what it means.

use std::collections::BTreeSet;

/// What a rectangle covers of one axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent<V> {
    pub start: V,
    pub size: V,
}

/// For each two rectangles, one ends on some axis before the other starts. No size is negative.
#[derive(Clone, Debug)]
pub(crate) struct Rectangles<V> {
    pub rectangles: Vec<[Extent<V>; 2]>,
    /// Whether this goes for a rectangle without area too. Otherwise that may lie anywhere.
    pub is_strict: bool,
}

impl<V> Rectangles<V> {
    pub(crate) fn name(&self) -> &'static str {
        if self.is_strict { "diffn" } else { "diffn_nonstrict" }
    }

    pub(crate) fn map<'a, W>(&'a self, mut change: impl FnMut(&'a V) -> W) -> Rectangles<W> {
        let mut change =
            |old: &'a Extent<V>| Extent { start: change(&old.start), size: change(&old.size) };
        let rectangles = self.rectangles.iter().map(|[x, y]| [change(x), change(y)]).collect();
        Rectangles { rectangles, is_strict: self.is_strict }
    }
}

impl<V: Clone> Rectangles<V> {
    pub(crate) fn starts(&self, axis: usize) -> Vec<V> {
        self.rectangles.iter().map(|rectangle| rectangle[axis].start.clone()).collect()
    }

    pub(crate) fn sizes(&self, axis: usize) -> Vec<V> {
        self.rectangles.iter().map(|rectangle| rectangle[axis].size.clone()).collect()
    }

    /// The operands as users give them.
    pub(crate) fn lists(&self) -> [Vec<V>; 4] {
        [self.starts(0), self.starts(1), self.sizes(0), self.sizes(1)]
    }
}

/// What a line that sweeps from left to right can meet, in the order in which ties are broken.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Border {
    Right,
    Both,
    Left,
}

impl Rectangles<i64> {
    pub(crate) fn holds(&self) -> bool {
        if self.rectangles.iter().flatten().any(|extent| extent.size < 0) {
            return false;
        }
        let mut borders = Vec::new();
        for (number, [x, y]) in self.rectangles.iter().enumerate() {
            let section = (y.start, y.start + y.size, number);
            match (x.size, y.size) {
                (0, _) | (_, 0) if !self.is_strict => {}
                (0, _) => borders.push((x.start, Border::Both, section)),
                _ => borders.extend([
                    (x.start, Border::Left, section),
                    (x.start + x.size, Border::Right, section),
                ]),
            }
        }
        borders.sort_unstable();
        // The sections on the line are apart, so the last one that starts below a top ends highest.
        let mut on_line = BTreeSet::new();
        borders.into_iter().all(|(_, border, section @ (bottom, top, _))| {
            if border == Border::Right {
                return on_line.remove(&section);
            }
            let below = on_line.range(..(top, i64::MIN, 0)).next_back();
            let is_clear = below.is_none_or(|other: &(i64, i64, usize)| other.1 <= bottom);
            on_line.extend((border == Border::Left).then_some(section));
            is_clear
        })
    }
}
