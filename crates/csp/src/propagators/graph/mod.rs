//! The shapes of a chosen part of a graph. Each is made of reachability, the prevention of cycles,
//! and sums for the degrees.

mod adjacency;
mod cycles;
mod dominators;
mod reachability;

use std::sync::Arc;

use adjacency::Adjacency;
use cycles::NoCycle;
use reachability::Reachability;

use crate::engine::store::{Atom, Outcome, View};
use crate::model::{Graph, Sense, Shape};
use crate::propagators::Builder;

pub(crate) fn install(builder: &mut Builder, graph: &Graph<View>) -> Outcome {
    let Graph { shape, is_directed, ref nodes, ref edges, ref ends, ref terminals } = *graph;
    for (edge, ends) in edges.iter().zip(ends.iter()) {
        ends.iter().try_for_each(|&end| builder.clause([!edge.truth(), nodes[end].truth()]))?;
    }
    for terminal in terminals {
        for (node, number) in nodes.iter().zip(0..) {
            if builder.state.contains(*terminal, number) {
                builder.clause([terminal.is_not(number), node.truth()])?;
            }
        }
    }
    let adjacency = Arc::new(Adjacency::new(graph, is_directed));
    if shape == Shape::Acyclic {
        return builder.add(NoCycle::new(adjacency));
    }
    builder.clause(nodes.iter().map(|node| node.truth()))?;
    builder.add(Reachability::new(adjacency, terminals.first().copied()))?;
    if shape == Shape::Connected {
        return Ok(());
    }
    // A tree has no cycle even if its directions are ignored.
    builder.add(NoCycle::new(Arc::new(Adjacency::new(graph, false))))?;
    let surplus = nodes.iter().map(|&node| (1, node)).chain(edges.iter().map(|&edge| (-1, edge)));
    builder.linear(Atom::TRUE, surplus, Sense::Equal, 1)?;
    match (is_directed, shape) {
        (true, Shape::Path) => {
            install_degrees(builder, graph, &[1], &terminals[..1])?;
            install_degrees(builder, graph, &[0], &terminals[1..])
        }
        (true, _) => install_degrees(builder, graph, &[1], terminals),
        (false, Shape::Path) => install_degrees(builder, graph, &[0, 1], terminals),
        (false, _) => Ok(()),
    }
}

/// Each chosen node has as many edges as there are `sides`, where 0 counts those that leave it and
/// 1 those that enter it. Each of `terminals` has one less. If there is none, any node may.
fn install_degrees(
    builder: &mut Builder,
    graph: &Graph<View>,
    sides: &[usize],
    terminals: &[View],
) -> Outcome {
    let degree = sides.len() as i64;
    let mut sums: Vec<_> = graph.nodes.iter().map(|&node| vec![(-degree, node)]).collect();
    for (&edge, ends) in graph.edges.iter().zip(graph.ends.iter()) {
        sides.iter().for_each(|&side| sums[ends[side]].push((1, edge)));
    }
    let sense = if terminals.is_empty() { Sense::AtMost } else { Sense::Equal };
    for (mut sum, node) in sums.into_iter().zip(0..) {
        for terminal in terminals {
            sum.push((1, indicator(builder, terminal.is(node))?));
        }
        builder.linear(Atom::TRUE, sum, sense, 0)?;
    }
    Ok(())
}

/// A view that is 1 where `atom` is true, and 0 elsewhere.
fn indicator(builder: &mut Builder, atom: Atom) -> Outcome<View> {
    if let Some(is_true) = builder.state.truth(atom) {
        return Ok(View::constant(is_true.into()));
    }
    let flag = builder.new_var(0..=1);
    builder.equivalence(flag.truth(), atom).map(|()| flag)
}
