% A set of nodes and the edges inside it.
%   node(V), edge(U,V)   the graph
%   most(K)              the most nodes to choose

% Generate
1 { chosen(V) : node(V) } K :- most(K).

% Define
inner(U,V) :- edge(U,V), chosen(U), chosen(V).

% Display
#show chosen/1.
