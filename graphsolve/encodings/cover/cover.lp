% The cheapest set cover.
%   cost(S,C)     set S costs C
%   holds(S,E)    set S holds element E

% Generate
{ chosen(S) } :- cost(S,_).

% Define
covered(E) :- chosen(S), holds(S,E).

% Test
:- holds(_,E), not covered(E).

% Display
#show chosen/1.

% Optimise
#minimize { C,S : chosen(S), cost(S,C) }.
