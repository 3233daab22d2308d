//! Least cuts of a sparse network, by shortest augmenting paths (Edmonds and Karp, 1972).

/// A flow below this counts as zero.
const NEGLIGIBLE: f64 = 1e-6;

/// Its arcs come in opposite pairs, whose numbers differ in the last bit.
pub(super) struct Network {
    /// For each node, the numbers of the arcs that leave it.
    leaving: Vec<Vec<usize>>,
    heads: Vec<usize>,
    capacities: Vec<f64>,
    /// The arcs that it has visited so far.
    pub work: u64,
}

impl Network {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            leaving: vec![Vec::new(); nodes],
            heads: Vec::new(),
            capacities: Vec::new(),
            work: 0,
        }
    }

    pub(super) fn add(&mut self, from: usize, to: usize, capacity: f64) {
        if capacity <= NEGLIGIBLE {
            return;
        }
        if let Some(&arc) = self.leaving[from].iter().find(|&&arc| self.heads[arc] == to) {
            self.capacities[arc] += capacity;
        } else {
            self.leaving[from].push(self.heads.len());
            self.leaving[to].push(self.heads.len() + 1);
            self.heads.extend([to, from]);
            self.capacities.extend([capacity, 0.0]);
        }
    }

    /// Marks `node`, and the nodes that are joined to it by pairs of arcs with a capacity of 1 in all.
    pub(super) fn mark_whole_path(&self, node: usize, is_marked: &mut [bool]) {
        let is_whole =
            |&&arc: &&usize| self.capacities[arc] + self.capacities[arc ^ 1] > 1.0 - NEGLIGIBLE;
        let mut stack = vec![node];
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut is_marked[node], true) {
                stack
                    .extend(self.leaving[node].iter().filter(is_whole).map(|&arc| self.heads[arc]));
            }
        }
    }

    /// Sends `wanted` from `source` to `sink`. If more than `tolerance` is missing, returns how much,
    /// and for each node whether it is on the source's side of the bottleneck.
    pub(super) fn bottleneck(
        &mut self,
        source: usize,
        sink: usize,
        mut wanted: f64,
        tolerance: f64,
    ) -> Option<(f64, Vec<bool>)> {
        let mut spare = self.capacities.clone();
        while wanted > tolerance {
            self.work += spare.len() as u64;
            let entries = self.reach(source, &spare);
            if entries[sink].is_none() {
                let is_inside = |node: usize| node == source || entries[node].is_some();
                return Some((wanted, (0..entries.len()).map(is_inside).collect()));
            }
            let path = std::iter::successors(entries[sink], |arc| entries[self.heads[arc ^ 1]]);
            let sent = path.clone().map(|arc| spare[arc]).fold(wanted, f64::min);
            for arc in path {
                spare[arc] -= sent;
                spare[arc ^ 1] += sent;
            }
            wanted -= sent;
        }
        None
    }

    /// For each other node that `spare` capacity leads to from `source`, the last arc of a shortest path.
    fn reach(&self, source: usize, spare: &[f64]) -> Vec<Option<usize>> {
        let (mut entries, mut queue, mut next) = (vec![None; self.leaving.len()], vec![source], 0);
        while let Some(&from) = queue.get(next) {
            next += 1;
            for &arc in self.leaving[from].iter().filter(|&&arc| spare[arc] > NEGLIGIBLE) {
                let to = self.heads[arc];
                if to != source && entries[to].is_none() {
                    entries[to] = Some(arc);
                    queue.push(to);
                }
            }
        }
        entries
    }
}
