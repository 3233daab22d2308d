include "ferz_packing.mzn";

predicate fzn_dpath(array[int] of int: from, array[int] of int: to,
    var int: source, var int: sink, array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_path(true, from, to, ns, es, [source, sink], ferz_first(index_set(ns)));
