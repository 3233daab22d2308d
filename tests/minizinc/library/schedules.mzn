% Strict and loose disjunctive, and rectangles.
include "globals.mzn";
array[1..3] of var 0..3: s;
array[1..3] of var 0..1: y;
var 0..2: d;
constraint disjunctive_strict(s[1..2], [2, d]) /\ disjunctive([s[2], s[3]], [d, 2]);
constraint diffn(s, y, [2, d, 2], [1, 1, 2]);
solve satisfy;
