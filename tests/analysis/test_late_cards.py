"""Late in a game, the chances of a card can be believed, and every command has one opinion."""

import re
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats import peg
from cribstats.analysis.card_advice import rank_cards
from cribstats.analysis.own_choice import champion_lays
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.cards import RANKS, rank_of
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import turn_of
from cribstats.models.library import current_library
from cribstats.models.opponents import STRANGER
from cribstats.position import Position
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.stakes import USUAL_STAKES

opponents = pytest.mark.parametrize("opponent", ["stranger", "champion", "expert"])
OUT_ON_NOBS = {"hand": "2H 4S JD 8C", "seen": "KD QC 9C"}
late_deals = given(
    st.sampled_from([STANDARD, STANDARD, FIVE_CARD]),
    st.integers(0, 10**6),
    st.integers(1, 18),
    st.integers(1, 18),
)


def choices_in_a_deal(rules, seed, need, their_need, player):
    """Each choice of a card, with the ranks that the other player really holds."""
    state = GameState(
        rules, first_dealer=0, scores=(rules.target - need, rules.target - their_need)
    )
    referee = Referee(state, [cribstats.make_player(player)] * 2, seed)
    while state.deal < 2 and state.phase != "over":
        if state.phase == "play" and len(set(map(rank_of, state.legal))) > 1:
            view, other = state.view(Random(0)), state.view(Random(0), 1 - state.seat)
            yield turn_of(view), Position(*view.scores), set(map(rank_of, other.hand))
        state.apply(referee.next_move())


def ranked_at(rules, turn, position):
    legal = [(rank, None) for rank in turn.playable]
    return rank_cards(turn, legal, current_library().opponent("stranger", rules), position)


@settings(max_examples=15)
@late_deals
@pytest.mark.slow
def test_the_advice_is_what_the_champion_does(rules, seed, need, their_need):
    for turn, position, _ in choices_in_a_deal(rules, seed, need, their_need, "champion"):
        ranked = ranked_at(rules, turn, position)
        laid = champion_lays(ranked.opponent, turn, position, USUAL_STAKES)
        laid = laid[[turn.playable.index(rank) for rank in ranked.ranks]]
        assert laid == pytest.approx([card.probability for card in ranked.advice], abs=1e-3)
        assert laid[0] >= laid.max() - 1e-3 and laid @ ranked.win_losses < 5e-4


@settings(max_examples=15)
@late_deals
@pytest.mark.slow
def test_one_opponent_stands_behind_every_figure(rules, seed, need, their_need):
    for turn, position, _ in choices_in_a_deal(rules, seed, need, their_need, "book"):
        ranked = ranked_at(rules, turn, position)
        holds = dict(
            zip(
                "A23456789TJQK",
                Beliefs(ranked.opponent, turn, position).holds().believed,
                strict=True,
            )
        )
        for card in ranked.advice:
            assert sum(r.chance * r.points for r in card.replies) <= card.theirs + 1e-9
            assert all(r.chance <= holds.get(r.card, 1) + 1e-9 for r in card.replies)


@settings(max_examples=15)
@late_deals
@pytest.mark.slow
def test_whatever_a_player_holds_keeps_some_chance(rules, seed, need, their_need):
    stranger = current_library().opponent("stranger", rules)
    for turn, position, held in choices_in_a_deal(rules, seed, need, their_need, "random"):
        believed, by_the_cards = np.array(Beliefs(stranger, turn, position).holds())
        assert np.array_equal(believed == 0, by_the_cards == 0) and believed[list(held)].all()
        assert np.array_equal(believed == 1, by_the_cards == 1)
        # A whole deal of slips holds any cards, so no rank is all but ruled out by their play.
        assert (believed >= by_the_cards / 1000).all()


@settings(max_examples=15)
@given(st.sampled_from([STANDARD, FIVE_CARD]), st.integers(0, 10**6), st.integers(1, 4))
@pytest.mark.slow
def test_only_a_slip_passes_up_a_card_that_pegs_out(rules, seed, need):
    for turn, position, _ in choices_in_a_deal(rules, seed, need, need, "random"):
        ranked = ranked_at(rules, turn, position)
        holds = Beliefs(ranked.opponent, turn, position).holds().believed
        for card in ranked.advice:
            fatal = [r for r in card.replies if r.points >= rules.target - position.opponent]
            for reply in fatal:
                assert (
                    sum(r.chance for r in fatal)
                    >= (1 - STRANGER.slips) * holds[RANKS.index(reply.card)]
                )


@settings(max_examples=15)
@late_deals
@pytest.mark.slow
def test_the_replies_add_up_to_the_chance_that_is_told(rules, seed, need, their_need):
    for turn, position, _ in choices_in_a_deal(rules, seed, need, their_need, "book"):
        ranked = ranked_at(rules, turn, position)
        for card, prospects in zip(ranked.advice, ranked.prospects, strict=True):
            wins = [reply.chance * prospects.results[reply.card][0] for reply in card.replies]
            assert not wins or sum(wins) == pytest.approx(card.win, abs=0.001)


def test_with_one_card_to_come_the_chance_is_that_of_what_they_hold():
    """The king pegs 6 and my hand is then out, unless an ace makes 31."""
    known = {"hand": "KH KD 5C", "seen": "8D 2S QC", "score": "52-59*", "variant": "five-card"}
    told = peg("KH KS", **known, explain=True)
    assert told.advice[0].win == pytest.approx(1 - told.holds["A"], abs=0.01)


def test_a_reply_that_can_still_be_survived_is_not_called_hopeless(cli):
    told = cli("peg 9H 9S --hand 9H,9D,6C,6D --seen KD,2S,QC --score 108-119* --compare 9").stdout
    assert re.search(r"^A +\d+% +(<1|[1-9])% ", told, re.MULTILINE)


def test_cards_are_compared_by_the_skunk_once_the_game_is_lost(cli):
    line = "peg KH 5S --hand KH,5D,QC,JC --seen 8D,2S,3C --score 82-119* --compare Q"
    assert re.search(r"they lay +after JC +skunked +after QC +skunked", cli(line).stdout)


def test_one_who_did_not_pair_to_win_is_taken_to_have_had_no_pair():
    known = {"hand": "5 5 J K", "seen": "2 5 5", "score": "120-120*", "explain": True}
    assert 0 < peg("K 9", **known).holds["K"] < 0.01


def test_cards_that_peg_out_tie(cli):
    told = cli("peg 7 --hand 7-8-9-K --score 119*-120 --explain").stdout
    assert told.startswith("Lay 8 or 7. They tie.") and "Not 7" not in told


def test_a_reply_is_a_danger_only_if_it_lowers_my_chance(cli):
    told = cli("peg 4 8 K 9 3 7 --hand 4-K-3-5 --seen 2-Q-Q --score 118-119* --explain").stdout
    assert "danger" not in told and "they are out" in told


def test_the_only_way_to_lose_is_not_called_impossible(cli):
    line = "peg 4S 4H --hand 2H,4S,JD,8C --seen KD,QC,9C --score 120-112* --explain"
    wins = {card.card: card.win for card in peg("4S 4H", **OUT_ON_NOBS, score="120-112*").advice}
    assert wins["2H"] == 1 and 0.99 < wins["JD"] < 1  # a plain search finds the same
    assert re.search(
        r"they peg out 0(\.0)?% of the time rather than 0\.[1-9]%",
        " ".join(cli(line).stdout.split()),
    )


def test_cards_that_win_alike_are_given_no_reason_from_the_score(cli):
    told = cli("peg --hand 2H,4S,JD,8C --seen KD,QC,9C --score 120-110* --explain").stdout
    assert "is 100.0%" in told and "matter more" not in told and "decides" not in told


def test_a_rank_that_the_model_is_sure_of_is_only_likely(cli):
    line = "peg 6H QC QS 4D go TD --hand 3D,4D,JS,QC --dealer --seen 8S,7H,9H --explain"
    row = next(row for row in cli(line).stdout.splitlines() if row.startswith("by their play"))
    assert "100" not in row.split() and 90 < max(int(n) for n in row.split() if n.isdigit()) < 99


@opponents
def test_ranks_that_the_model_keeps_only_as_a_flush_may_be_none(opponent):
    known = {"hand": "4 7 7 8", "seen": "7", "score": "111*-115", "opponent": opponent}
    assert 0.2 < peg("K 7 7 7 6 4 A", **known).advice[0].win < 0.95
    # The 4 is never worse, and wins against an ace.
    assert [card.card for card in peg("K 7 7 7 6", **known).advice] == ["4", "8"]


@opponents
def test_a_card_that_the_model_would_never_lay_can_still_beat_me(opponent):
    """My hand is out, and only pegging that they would hardly think of can stop it."""
    advice = peg(hand="5 5 5 J", seen="K 2 9", score="115-110*", opponent=opponent).advice
    assert [card.card for card in advice] == ["5", "J"] and 0.99 < advice[1].win < 1


def test_it_says_when_an_expert_would_call_for_another_card(cli):
    line = "peg 3C JC 7D --hand AC-AS-4D-JC --seen 2S-9D --score 119*-116"
    told = " ".join(cli(line).stdout.split())
    assert "Lay 4D." in told and "Against an expert, lay AC instead." in told
    assert '"against_an_expert": "AC"' in cli(f"{line} --format json").stdout
    assert cli(f"{line} --opponent expert").stdout.startswith("Lay AC")
    assert peg("7", hand="2 5 8 9", score="119*-113").against_an_expert is None


@pytest.mark.parametrize("opponent", ["stranger", "champion", "expert", "book"])
def test_a_chance_is_the_average_of_those_asked_afresh(opponent):
    known = {"hand": "9 4 A 2", "seen": "7 7 2", "role": "pone", "opponent": opponent}
    lead = next(c for c in peg(**known, score=(117, 119), explain=True).advice if c.card == "4")
    afresh = [
        peg(f"4 {reply.card}", **known, score=(117, 119 + reply.points)).advice[0].win
        if reply.points < 2
        else 0
        for reply in lead.replies
    ]
    within = 0.005 if opponent in ("stranger", "champion") else 1e-5  # the network is rationed
    assert np.dot([r.chance for r in lead.replies], afresh) == pytest.approx(lead.win, abs=within)


def test_a_fumble_of_the_networks_does_not_drag_the_other_cards_down():
    """Only pone's pegging 6 before I peg 1 can beat me."""
    advice = peg("9", hand="A 4 T K", seen="A", score="120*-115", opponent="champion").advice
    assert advice[0].win > 0.99 and advice[-1].win > 0.9


@pytest.mark.slow
def test_a_lead_has_no_step_at_the_edge_of_the_solved_scores():
    """The dealer's need goes from inside them, at 7, to outside, at 10."""
    wins = np.zeros((8, 4))
    for seed, dealer in np.ndindex(wins.shape):
        starter, *keep = Random(seed).sample(range(40), 5)
        wins[seed, dealer] = (
            peg(hand=keep, seen=[starter], role="pone", score=(112, 114 - dealer)).advice[0].win
        )
    before, across, after = np.diff(wins).T
    assert abs(across.mean() - (before + after).mean() / 2) < 0.015
    assert abs(across).mean() < max(abs(before).mean(), abs(after).mean()) + 0.01
