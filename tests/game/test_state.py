from copy import deepcopy
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats import PlayError, make_player, play_game
from cribstats.game import events
from cribstats.game.events import Claim, Cut, Deal, Go, Lay, Throw
from cribstats.game.state import GameState
from cribstats.notation import parse_cards
from cribstats.rules import STANDARD, VARIANTS
from tests.game.replay import replay


def cards(text):
    return parse_cards(text).cards


OPENING = [
    Cut(cards("KC 2D")),
    Deal(cards("AC 2C 4D 6D 9H KS  AD 2D 7S 8S TC QH  5H")),
    Throw(cards("AC 2C")),
    Throw(cards("AD 2D")),
    *map(Lay, cards("KS QH 9H")),
]


def after(moves):
    state = GameState(STANDARD)
    for move in moves:
        state.apply(move)
    return state


def test_a_deal_move_by_move():
    state = after(OPENING)
    assert (state.phase, state.player, state.play.count, state.legal) == ("play", 1, 29, ())
    assert [event.kind for event in state.apply(Go())] == ["go"]
    assert [event.kind for event in state.apply(Go())] == ["go", "go point"]
    for move in [*map(Lay, cards("7S 4D TC 6D")), Go()]:
        state.apply(move)
    last = state.apply(Lay(*cards("8S")))
    assert [(event.kind, event.player, event.points) for event in last] == [
        ("lay", 1, 1), ("hand", 0, 9), ("hand", 1, 6), ("crib", 1, 4),
    ]  # fmt: skip
    assert (state.phase, state.player, state.scores) == ("deal", None, (11, 11))


@pytest.mark.parametrize(
    ("made", "move"),
    [
        (0, Cut(cards("KC"))),
        (0, Go()),
        (1, Deal(cards("AC 2C"))),
        (2, Throw(cards("AD 2D"))),
        (2, Throw(cards("AC"))),
        (4, Lay(*cards("QH"))),
        (4, Go()),
        (6, Go()),
        (7, Lay(*cards("7S"))),
        (7, Claim(2)),
    ],
)
def test_a_move_against_the_rules_changes_nothing(made, move):
    state = after(OPENING[:made])
    before = deepcopy(vars(state) | {"play": vars(state.play)})
    with pytest.raises(PlayError):
        state.apply(move)
    assert vars(state) | {"play": vars(state.play)} == before


class Careless:
    def __init__(self):
        player = make_player("random")
        self.discard, self.play = player.discard, player.play

    def claim(self, event):
        return 3


@given(
    st.sampled_from(list(VARIANTS)),
    st.integers(0, 10**6),
    st.booleans(),
    st.sampled_from([None, 0, 1]),
    st.sampled_from([None, 0, 40]),
)
def test_any_record_replays(variant, seed, muggins, first_dealer, start):
    rules = VARIANTS[variant]
    game = play_game(
        [Careless() for _ in range(rules.players)],
        variant=variant,
        seed=seed,
        muggins=muggins,
        first_dealer=first_dealer,
        scores=None if start is None else [start] * rules.sides,
    )
    assert replay(game.events, rules, muggins).result() == game
    assert {event.kind for event in game.events} <= set(get_args(events.Kind))


def test_a_record_that_was_changed_does_not_replay():
    record = after(OPENING).events
    assert replay(record, STANDARD).play.count == 29
    record[-1] = record[-1]._replace(points=2)
    with pytest.raises(PlayError, match="where the rules give"):
        replay(record, STANDARD)
