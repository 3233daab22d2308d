//! Lays rectangles into a strip from the bottom up. The lowest gap of the skyline always gets the
//! rectangle that fits it best (Burke, Kendall and Whitwell, 2004; Leung and Zhang, 2011).

/// A level stretch of the top of what has been laid.
#[derive(Clone, Copy)]
struct Ledge {
    left: i64,
    width: i64,
    level: i64,
}

pub(super) struct Layout {
    /// For each rectangle, its distance from the left of the strip and from the bottom.
    pub corners: Vec<[i64; 2]>,
    pub height: i64,
    pub work: u64,
}

/// Lays rectangles of `sizes`, with ties going to the earlier in `order`. None is wider than
/// `width`, and the total of their heights is in range.
pub(super) fn lay(sizes: &[[i64; 2]], order: &[usize], width: i64) -> Layout {
    let mut layout = Layout { corners: vec![[0; 2]; sizes.len()], height: 0, work: 0 };
    let (mut waiting, mut skyline) = (order.to_vec(), vec![Ledge { left: 0, width, level: 0 }]);
    while !waiting.is_empty() {
        layout.work += (16 + waiting.len() / 2 + skyline.len()) as u64;
        let lowest =
            (0..skyline.len()).min_by_key(|&at| skyline[at].level).expect("it has a width");
        let gap = skyline[lowest];
        let wall = |at: usize| skyline.get(at).map_or(i64::MAX, |ledge| ledge.level - gap.level);
        let (left, right) = (wall(lowest.wrapping_sub(1)), wall(lowest + 1));
        // The more sides of a rectangle are flush with the gap's, the simpler the skyline stays.
        let misfit = |&place: &usize| match sizes[waiting[place]] {
            [width, height] if width < gap.width => 4 - u8::from(height == left.max(right)),
            [_, height] => u8::from(height != left) + u8::from(height != right),
        };
        let fitting = (0..waiting.len()).filter(|&place| sizes[waiting[place]][0] <= gap.width);
        if let Some(place) = fitting.min_by_key(misfit) {
            let rectangle = waiting.remove(place);
            let [width, height] = sizes[rectangle];
            let rest = Ledge { width: gap.width - width, ..gap };
            let top = Ledge { width, level: gap.level + height, ..gap };
            // It goes against the higher wall.
            let (pair, start) = if left >= right {
                ([top, Ledge { left: gap.left + width, ..rest }], gap.left)
            } else {
                ([rest, Ledge { left: gap.left + rest.width, ..top }], gap.left + rest.width)
            };
            skyline.splice(lowest..=lowest, pair.into_iter().filter(|ledge| ledge.width > 0));
            layout.corners[rectangle] = [start, gap.level];
            layout.height = layout.height.max(top.level);
        } else {
            skyline[lowest].level += left.min(right);
        }
        skyline.dedup_by(|next, ledge| {
            let is_level = next.level == ledge.level;
            ledge.width += if is_level { next.width } else { 0 };
            is_level
        });
    }
    layout
}
