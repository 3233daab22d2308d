//! The arguments of rectangles, bins and graphs.

use super::{Phrase, commas, list};
use crate::model::{BinPacking, Graph, Rectangles};

impl Rectangles<Phrase> {
    pub(super) fn arguments(&self) -> Vec<String> {
        let texts = self.map(|operand| operand.text.clone());
        texts.lists().map(|texts| format!("[{}]", texts.join(", "))).into()
    }
}

impl BinPacking<Phrase> {
    pub(super) fn arguments(&self) -> Vec<String> {
        vec![list(&self.bins), format!("{:?}", self.weights), list(&self.loads)]
    }
}

impl Graph<Phrase> {
    pub(super) fn arguments(&self) -> Vec<String> {
        let link = if self.is_directed { "->" } else { "--" };
        let edges = self.ends.iter().zip(&self.edges);
        let edges = edges.map(|([from, to], edge)| format!("{from} {link} {to}: {}", edge.text));
        let terminals = self.terminals.iter().map(|terminal| terminal.text.clone());
        [list(&self.nodes), format!("[{}]", commas(edges))].into_iter().chain(terminals).collect()
    }
}
