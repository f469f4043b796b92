% A tree of least cost, directed away from the root, that holds every terminal.
%
% root(R), terminal(T), arc(U,V,Cost). No arc enters the root.

% Generate: a node has one parent at most.
{ link(U,V) : arc(U,V,_) } 1 :- arc(_,V,_).

% Define
reached(R) :- root(R).
reached(V) :- reached(U), link(U,V).

% Test
:- terminal(T), not reached(T).
:- link(U,_), not reached(U).
% A node that is no terminal is there only to lead on.
:- reached(V), not terminal(V), not link(V,_).

% Display
#show link/2.

% Optimise
#minimize { C,U,V : link(U,V), arc(U,V,C) }.
