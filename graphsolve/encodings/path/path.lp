% A path of least cost. For a longest path the costs are negative.
%
% source(S), target(T), arc(U,V,Cost). No arc enters the source or leaves the target.

% Generate: leave every node that the path reaches, until the target.
{ move(U,V) : arc(U,V,_) } = 1 :- reached(U), not target(U).

% Define
reached(S) :- source(S).
reached(V) :- move(_,V).

% Test
:- reached(V), 2 { move(U,V) : arc(U,V,_) }.
:- target(T), not reached(T).

% Display
#show move/2.

% Optimise
#minimize { C,U,V : move(U,V), arc(U,V,C) }.
