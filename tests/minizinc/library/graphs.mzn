% Each graph constraint in its two forms: over 1..N, and over an enum or another range. Each solution
% is of one case, so the answer is the sum of their counts.
include "globals.mzn";
enum Node = {A, B, C, D};
array[int] of int: from = [1, 2, 3, 4, 2, 3];
array[int] of int: to = [2, 3, 1, 3, 4, 2];
array[int] of int: w = [3, 1, 4, 1, 5, 9];
array[int] of Node: tails = [to_enum(Node, n) | n in from];
array[int] of Node: heads = [to_enum(Node, n) | n in to];
array[int] of int: from0 = [n - 1 | n in from];
array[int] of int: to0 = [n - 1 | n in to];

int: cases = 21;
var 1..cases: chosen;
array[1..4] of var bool: nodes;
array[1..6] of var bool: edges;
var 1..4: first;
var 1..4: last;

% A graph constraint cannot be reified, so each case has operands of its own. These are node 1 alone,
% or a spanning tree, unless the case is chosen.
function array[int] of var bool: ns(int: k) = [if chosen = k then nodes[n] else n = 1 endif | n in 1..4];
function array[int] of var bool: es(int: k) = [chosen = k /\ edges[e] | e in 1..6];
function array[int] of var bool: spanning(int: k) =
  [if chosen = k then edges[e] else e in {1, 2, 5} endif | e in 1..6];
function array[int] of var bool: ns0(int: k) = array1d(0..3, ns(k));
function array[Node] of var bool: named(int: k) = array1d(Node, ns(k));
function var 1..4: s(int: k) = if chosen = k then first else 1 endif;
function var 1..4: t(int: k) = if chosen = k then last else 1 endif;
array[1..6] of var 0..12: weight;

constraint connected(from, to, ns(1), es(1)) /\ dconnected(from0, to0, ns0(2), es(2));
constraint dag(from0, to0, ns0(3), es(3));
constraint steiner(4, 6, from, to, w, ns(4), es(4), weight[1]);
constraint weighted_spanning_tree(4, 6, from, to, w, spanning(5), weight[2]);
constraint d_weighted_spanning_tree(4, 6, from, to, w, s(6), spanning(6), weight[3]);
constraint dsteiner(4, 6, from, to, w, s(7), ns(7), es(7), weight[4]);
constraint reachable(4, 6, from, to, s(8), ns(8), es(8));
constraint reachable(from0, to0, s(9) - 1, ns0(9), es(9));
constraint dreachable(4, 6, from, to, s(10), ns(10), es(10));
constraint dreachable(tails, heads, to_enum(Node, s(11)), named(11), es(11));
constraint tree(4, 6, from, to, s(12), ns(12), es(12)) /\ tree(from0, to0, s(13) - 1, ns0(13), es(13));
constraint dtree(4, 6, from, to, s(14), ns(14), es(14)) /\ dtree(from0, to0, s(15) - 1, ns0(15), es(15));
constraint path(4, 6, from, to, s(16), t(16), ns(16), es(16));
constraint path(from0, to0, s(17) - 1, t(17) - 1, ns0(17), es(17));
constraint dpath(4, 6, from, to, s(18), t(18), ns(18), es(18));
constraint dpath(from0, to0, s(19) - 1, t(19) - 1, ns0(19), es(19));
constraint bounded_path(4, 6, from, to, w, s(20), t(20), ns(20), es(20), weight[5]);
constraint bounded_dpath(4, 6, from, to, w, s(21), t(21), ns(21), es(21), weight[6]);

constraint chosen in 5..6 -> forall(nodes);
constraint (chosen <= 5 -> first = 1) /\ (chosen <= 15 -> last = 1);
% Without learning, a search that does not choose the case first would thrash.
solve :: seq_search([
  int_search([chosen, first, last], input_order, indomain_min),
  bool_search(nodes ++ edges, input_order, indomain_min)
]) satisfy;
