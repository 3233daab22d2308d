//! Runs of filled cells as an automaton.

use ferz_csp::Automaton;

/// Accepts runs of 1s of these lengths, in order, among any 0s and with at least one between two.
pub(crate) fn runs(lengths: impl IntoIterator<Item = usize>) -> Automaton {
    // A state for each cell of the shortest line, with a 0 at each end. Only a 0 may repeat.
    let mut line = vec![0];
    for length in lengths {
        line.extend(std::iter::repeat_n(1, length).chain([0]));
    }
    let steps = line.iter().enumerate().skip(1).map(|(state, &cell)| (state - 1, cell, state));
    let pauses =
        line.iter().enumerate().filter(|(_, cell)| **cell == 0).map(|(state, _)| (state, 0, state));
    let ends = line.len().saturating_sub(2)..line.len();
    Automaton::new(line.len(), 0, ends).transitions(steps.chain(pauses))
}
