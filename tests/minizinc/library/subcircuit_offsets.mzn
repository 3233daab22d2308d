% An index set that does not start at 1, and one node that must be visited.
include "globals.mzn";
array[3..7] of var 0..9: next;
constraint subcircuit(next) /\ next[4] != 4 /\ next[3] < 7;
solve satisfy;
