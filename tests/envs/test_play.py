import pytest
from click.testing import CliRunner

from graphsolve import InputError
from graphsolve.cli.play import command
from graphsolve.envs import oracle
from graphsolve.envs.play import Game, make_from_text


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    games = []

    def start(name, **arguments):
        games.append(Game(make_from_text(name, arguments), 1, lambda line: None))
        return games[-1]

    yield start
    for played in games:
        played.press("escape")
        assert not played.viewer.is_open


def test_keys_play_a_grid_and_backspace_starts_again(game):
    played = game("simple-minigrid-empty-5x5-v0")
    advice = oracle(played.env)
    for action in advice.actions:
        played.press(("left", "right", "up")[action])
    assert (played.ending, sum(played.rewards)) == ("Solved", advice.episode_return)
    played.press("backspace")
    assert (played.ending, played.rewards, oracle(played.env)) == ("", [], advice)


@pytest.mark.parametrize("name", ["ShortestPath-v0", "SteinerTree-v0"])
def test_clicks_play_a_graph_and_a_masked_one_is_ignored(game, name):
    played = game(name, n_nodes="6", n_edges="5")
    played.click(*played.scene.nodes[played.env.problem.source])
    assert not played.rewards
    for action in oracle(played.env).actions:
        node = played.env.graph.edge_links[action, 1] if "Steiner" in name else action
        played.click(*played.scene.nodes[node])
    assert played.ending == "Solved"


def test_space_shows_the_oracle(game):
    played = game("Transit-v0")
    played.press("1")
    played.press(" ")
    assert sum(played.rewards) == -played.env.solve().objective


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["TPS-v0"], "did you mean TSP-v0"),
        (["TSP-v0", "--set", "nodes=5"], "unexpected keyword argument 'nodes'"),
    ],
)
def test_mistakes_are_explained(words, message):
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(command, words, catch_exceptions=False)
