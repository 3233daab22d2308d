include "ferz_packing.mzn";

predicate fzn_bin_packing_capa(array[int] of int: capacity, array[int] of var int: bin,
    array[int] of int: weight) =
  ferz_bin_packing(bin, ferz_first(index_set(capacity)), weight,
    [let { var 0..most: load } in load | most in capacity]);
