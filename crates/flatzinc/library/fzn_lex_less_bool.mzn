include "ferz.mzn";

predicate fzn_lex_less_bool(array[int] of var bool: x, array[int] of var bool: y) =
  ferz_lex_less(x, y);
