% An order of the stops, from stop 0, that is cheapest and takes every product to its drop-off in time.
%
% stop(S), leg(S,T,Cost,Length), ride(Pickup,Delivery), limit(L). No leg enters stop 0.

% Generate: every later stop follows one other.
{ next(S,T) : leg(S,T,_,_) } = 1 :- stop(T), T > 0.

% Define
reached(0).
reached(T) :- reached(S), next(S,T).
% The product for D is on board when the walker leaves S.
carried(D,P) :- ride(P,D).
carried(D,T) :- carried(D,S), next(S,T), T != D.
delivered(D) :- carried(D,S), next(S,D).

% Test
:- stop(S), 2 { next(S,T) : leg(S,T,_,_) }.
:- stop(S), not reached(S).
:- ride(_,D), not delivered(D).
:- ride(_,D), limit(L), #sum { W,S,T : carried(D,S), next(S,T), leg(S,T,_,W) } > L.

% Display
#show next/2.

% Optimise
#minimize { C,S,T : next(S,T), leg(S,T,C,_) }.
