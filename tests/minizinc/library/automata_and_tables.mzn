% Both kinds of automaton, and tables of numbers and of Booleans.
include "globals.mzn";
array[2..6] of var 0..3: x;
array[1..2] of var bool: b;
constraint regular(x, 2, 3, [| 1, 2, 1 | 1, 0, 2 |], 1, {1});
constraint regular_nfa(x, 2, 3, [| {1}, {1, 2}, {1} | {2}, {}, {2} |], 1, {2});
constraint table([x[2], x[3]], [| 1, 1 | 1, 2 | 2, 3 | 3, 1 | 7, 7 |]);
constraint table(b, [| true, false | false, false |]);
solve satisfy;
