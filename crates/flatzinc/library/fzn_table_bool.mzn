include "ferz.mzn";

predicate fzn_table_bool(array[int] of var bool: x, array[int, int] of bool: t) =
  if length(x) = 0 then true else ferz_table(x, [bool2int(cell) | cell in array1d(t)]) endif;
