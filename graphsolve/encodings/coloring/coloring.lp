% The fewest colours. Nodes and colours are numbered from 0.
%   node(V), edge(U,V)   the graph
%   allowed(V,C)         node V may have colour C
%   fixed(F)             the colours from F on are interchangeable
%   least(L)             the colours below L are needed in any case

% Generate
{ has(V,C) : allowed(V,C) } = 1 :- node(V).

% Define
used(C) :- has(_,C).
earlier(V+1,C) :- has(V,C), node(V+1), fixed(F), C >= F.
earlier(V+1,C) :- earlier(V,C), node(V+1).

% Test
:- edge(U,V), has(U,C), has(V,C).
% Interchangeable colours first appear in ascending order.
:- has(V,C), fixed(F), C > F, not earlier(V,C-1).

% Display
#show has/2.

% Optimise
#minimize { 1,C : used(C), least(L), C >= L }.
