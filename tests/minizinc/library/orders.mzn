% Lexicographic order of lists of different lengths, and zeros that may repeat.
include "globals.mzn";
array[1..3] of var 0..2: x;
array[1..2] of var 0..2: y;
array[1..2, 1..2] of var bool: b;
constraint lex_lesseq(x, y) /\ alldifferent_except_0(x);
constraint lex_less(b[1, ..], b[2, ..]) /\ lex_lesseq(b[.., 1], b[.., 2]);
solve satisfy;
