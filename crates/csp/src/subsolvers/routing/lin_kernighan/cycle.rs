//! A round trip as an array, whose changes can be undone.

#[derive(Clone)]
pub(super) struct Cycle {
    order: Vec<usize>,
    positions: Vec<usize>,
    /// The start and the length of each part that has been reversed.
    journal: Vec<(usize, usize)>,
    /// The places that have been moved since this was last taken.
    pub steps: u64,
}

impl Cycle {
    pub(super) fn new(order: Vec<usize>) -> Self {
        let mut positions = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &place)| positions[place] = position);
        Self { order, positions, journal: Vec::new(), steps: 0 }
    }

    pub(super) fn order(&self) -> &[usize] {
        &self.order
    }

    pub(super) fn position(&self, place: usize) -> usize {
        self.positions[place]
    }

    /// The place after `place` if `is_forward`, and else the one before.
    #[inline]
    pub(super) fn beside(&self, place: usize, is_forward: bool) -> usize {
        self.order
            [self.wrap(self.positions[place] + if is_forward { 1 } else { self.order.len() - 1 })]
    }

    /// Reverses the path from `first` forward to `last`, or the rest if that is shorter, which gives
    /// the same cycle in the other direction.
    pub(super) fn flip(&mut self, first: usize, last: usize) {
        let (start, end, size) = (self.positions[first], self.positions[last], self.order.len());
        let len = self.wrap(end + size - start) + 1;
        if 2 * len <= size {
            self.reverse(start, len);
        } else {
            self.reverse(self.wrap(end + 1), size - len);
        }
    }

    pub(super) fn reverse(&mut self, start: usize, len: usize) {
        self.journal.push((start, len));
        self.turn_over(start, len);
    }

    /// A mark to [undo](Self::undo) to.
    pub(super) fn mark(&self) -> usize {
        self.journal.len()
    }

    pub(super) fn undo(&mut self, mark: usize) {
        while self.journal.len() > mark
            && let Some((start, len)) = self.journal.pop()
        {
            self.turn_over(start, len);
        }
    }

    /// Makes the changes so far final.
    pub(super) fn commit(&mut self) {
        self.journal.clear();
    }

    fn turn_over(&mut self, start: usize, len: usize) {
        for step in 0..len / 2 {
            let (left, right) = (self.wrap(start + step), self.wrap(start + len - 1 - step));
            self.order.swap(left, right);
            self.positions[self.order[left]] = left;
            self.positions[self.order[right]] = right;
        }
        self.steps += len as u64 / 2;
    }

    #[inline]
    fn wrap(&self, position: usize) -> usize {
        if position < self.order.len() { position } else { position - self.order.len() }
    }
}
