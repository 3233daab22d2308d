//! Rectangles, bins and graphs under a condition, and as conditions.

use std::iter::repeat;
use std::sync::Arc;

use super::Flattener;
use crate::model::{
    BinPacking, Closure, Condition, Domain, Error, Extent, Global, Graph, IntVar, Rectangles, all,
    any,
};
use crate::parameters::flatten::MAX_PAIRWISE_ITEMS;

impl Flattener<'_> {
    /// Where `flag` is 0, the rectangles shrink to points, which never overlap.
    pub(super) fn relaxed_rectangles(
        &mut self,
        flag: IntVar,
        rectangles: &Rectangles<IntVar>,
    ) -> Result<Global<IntVar>, Error> {
        let mut relaxed = rectangles.clone();
        for extent in relaxed.rectangles.iter_mut().flatten() {
            extent.size = self.switched(flag, extent.size, 0)?;
        }
        Ok(Global::Rectangles(relaxed))
    }

    /// Where `flag` is 0, the first node alone is chosen, which has every shape.
    pub(super) fn relaxed_graph(
        &mut self,
        flag: IntVar,
        graph: &Graph<IntVar>,
    ) -> Result<Global<IntVar>, Error> {
        Ok(Global::Graph(Graph {
            nodes: self.stand_ins(flag, &graph.nodes, [1].into_iter().chain(repeat(0)))?,
            edges: self.stand_ins(flag, &graph.edges, repeat(0))?,
            terminals: self.stand_ins(flag, &graph.terminals, repeat(0))?,
            ..graph.clone()
        }))
    }

    pub(super) fn are_apart(&mut self, whole: &Rectangles<IntVar>) -> Result<Condition, Error> {
        let Rectangles { rectangles, is_strict } = whole;
        if rectangles.len() > MAX_PAIRWISE_ITEMS {
            return self.evaluated(&Global::Rectangles(whole.clone()));
        }
        let are_apart = |a: [Extent<IntVar>; 2], b: [Extent<IntVar>; 2]| {
            let orders = a.into_iter().zip(b).flat_map(|(a, b)| [(a, b), (b, a)]);
            let orders = orders.map(|(first, second)| (first.start + first.size).le(second.start));
            let exempt = a.into_iter().chain(b).filter(|_| !is_strict);
            any(orders.chain(exempt.map(|extent| extent.size.eq(0))))
        };
        let pairs = (0..rectangles.len()).flat_map(|at| (0..at).map(move |earlier| (earlier, at)));
        let are_sizes = all(rectangles.iter().flatten().map(|extent| extent.size.at_least(0)));
        Ok(are_sizes & all(pairs.map(|(a, b)| are_apart(rectangles[a], rectangles[b]))))
    }

    /// The true loads are a function of the bins, so the propagator serves here too.
    pub(super) fn is_packed(&mut self, packing: &BinPacking<IntVar>) -> Result<Condition, Error> {
        let (indices, mut are_indices) = (Domain::indices(packing.loads.len()), Vec::new());
        let mut bins = Vec::new();
        for &bin in &packing.bins {
            let Some(bin) = self.stand_in(bin, &indices, &mut are_indices)? else {
                return Ok(false.into());
            };
            bins.push(bin);
        }
        let range = Domain::from(0..=packing.total_weight());
        let loads = packing.loads.iter().map(|_| self.model.new_var(range.clone()));
        let loads: Vec<IntVar> = loads.collect::<Result<_, _>>()?;
        let agree = all(loads.iter().zip(&packing.loads).map(|(load, &given)| load.eq(given)));
        let weights = Arc::clone(&packing.weights);
        self.add_global(Global::BinPacking(BinPacking { bins, weights, loads }));
        Ok(all(are_indices.into_iter().map(|fact| self.unflattened(fact))) & agree)
    }

    /// The truth of `global` by a closure. That is small, but prunes only once little is left open.
    pub(super) fn evaluated(&mut self, global: &Global<IntVar>) -> Result<Condition, Error> {
        let mut items = Vec::new();
        let places = global.map(|&operand| {
            items.push(operand);
            items.len() - 1
        });
        let test = Closure(Arc::new(move |values| places.map(|&place| values[place]).holds()));
        self.decompose(&Global::Predicate { items, test })
    }
}
