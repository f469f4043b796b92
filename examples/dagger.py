"""Learn tours of 20 points by DAgger (Ross, Gordon and Bagnell 2011), in a few minutes on a CPU.

    pip install torch
    python examples/dagger.py

The policy acts, the oracle says what it should have done in each state that it reached, and it learns that.
"""

import time

import gymnasium
import numpy as np
import torch
from torch import nn

from graphsolve.envs import oracle

CITIES, AGENTS, TEST_AGENTS = 20, 192, 512
ROUNDS, UPDATES, BATCH, WIDTH = 8, 200, 96, 64


class Policy(nn.Module):
    """A transformer over the unvisited cities, the first and the current one, as seen from that."""

    def __init__(self):
        super().__init__()
        layer = nn.TransformerEncoderLayer(WIDTH, 4, 2 * WIDTH, dropout=0, batch_first=True, norm_first=True)
        self.encoder = nn.TransformerEncoder(layer, 3, enable_nested_tensor=False)
        self.embed, self.score = nn.Linear(5, WIDTH), nn.Linear(WIDTH, 1)

    def forward(self, state):
        points, allowed = state["coordinates"], state["action_mask"].bool()
        here, first = torch.arange(CITIES) == state["current_node"], state["node_features"][..., 1].bool()
        offsets = 4 * (points - points[here][:, None])
        if self.training:
            # A tour stays the best when the plane is turned or mirrored.
            offsets = offsets @ torch.linalg.qr(torch.randn(len(points), 2, 2))[0]
        flags = torch.stack([offsets.norm(dim=-1), here, first], dim=-1)
        hidden = self.embed(torch.cat([offsets, flags], dim=-1))
        hidden = self.encoder(hidden, src_key_padding_mask=~(allowed | here | first))
        return self.score(hidden)[..., 0].masked_fill(~allowed, -torch.inf)


def nearest_neighbour(state):
    points = state["coordinates"]
    distances = (points - points[torch.arange(CITIES) == state["current_node"]][:, None]).norm(dim=-1)
    return -distances.masked_fill(~state["action_mask"].bool(), torch.inf)


@torch.no_grad()
def play(envs, seed, scores, examples=None):
    """Return the length of each agent's tour. Without `scores` the oracle plays."""
    observations, lengths = envs.reset(seed=seed)[0], 0
    for _ in range(CITIES):
        state = {name: torch.from_numpy(array) for name, array in observations.items()}
        if examples is not None:
            state["label"] = torch.tensor([advice.actions[0] for advice in oracle(envs, from_here=True)])
            examples.append(state)
        observations, rewards, *_ = envs.step(
            state["label"] if scores is None else scores(state).argmax(dim=1)
        )
        lengths -= rewards
    return lengths


def main():
    torch.manual_seed(0)
    train, test = (
        gymnasium.make_vec("TSP-v0", count, n_nodes=CITIES, distribution="points", observation="dict")
        for count in (AGENTS, TEST_AGENTS)
    )
    test.reset(seed=10**6)
    optima = np.array([advice.objective for advice in oracle(test)])

    def gap(scores):
        return f"{np.mean(play(test, 10**6, scores) / optima - 1):.1%}"

    print(f"nearest neighbour: {gap(nearest_neighbour)} above the optimum")
    policy, examples, started = Policy(), [], time.monotonic()
    optimiser = torch.optim.AdamW(policy.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=ROUNDS * UPDATES)
    for turn in range(ROUNDS):
        play(train, turn * AGENTS, policy.eval() if turn else None, examples)
        data = {name: torch.cat([state[name] for state in examples]) for name in examples[0]}
        policy.train()
        for rows in torch.randint(len(data["label"]), (UPDATES, BATCH)):
            batch = {name: tensor[rows] for name, tensor in data.items()}
            optimiser.zero_grad()
            nn.functional.cross_entropy(policy(batch), batch["label"]).backward()
            optimiser.step()
            schedule.step()
        seconds = time.monotonic() - started
        print(
            f"round {turn + 1}: {gap(policy.eval())}, from {len(data['label']):,} states in {seconds:.0f} s"
        )


if __name__ == "__main__":
    main()
