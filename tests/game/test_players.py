from random import Random

import pytest

import cribstats
from cribstats.cards import NAMES
from cribstats.game.events import Lay
from cribstats.game.state import GameState
from cribstats.notation import parse_cards
from cribstats.rules import STANDARD

HAND = "2C 5D 6H 8S 9C QD"


def test_the_champion_throws_for_the_game():
    view = cribstats.View("standard", "dealer", 1, (119, 113), parse_cards(HAND).cards, Random(0))
    throws = [cribstats.make_player(name).discard(view) for name in ("champion", "expert")]
    champion, expert = map(cribstats.analyse(HAND, score="119*-113").option, throws)
    assert champion.rank == 1 and expert.discard == "6H 9C" and expert.loss > 0.003


def view_after(played, keep, seat, scores):
    """The starter is 9C, and the throw was AD 2D."""
    state = GameState.at_the_lead(STANDARD, seat, parse_cards(keep).cards, (1, 5), 32)
    for card in parse_cards(played).cards:
        state.apply(Lay(card))
    return state.view(Random(0))._replace(scores=scores)


def test_the_champion_declines_a_pair_that_could_lose_the_game():
    early, late = (view_after("4S", "4H 7H 8C 8S", 1, at) for at in ((10, 10), (112, 115)))
    champion, expert = cribstats.make_player("champion"), cribstats.make_player("expert")
    assert NAMES[champion.play(early)] == NAMES[expert.play(late)] == "4H"
    assert NAMES[champion.play(late)] != "4H"


def test_the_champion_heeds_the_score_and_the_cards_seen_from_the_first_deal():
    """It lays what `peg` advises, which far from the end is not always what an expert lays."""
    champion, expert, differs = (
        cribstats.make_player("champion"),
        cribstats.make_player("expert"),
        0,
    )
    for seed in range(40):
        lead, starter, *dealt = Random(seed).sample(range(52), 8)
        state = GameState.at_the_lead(STANDARD, 1, tuple(dealt[:4]), tuple(dealt[4:]), starter)
        state.apply(Lay(lead))
        view = state.view(Random(0))._replace(scores=(40, 50))
        advice = cribstats.peg([lead], hand=dealt[:4], seen=[starter, *dealt[4:]], score="40*-50")
        wins = {card.card: card.win for card in advice.advice}
        assert wins[NAMES[champion.play(view)]] > max(wins.values()) - 0.001
        differs += wins[NAMES[expert.play(view)]] < max(wins.values()) - 0.001
    assert differs


def test_the_champion_pegs_out_when_it_can():
    view = view_after("9S", "9H TC JC QC", 1, (119, 115))
    assert NAMES[cribstats.make_player("champion").play(view)] == "9H"
    assert NAMES[cribstats.make_player("expert").play(view)] != "9H"


@pytest.mark.parametrize("name", ["expert", "champion"])
@pytest.mark.parametrize(
    "wrong",
    [
        {"seat": 1, "role": "dealer"},
        {"laid": ((0, 12),)},
        {"laid": ((1, 12),)},
        {"laid": ((0, 12), (1, 20)) * 5},
        {"legal": ()},
    ],
)
def test_a_view_that_is_out_of_turn_is_an_error(name, wrong):
    view = view_after("", "4H 3H KH KS", 0, (10, 10))._replace(**wrong)
    with pytest.raises(cribstats.PlayError):
        cribstats.make_player(name).play(view)


def test_in_an_endgame_a_stranger_may_be_an_expert_or_a_champion():
    """The two lead otherwise there, so a lead is news. Earlier they lay alike, and it is none."""

    def odds_on_a_champion(lead, score):
        styles = cribstats.peg(lead, hand="4 7 8 8", score=score, explain=True).styles
        return styles["champion"] / styles["expert"]

    assert [odds_on_a_champion(lead, "50*-50") for lead in "4K"] == pytest.approx([1, 1])
    late = [odds_on_a_champion(lead, "118*-118") for lead in "A24689K"]
    assert min(late) < 0.8 and max(late) > 1.25
