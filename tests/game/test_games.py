import pytest
from hypothesis import given
from hypothesis import strategies as st

from cribstats import InputError, PlayError, make_player, play_game
from cribstats.rules import FIVE_CARD, STANDARD, VARIANTS
from tests.spiel import compare_deal

# Pone keeps 4 6 9 K and the dealer 7 8 T Q, if each throws the two lowest.
DECK = "AC 2C 4D 6D 9H KS  AD 2D 7S 8S TC QH "


class Plain:
    """Throws the lowest cards and lays the highest."""

    def discard(self, view):
        return view.hand[: VARIANTS[view.variant].thrown]

    def play(self, view):
        return view.legal[-1]


def scripted(starter, scores, players=None, **more):
    players = players or [Plain(), Plain()]
    return play_game(players, decks=[DECK + starter], first_dealer=1, scores=scores, seed=0, **more)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_moves_and_points_match_open_spiel(players):
    for seed in range(300):
        ours, theirs = compare_deal(players, seed)
        assert ours == theirs, seed


def test_his_heels_wins_before_a_card_is_played():
    game = scripted("JH", [120, 119])
    assert (game.winner, game.scores, game.events[-1].kind) == (1, (120, 121), "heels")


def test_pone_counts_first():
    game = scripted("5H", [112, 117])
    assert (game.winner, game.events[-1].kind) == (0, "hand")
    shows = [
        (e.kind, e.player) for e in scripted("5H", [0, 0]).events if e.kind in ("hand", "crib")
    ]
    assert shows[:6] == [
        ("hand", 0),
        ("hand", 1),
        ("crib", 1),
        ("hand", 1),
        ("hand", 0),
        ("crib", 0),
    ]


@pytest.mark.parametrize(
    ("loser", "skunks", "points"), [(60, 2, 3), (61, 1, 3), (90, 1, 3), (91, 0, 2)]
)
def test_skunks(loser, skunks, points):
    game = scripted("JH", [loser, 120])
    assert (game.skunks, game.game_points) == ((skunks, 0), (0, points))


def test_a_game_to_61_has_no_double_skunk():
    assert [FIVE_CARD.skunks(score) for score in (0, 30, 31)] == [1, 1, 0]
    assert STANDARD.skunks(0) == 2


@given(st.sampled_from(list(VARIANTS)), st.integers(0, 10**6))
def test_any_game_adds_up(variant, seed):
    rules = VARIANTS[variant]
    players = [make_player("random") for _ in range(rules.players)]
    game = play_game(players, variant=variant, seed=seed)
    assert game == play_game(players, variant=variant, seed=seed)
    for side, score in enumerate(game.scores):
        points = sum(e.points for e in game.events if e.player % rules.sides == side)
        assert score == min(points, rules.target) and (score == rules.target) == (
            side == game.winner
        )
    dealers = [event.player for event in game.events if event.kind == "deal"]
    assert dealers == [(game.first_dealer + n) % rules.players for n in range(len(dealers))]
    cuts = [event for event in game.events if event.kind == "cut"][-2:]
    if rules.players == 2:
        assert min(cuts, key=lambda cut: cut.cards).player == game.first_dealer
    head_start = [(e.player, e.points) for e in game.events if e.kind == "head start"]
    assert head_start == [(1 - game.first_dealer, 3)] * (variant == "five-card")


def test_a_player_sees_only_its_own_cards():
    class Spy(Plain):
        def play(self, view):
            views.append(view)
            return super().play(view)

    views = []
    scripted("5H", [0, 100], [Plain(), Spy()])
    first = views[0]
    assert (first.role, first.scores, first.laid, first.count) == (
        "dealer",
        (100, 0),
        ((0, 51),),
        10,
    )
    assert (first.hand, first.thrown, first.starter) == ((27, 31, 36, 46), (1, 5), 18)


def test_illegal_moves_are_errors():
    class Overshoots(Plain):
        def play(self, view):
            return view.hand[-1] if view.count < 20 else 51

    class Keeps(Plain):
        def discard(self, view):
            return view.hand[:1] * 2

    with pytest.raises(PlayError, match="Overshoots laid KS at a count of 20"):
        scripted("5H", [0, 0], [Overshoots(), Plain()])
    with pytest.raises(PlayError, match="Keeps threw"):
        scripted("5H", [0, 0], [Keeps(), Plain()])
    with pytest.raises(InputError, match="at least 13 cards"):
        scripted("", [0, 0])


def test_muggins_gives_away_what_is_missed_but_not_his_heels():
    class Sleepy(Plain):
        def claim(self, event):
            assert event.points == 0  # or it would give the answer away
            return 0

    game = scripted("JH", [0, 0], [Plain(), Sleepy()], muggins=True)
    assert {e.kind for e in game.events if e.player == 1 and e.points} == {"heels"}
    assert game.winner == 0 and any(event.kind == "muggins" for event in game.events)
