include "ferz_packing.mzn";

% As in the standard library, a chosen edge may leave a node that is not chosen.
predicate fzn_dag(array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_acyclic(true, from, to, [true | n in ns], es, [], ferz_first(index_set(ns))) /\
  forall(e in index_set(es))(es[e] -> ns[to[e]]);
