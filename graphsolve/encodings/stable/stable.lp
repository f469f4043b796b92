% The heaviest stable set.
%   gain(V,G)     node V is worth G
%   member(K,V)   node V belongs to K, a group of nodes that all conflict with each other

% Generate
{ chosen(V) } :- gain(V,_).

% Define
group(K) :- member(K,_).

% Test
:- group(K), 2 { chosen(V) : member(K,V) }.

% Display
#show chosen/1.

% Optimise
#maximize { G,V : chosen(V), gain(V,G) }.
