//! What chains of `x - y <= c` say about two variables, which their bounds alone do not.

/// The most edges that one question follows.
const MAX_STEPS: usize = 64;

#[derive(Default)]
pub(crate) struct Differences {
    /// Each `(x, y, c)`. Sorted once they are all known.
    edges: Vec<(u32, u32, i64)>,
    is_complete: bool,
}

impl Differences {
    /// Notes that `x - y <= most`, for the variables of these numbers.
    pub(crate) fn add(&mut self, x: usize, y: usize, most: i128) {
        if let (false, Ok(most)) = (self.is_complete, most.try_into()) {
            self.edges.push((x as u32, y as u32, most));
        }
    }

    /// Ends the noting, and returns whether this has made any known.
    pub(crate) fn complete(&mut self) -> bool {
        if std::mem::replace(&mut self.is_complete, true) {
            return false;
        }
        self.edges.sort_unstable();
        !self.edges.is_empty()
    }

    /// An upper bound of `x - y`, from the chains that a short search finds.
    pub(crate) fn most(&self, x: usize, y: usize) -> Option<i128> {
        let edges = if self.is_complete { &self.edges[..] } else { &[] };
        let mut reached = smallvec::SmallVec::<[(u32, i128); MAX_STEPS]>::new();
        reached.push((x as u32, 0));
        let mut next = 0;
        while let Some(&(from, length)) = reached.get(next)
            && reached.len() < MAX_STEPS
        {
            let leaving = edges[edges.partition_point(|edge| edge.0 < from)..]
                .iter()
                .take_while(|edge| edge.0 == from);
            let room = MAX_STEPS - reached.len();
            reached
                .extend(leaving.take(room).map(|&(_, to, most)| (to, length + i128::from(most))));
            next += 1;
        }
        reached.iter().filter(|end| end.0 as usize == y).map(|end| end.1).min()
    }
}
