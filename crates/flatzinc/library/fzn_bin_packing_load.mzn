include "ferz_packing.mzn";

predicate fzn_bin_packing_load(array[int] of var int: load, array[int] of var int: bin,
    array[int] of int: weight) =
  ferz_bin_packing(bin, ferz_first(index_set(load)), weight, load);
