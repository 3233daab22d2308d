% Globals under a condition, which the library must leave decomposed.
include "globals.mzn";
array[1..3] of var 1..3: x;
var bool: b;
constraint b <-> all_different(x);
constraint table(x, [| 1, 1, 2 | 3, 3, 3 |]) \/ lex_less(x, [2, 2, 2]) \/ count(x, 3) = 2;
constraint max(x) = 3 -> not cumulative(x, [1, 2, 1], [1, 1, 1], 1);
solve satisfy;
