include "ferz_packing.mzn";

predicate fzn_path(int: N, int: E, array[int] of int: from, array[int] of int: to,
    var int: source, var int: sink, array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_path(false, from, to, ns, es, [source, sink], 1);
