"""Random play, and exhaustive search by the environments' own steps."""

import math
from collections import deque

import numpy as np


def allowed(env):
    return np.flatnonzero(env.unwrapped.action_masks()).tolist()


def random_allowed(masks, rng):
    """Return an allowed action for each row."""
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


def random_prefix(env, rng, most):
    """Take up to that many allowed actions at random, and return their rewards."""
    rewards = []
    for _ in range(rng.integers(most + 1) if allowed(env) else 0):
        _, reward, terminated, truncated, _ = env.step(rng.choice(allowed(env)))
        rewards.append(reward)
        if terminated or truncated:
            break
    return rewards


def best_by_search(env, earned):
    """Return the most that a solved episode earns from here, or None. The observation must tell the state."""
    start = env.unwrapped.rehearsal(from_here=True)
    steps, _, solved = start.standing
    if solved is not None or steps >= start.step_limit:
        return earned if solved else None
    # Breadth first, so that a state's first visit has the fewest steps.
    queue, seen, best = deque([(start, earned)]), {}, None
    while queue:
        state, total = queue.popleft()
        for action in allowed(state):
            after = state.rehearsal(from_here=True)
            observation, reward, terminated, truncated, info = after.step(action)
            parts = observation.values() if isinstance(observation, dict) else [observation]
            key = b"".join(part.tobytes() for part in parts)
            if terminated and info.get("solved", True):
                best = total + reward if best is None else max(best, total + reward)
            elif not (terminated or truncated) and total + reward > seen.get(key, -math.inf) + 1e-9:
                seen[key] = total + reward
                queue.append((after, total + reward))
    return best
