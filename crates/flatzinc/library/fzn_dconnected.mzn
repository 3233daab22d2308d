include "ferz_packing.mzn";

predicate fzn_dconnected(array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_connected(true, from, to, ns, es, [], ferz_first(index_set(ns)));
