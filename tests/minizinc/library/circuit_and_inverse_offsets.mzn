% Index sets that do not start at 1.
include "globals.mzn";
array[3..6] of var 0..9: next;
array[-1..2] of var 0..9: f;
array[5..8] of var -3..3: g;
constraint circuit(next) /\ inverse(f, g) /\ f[-1] > next[3] + 1;
solve satisfy;
