% Variables without bounds.
include "globals.mzn";
var int: x;
var int: y;
constraint x * y = 12 /\ x + y <= 7 /\ x - y <= 4 /\ y - x <= 4;
solve satisfy;
