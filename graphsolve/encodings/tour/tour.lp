% A cycle of least cost through every node, of which there is one or more.
%
% node(V), arc(U,V,Cost), fixed(U,V), and undirected(1) if a fixed edge may be taken either way.

% Generate: a single node needs no move.
{ move(U,V) : arc(U,V,_) } = 1 :- node(U), node(1).
{ move(U,V) : arc(U,V,_) } = 1 :- node(V), node(1).

% Define
reached(0).
reached(V) :- reached(U), move(U,V).
joined(U,V) :- fixed(U,V), move(U,V).
joined(U,V) :- fixed(U,V), move(V,U), undirected(1).

% Test
:- node(V), not reached(V).
:- fixed(U,V), not joined(U,V).

% Display
#show move/2.

% Optimise
#minimize { C,U,V : move(U,V), arc(U,V,C), C > 0 }.
