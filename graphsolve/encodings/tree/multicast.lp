% With tree.lp: no terminal is deeper than the limit.
%
% limit(L), length(U,V,Length)

% Define: the nodes on the way from the root to each terminal.
towards(T,T) :- terminal(T).
towards(T,U) :- towards(T,V), link(U,V).

% Test
:- terminal(T), limit(L), #sum { W,U,V : towards(T,V), link(U,V), length(U,V,W) } > L.
