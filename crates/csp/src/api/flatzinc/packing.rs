//! Rectangles, bins and graphs, as the predicates of Ferz's MiniZinc library.

use super::globals::{INT, INTS, VARS};
use super::syntax::array;
use super::writer::Writer;
use crate::model::{BinPacking, Graph, IntVar, Rectangles};

const FLAGS: &str = "array [int] of var bool";

impl Writer<'_> {
    pub(super) fn rectangles(&mut self, rectangles: &Rectangles<IntVar>) {
        let [x, y, dx, dy] = rectangles.lists().map(|list| self.operands(&list));
        let arguments = [(VARS, "x", &*x), (VARS, "y", &y), (VARS, "dx", &dx), (VARS, "dy", &dy)];
        self.call_own(rectangles.name(), &arguments);
    }

    pub(super) fn bin_packing(&mut self, packing: &BinPacking<IntVar>) {
        let arguments = [
            (VARS, "bin", &*self.operands(&packing.bins)),
            (INT, "first", "0"),
            (INTS, "weight", &array(packing.weights.iter())),
            (VARS, "load", &self.operands(&packing.loads)),
        ];
        self.call_own("bin_packing", &arguments);
    }

    pub(super) fn graph(&mut self, graph: &Graph<IntVar>) {
        let [nodes, edges] = [&graph.nodes, &graph.edges]
            .map(|flags| array(flags.iter().map(|flag| self.fact(flag.at_least(1).into()))));
        let [from, to] = [0, 1].map(|end| array(graph.ends.iter().map(|ends| ends[end])));
        let arguments = [
            ("bool", "directed", &*graph.is_directed.to_string()),
            (INTS, "from", &from),
            (INTS, "to", &to),
            (FLAGS, "ns", &nodes),
            (FLAGS, "es", &edges),
            (VARS, "terminals", &self.operands(&graph.terminals)),
            (INT, "first", "0"),
        ];
        self.call_own(graph.name(), &arguments);
    }
}
