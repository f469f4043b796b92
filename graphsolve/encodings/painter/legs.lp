% The painter's walk, cut into legs. Leg R runs from painting room R to painting the next room, and leg -1
% from the start. There are no time steps: the order of the legs is all the time there is.
%
% state(S,R)    S is room R with some number of full containers
% start(S)      the painter starts in state S
% pass(S,T,C)   he can move from S to T and leave the room unpainted, at cost C
% exit(S,T,C)   he can paint the room of S and move to T, at cost C
% end(S,C)      he can paint the room of S last, at cost C

room(R) :- state(_,R).
can_paint(S) :- exit(S,_,_).
can_paint(S) :- end(S,_).

% Generate
1 { go(L,S,T) : pass(S,T,_) ; paint(L,S) : can_paint(S) } 1 :- at(L,S).
1 { leave(S,T) : exit(S,T,_) ; finish(S) : end(S,_) } 1 :- painted(S).

% Define
at(-1,S) :- start(S).
at(R,T) :- leave(S,T), state(S,R).
at(L,T) :- go(L,_,T).
painted(S) :- paint(_,S).

% Test: each room is painted once, and the walk ends.
:- room(R), not 1 { paint(L,S) : state(S,R) } 1.
:- not 1 { finish(S) } 1.
% A room that a leg enters is painted after the leg's own.
#edge (L,R) : at(L,S), state(S,R).

% Display
#show go/3.
#show leave/2.

% Optimise
#minimize { C,go,L,S,T : go(L,S,T), pass(S,T,C) ;
            C,leave,S,T : leave(S,T), exit(S,T,C) ;
            C,finish : finish(S), end(S,C) }.
