% Machines and a resource over optional starts, some of which cannot be 0.
include "globals.mzn";
var opt 0..3: a;
var opt 1..3: b;
var opt -1..2: c;
var 0..2: d;
var 1..2: r;
constraint disjunctive_strict([a, b, <>], [3, d, 1]) /\ disjunctive([b, c], [d, 2]);
constraint disjunctive([c, 2], [r, 1]) /\ cumulative([a, b, c], [2, d, 2], [r, 2, 1], 2);
solve satisfy;
