include "ferz.mzn";

predicate fzn_lex_lesseq_int(array[int] of var int: x, array[int] of var int: y) =
  ferz_lex_lesseq(x, y);
