//! How much deciding each edge has raised the bound so far (Bénichou and others, 1971).

/// Requiring an edge, or removing it.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub edge: usize,
    pub is_required: bool,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

pub(super) struct Pseudocosts {
    /// For each edge, the gains of removing it and of requiring it.
    gains: Vec<[Mean; 2]>,
    overall: Mean,
}

impl Pseudocosts {
    pub(super) fn new(edges: usize) -> Self {
        Self { gains: vec![Default::default(); edges], overall: Mean { sum: 1.0, count: 1.0 } }
    }

    pub(super) fn note(&mut self, Choice { edge, is_required }: Choice, gain: i128) {
        for mean in [&mut self.gains[edge][usize::from(is_required)], &mut self.overall] {
            mean.sum += gain.max(0) as f64;
            mean.count += 1.0;
        }
    }

    /// How much branching on `edge` promises, if it is in this `share` of the recent one-trees. The
    /// mean gain of all edges counts as half a trial of each.
    pub(super) fn promise(&self, edge: usize, share: f64) -> f64 {
        let usual = self.overall.sum / self.overall.count;
        let gains = self.gains[edge].iter().map(|own| (own.sum + usual / 2.0) / (own.count + 0.5));
        share * (1.0 - share) * gains.product::<f64>()
    }
}
