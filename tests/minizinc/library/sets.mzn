% Set variables, which become Booleans.
include "globals.mzn";
var set of 1..4: a;
var set of 2..5: b;
constraint card(a) = 2 /\ card(a intersect b) = 1 /\ 5 in b;
solve satisfy;
