% The density itself, rounded down to a multiple of 1/K^2: fine enough to keep any two densities apart.

% Define
size(S) :- S = #count { V : chosen(V) }, most(K), 1 <= S, S <= K.
edges(E) :- E = #count { U,V : inner(U,V) }.

% Optimise
#maximize { E*K*K/S : edges(E), size(S), most(K) }.
