//! The rectangles, bins and graphs that our MiniZinc library hands over.

use ferz_csp::{Constraint, Subgraph, bin_packing, diffn, diffn_nonstrict};

use super::arguments::{Arguments, Complaint};
use super::globals::{Meaning, from_zero};

/// The arity and the meaning of the global of this name, which has lost its prefix.
pub(super) fn find(name: &str) -> Option<(usize, Meaning)> {
    let global: (usize, Meaning) = match name {
        "bin_packing" => (4, |a| Ok(bin_packing(from_zero(a, 0)?, a.numbers(2)?, a.vars(3)?))),
        "diffn" => (4, |a| Ok(diffn(a.vars(0)?, a.vars(1)?, a.vars(2)?, a.vars(3)?))),
        "diffn_nonstrict" => {
            (4, |a| Ok(diffn_nonstrict(a.vars(0)?, a.vars(1)?, a.vars(2)?, a.vars(3)?)))
        }
        "acyclic" => (7, |a| shaped(a, Shape::Acyclic)),
        "connected" => (7, |a| shaped(a, Shape::Connected)),
        "path" => (7, |a| shaped(a, Shape::Path)),
        "tree" => (7, |a| shaped(a, Shape::Tree)),
        _ => return None,
    };
    Some(global)
}

#[derive(Clone, Copy)]
enum Shape {
    Acyclic,
    Connected,
    Path,
    Tree,
}

/// The arguments are `directed, from, to, ns, es, terminals, first`.
fn shaped(arguments: &Arguments, shape: Shape) -> Result<Constraint, Complaint> {
    let graph = subgraph(arguments)?;
    match (shape, &from_zero(arguments, 5)?[..]) {
        (Shape::Acyclic, []) => Ok(graph.acyclic()),
        (Shape::Connected, []) => Ok(graph.connected()),
        (Shape::Connected, [root]) => Ok(graph.reachable_from(root)),
        (Shape::Path, [source, sink]) => Ok(graph.path(source, sink)),
        (Shape::Tree, []) => Ok(graph.tree()),
        (Shape::Tree, [root]) => Ok(graph.rooted_tree(root)),
        (_, terminals) => Err(format!("it cannot have {} terminals", terminals.len())),
    }
}

fn subgraph(arguments: &Arguments) -> Result<Subgraph, Complaint> {
    let (nodes, flags, first) = (arguments.flags(3)?, arguments.flags(4)?, arguments.number(6)?);
    let index = |node: i64| {
        let index = node.checked_sub(first).and_then(|index| usize::try_from(index).ok());
        index.filter(|&index| index < nodes.len()).ok_or_else(|| format!("there is no node {node}"))
    };
    let (from, to) = (arguments.numbers(1)?, arguments.numbers(2)?);
    if from.len() != flags.len() || to.len() != flags.len() {
        return Err("arguments 2, 3 and 5 must be equally long".to_owned());
    }
    let edges =
        (0..flags.len()).map(|edge| Ok((index(from[edge])?, index(to[edge])?, flags[edge])));
    let edges: Vec<_> = edges.collect::<Result<_, Complaint>>()?;
    Ok(match arguments.number(0)? {
        0 => Subgraph::undirected(nodes, edges),
        _ => Subgraph::directed(nodes, edges),
    })
}
