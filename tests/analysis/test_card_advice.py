import json
from copy import deepcopy
from random import Random

import numpy as np
import pytest

import cribstats
from cribstats import peg
from cribstats.cards import NAMES, RANKS, ranks_of
from cribstats.game.events import Deal, Go, Lay, Throw
from cribstats.game.state import GameState
from cribstats.rules import STANDARD


@pytest.mark.parametrize("cards", ["3 4 5 6 K K", "A 2 9 T J Q", "5 5 5 5 2 8"])
def test_every_keep_pegs_soundly_even_one_that_no_expert_holds(cards):
    for option in cribstats.analyse(cards, "pone").options[::4]:
        advice = peg(hand=option.keep, role="pone", seen=option.discard, opponent="expert").advice
        assert option.pegging - 0.01 < advice[0].value < option.pegging + 0.3
        assert sum(card.probability for card in advice) == pytest.approx(1)


def test_advice_stays_sound_after_blunders():
    # Nobody leads a 5 from this hand, and no expert lets the count reach 21.
    assert peg("5 6", hand="5 4 K 9", role="pone").advice[0].card == "4"
    assert peg("K 5 6", hand="5 Q 2 3", role="dealer").advice[0].card == "Q"
    assert peg("5", hand="K 9 2 8", role="dealer").advice[0].card == "K"


def test_with_a_score_it_pegs_out_and_defends():
    out = peg("7", hand="2 5 8 9", role="dealer", score="119-120").advice
    assert (out[0].card, out[0].win) == ("8", 1) and out[1].win < 0.9
    # For points a pair is taken. Six holes from defeat, it invites three of a kind, and is not.
    known = {"hand": "4 7 8 8", "role": "dealer", "seen": "9 2 A"}
    assert peg("4", **known).advice[0].card == "4"
    best, *_, pair = peg("4", **known, score="112-115").advice
    assert pair.card == "4" and best.win > pair.win + 0.02


def test_json(cli):
    result = json.loads(cli("peg 4H 6S --hand 4H,5C,JD,KS --pone --format json").stdout)
    assert result["points"] == {"pone": 0, "dealer": 0} and len(result["plays"]) == 2
    assert [list(card) for card in result["advice"]] == [
        ["card", "value", "probability", "own", "theirs"]
    ] * 3
    assert result["advice"][0]["card"] == "5C"
    assert "advice" not in json.loads(cli("peg 4H --hand 4H,5C,JD,KS --pone --format json").stdout)


@pytest.mark.parametrize("opponent", ["stranger", "champion", "expert"])
def test_a_nobs_that_is_shown_is_certain(opponent):
    known = {"hand": "9C QC KC KD", "score": "112*-120", "opponent": opponent}
    play = "JH 9C 2D KC 4S QC 6C"
    assert peg(play, seen="8H 3D 7S", **known).advice[0].win == 0
    assert peg(play, seen="8S 3D 7S", **known).advice[0].win > 0.3


@pytest.mark.parametrize("opponent", ["stranger", "champion", "expert"])
def test_a_flush_is_certain_once_shown_and_impossible_once_broken(opponent):
    def win(play):
        known = {"hand": "9C QC KC KD", "seen": "8S 3D 7S", "score": "112*-118"}
        return peg(play, **known, opponent=opponent).advice[0].win

    broken = win("JH 9C 2H KC 4H QC 6D")
    assert win("JH 9C 2H KC 4H QC 6H") == 0 < win("J 9 2 K 4 Q 6") < broken


def test_my_own_flush_counts_though_other_cards_lack_their_suits():
    known = {"role": "pone", "score": "117-108*"}
    assert peg("", hand="2H 4H 8H QH", seen="K", **known).advice[0].win > 0.99
    assert peg("", hand="2 4 8 Q", seen="K", **known).advice[0].win < 0.9


@pytest.mark.parametrize("opponent", ["stranger", "champion", "expert"])
def test_a_card_that_can_only_lose_is_not_advised(opponent):
    advice = peg("4 8 K 9 Q", hand="A 8 9 T", seen="J", score="113*-114", opponent=opponent).advice
    assert [card.card for card in advice] == ["T", "A"]


@pytest.mark.parametrize("opponent", ["stranger", "champion", "expert"])
@pytest.mark.slow
def test_no_advised_card_is_beaten_or_equalled_against_every_holding(opponent):
    """My hand will put me out if pone does not get there first, and pone has one card left."""
    random, tried = Random(1), 0
    while tried < 25:
        deck = random.sample(range(52), 13)
        scores = random.randint(108, 118), random.randint(111, 118)
        state = until_my_last_choice(deck, scores)
        if state is None or 121 - state.scores[1] > cribstats.score(deck[8:]).total:
            continue
        view = state.view(random)
        advised = peg(
            [card for _, card in view.laid], hand=deck[8:12], seen=[deck[12], *deck[6:8]],
            role="dealer", score=view.scores, opponent=opponent,
        ).advice[0].card  # fmt: skip
        results = {card: [] for card in view.legal}
        for last in set(range(52)) - set(deck[6:]) - set(deck[2:5]):
            spare = [card for card in range(52) if card not in (*deck[2:], last)][:2]
            other = until_my_last_choice([*spare, *deck[2:5], last, *deck[6:]], scores)
            for card in view.legal if other and other.view(random).laid == view.laid else ():
                results[card].append(dealer_is_out_first(deepcopy(other), card))
        mine = np.array(results.pop(NAMES.index(advised)))
        for theirs in map(np.array, results.values()):
            assert not ((theirs >= mine).all() and (theirs > mine).any()), (deck, scores)
        tried += 1


def until_my_last_choice(deck, scores):
    """Each throws their first two cards and lays the rest in order, until I have two to choose
    from and pone has one left. None if the cards do not fall that way."""
    state = GameState(STANDARD, first_dealer=1, scores=scores)
    for move in (Deal(tuple(deck)), Throw(tuple(deck[:2])), Throw(tuple(deck[6:8]))):
        state.apply(move)
    for card in (deck[2], deck[8], deck[3], deck[9], deck[4]):
        while state.phase == "play" and not state.legal:
            state.apply(Go())
        if state.phase != "play" or card not in state.legal:
            return None
        state.apply(Lay(card))
    return state if state.player == 1 and len(set(ranks_of(state.legal))) == 2 else None


def dealer_is_out_first(state, card):
    """A dealer whom pone does not beat to it is as good as out."""
    state.apply(Lay(card))
    while state.phase == "play":
        state.apply(Lay(state.legal[0]) if state.legal else Go())
    return state.scores[0] < STANDARD.target


def test_with_a_score_the_probability_is_the_champions():
    known = {"hand": "9 T J Q", "role": "dealer", "seen": "5 2 A", "score": "119-115"}
    best = peg("9", **known).advice[0]
    assert (best.card, best.probability, best.win) == ("9", pytest.approx(1), 1)
    assert peg("9", **known, opponent="expert").advice[0].probability == 0


def test_an_explanation_shows_why_a_fifteen_is_declined(cli):
    told = " ".join(cli("peg K --hand 3-5-7-9 --explain --opponent expert").stdout.split())
    assert "rather than 5, although 5 scores 2 at once." in told
    result = json.loads(cli("peg K --hand 3-5-7-9 --explain --format json").stdout)
    assert list(result["holds"]) == list(RANKS) and 2 < sum(result["holds"].values()) < 3
    for card in result["advice"]:
        assert card["own"] - card["theirs"] == pytest.approx(card["value"])
        assert sum(reply["chance"] for reply in card["replies"]) == pytest.approx(1)
        for reply in card["replies"]:
            assert reply["chance"] <= result["holds"][reply["card"]] + 1e-9
            assert reply["points"] == peg(f"K {card['card']} {reply['card']}").plays[-1].points


def test_own_and_theirs_agree_with_a_count_of_the_last_cards():
    """Each has one card left after mine, so their reply settles the play."""
    for card in peg("4 8 K 9 Q", hand="A 8 9 T", role="dealer", explain=True).advice:
        last, own, theirs = "T" if card.card == "A" else "A", 0, 0
        for reply in card.replies:
            points = peg(f"4 8 K 9 Q {card.card} {reply.card} {last}").points
            own += reply.chance * (points["dealer"] - 2)
            theirs += reply.chance * points["pone"]
        assert (card.own, card.theirs) == pytest.approx((own, theirs))


def test_a_go_says_what_they_cannot_hold():
    holds = peg("K Q 5 go", hand="K 5 3 9", role="pone", explain=True).holds
    assert [rank for rank in RANKS if not holds[rank]] == list("A23456")
    assert peg("K", hand="K 5 3 9", role="pone", explain=True).holds["A"] > 0.1


def test_the_cards_laid_are_graded_in_a_finished_play_too():
    known = {"hand": "5 6 7 7", "role": "pone", "seen": "8 2 K"}
    finished = peg("5 K 6 9 7 8 7 J", **known, score="100-100")
    assert finished.turn is None and [grade.card for grade in finished.graded] == ["5", "6"]
    before = 100 - finished.points["pone"], 100 - finished.points["dealer"]
    wins = {card.card: card.win for card in peg("", **known, score=before).advice}
    assert finished.graded[0].win_loss == pytest.approx(max(wins.values()) - wins["5"])
    assert finished.graded[0].best == max(wins, key=wins.get) != "5"


def test_by_the_cards_alone_each_unseen_card_is_as_likely(cli):
    row = next(
        r for r in cli("peg K --hand 3-5-7-9 --explain").stdout.splitlines() if "by the cards" in r
    )
    assert dict(zip(RANKS, row.split()[-13:], strict=True)) == {
        rank: "18" if rank in "3579K" else "24" for rank in RANKS
    }


def test_a_score_from_before_the_deal_draws_a_note(cli):
    assert "as it stands now" in cli("peg 7 8 9 --hand 8-4-2-3 --score 0*-0").stderr
