include "ferz_packing.mzn";

predicate fzn_wst(int: N, int: E, array[int] of int: from, array[int] of int: to,
    array[int] of int: w, array[int] of var bool: es, var int: weight_bound) =
  ferz_tree(false, from, to, [true | n in 1..N], es, [], 1) /\
  weight_bound = sum(e in 1..E)(es[e] * w[e]);
