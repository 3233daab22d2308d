% Rectangles with sizes of zero in both senses, and with a negative size, which is decomposed.
include "globals.mzn";
array[1..3] of var 0..2: x;
array[1..3] of var 0..1: y;
var 0..2: w;
var -1..0: h;
constraint diffn_nonstrict(x, y, [2, w, 1], [2, 1, 1]);
constraint diffn(y, x, [1, 2, 1], [2, w, 1]);
constraint diffn([x[1], 0], [y[1], 0], [1, 2], [h, 2]) /\ diffn_nonstrict([x[2], 0], [2, 0], [1, 2], [h, 2]);
solve satisfy;
