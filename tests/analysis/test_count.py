"""The count, its stored races and its boards, against plainer ways to the same figures."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cribstats
from cribstats.analysis.discard import mean_pegging, value_throws
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging import Lines
from cribstats.analysis.their_cards import their_keeps_from
from cribstats.analysis.winning.board import match_up_boards
from cribstats.analysis.winning.count import Scores, count_deal, dealer_wins, endings
from cribstats.cards import RANKS, Hand, cards_of_rank
from cribstats.models.library import MATCHED, current_library
from cribstats.models.races import PEGGED, Race
from cribstats.position import Position
from cribstats.rules import FIVE_CARD, STANDARD, TWO_SEATS
from cribstats.scoring.combinatorics import rank_counts, set_number
from cribstats.solver.keeps import advised_lines, solved_lines
from cribstats.solver.lines import dealer_out_by, ends_of
from cribstats.solver.rebuild import Effort
from tests.played_out import some_hands
from tests.sum_over_lines import summed_win

games = pytest.mark.parametrize("rules", [STANDARD, FIVE_CARD], ids=lambda rules: rules.name)
seeds, roles = st.integers(0, 10**6), st.sampled_from(TWO_SEATS)


def values_of(rules, seed, role, opponent="expert"):
    (cards,) = some_hands(rules, 1, seed).tolist()
    return value_throws(Hand(tuple(cards)), role, current_library().opponent(opponent, rules))


@given(st.lists(st.lists(st.integers(-4, 4), min_size=1, max_size=4), min_size=1, max_size=4))
def test_a_race_says_who_is_out_first_as_its_paths_do(paths):
    """A path is the points of each move, with the dealer's positive. All are equally likely."""
    size, chance, scored = 18, 1 / len(paths), np.concatenate(paths)
    totals = [np.cumsum([np.maximum(np.negative(p), 0), np.maximum(p, 0)], axis=1) for p in paths]
    moves = Lines(0 * scored, np.full(len(scored), chance), *np.hstack(totals))
    ends = ends_of(moves.pick(np.cumsum([len(path) for path in paths]) - 1), size)
    race = Race.of(ends, dealer_out_by(moves, scored, size))
    for needs in product((1, 2, 5, 30), repeat=2):
        firsts = np.zeros(2)
        for points in totals:
            outs = (needs <= points.T).ravel()
            firsts[outs.argmax() % 2] += chance * outs.any()
        assert race.outs(*np.array(needs)) == pytest.approx(firsts)


@games
@settings(max_examples=8)
@given(seeds, roles, st.integers(1, 60), st.integers(1, 60))
def test_the_count_is_the_plain_sum_of_its_parts(rules, seed, role, pone_need, dealer_need):
    values, target = values_of(rules, seed, role), rules.target
    count, later = (
        count_deal(values, [3]),
        values.opponent.board.onward[..., 0].clip(1e-6, 1 - 1e-6),
    )
    pone, dealer, expected = target - pone_need, target - dealer_need, 0
    after_show = np.pad(np.pad(later, ((0, 0), (0, 99)), constant_values=1), ((0, 99), (0, 0)))
    for cut in np.flatnonzero(count.chances[0]):
        need = dealer_need - 2 * (RANKS[cut // 2] == "J")
        wins = count.pegging.outs(np.array(pone_need), np.array(need))[1, 0]
        hands, shows = count.pone_hands[count.pone_rows[0, cut]], count.dealer_shows[0, cut]
        for pegged in np.ndindex(min(pone_need, PEGGED), np.clip(need, 0, PEGGED)):
            ahead = after_show[pone + pegged[0] :, dealer + pegged[1] :][: len(hands), : len(shows)]
            wins += count.pegging.ends[0, *pegged] * hands @ ahead @ shows
        expected += count.chances[0, cut] * wins
    scores = Scores(np.array([pone]), np.array([dealer]))
    assert dealer_wins(count, scores, later, (target, target)) == pytest.approx(expected, abs=2e-6)
    by_way = endings(count, scores, later)[:, :, 0, 0, 0] @ count.chances[0]
    assert by_way.sum(axis=1) == pytest.approx([1 - expected, expected])


@games
@settings(max_examples=10)
@given(seeds, roles, st.integers(0, 60), st.integers(0, 60))
def test_the_count_is_near_the_sum_over_lines(rules, seed, role, own, theirs):
    values = values_of(rules, seed, role)
    best, late = int(values.figures["total"].argmax()), rules.target - 1
    for score, error in (
        ((own // 2, theirs // 2), 0.005),
        ((late - own // 4, late - theirs // 4), 0.03),
    ):
        (win,) = Forecaster(values.opponent).after_throw(values, Position(*score), [best]).win
        assert win == pytest.approx(summed_win(values, best, score), abs=error)


@pytest.mark.parametrize("opponent", ["expert", "champion", "casual"])
@pytest.mark.parametrize(("role", "score"), [("pone", (112, 115)), ("dealer", (80, 108))])
def test_the_chances_on_each_cut_average_to_the_throws(opponent, role, score):
    values = values_of(STANDARD, 5, role, opponent)
    forecaster, position = Forecaster(values.opponent), Position(*score)
    by_rank = [
        forecaster.after_throw(values, position, [4], cards_of_rank(rank)).contests()[:, 0]
        for rank in range(13)
    ]
    whole = forecaster.after_throw(values, position).contests()[:, 4]
    assert values.starter_ranks @ by_rank == pytest.approx(whole, abs=2e-4)


@pytest.mark.parametrize(("opponent", "role"), [("champion", "dealer"), ("book", "pone")])
def test_the_whole_map_has_the_chances_of_each_score(opponent, role):
    values = values_of(FIVE_CARD, 2, role, opponent)
    forecaster = Forecaster(values.opponent)
    everywhere = forecaster.after_throw_everywhere(values).contests()
    for score in product((0, 24, 30, 31, 47, 59, 60), repeat=2):
        here = forecaster.after_throw(values, Position(*score)).contests()
        assert everywhere[:, *score] == pytest.approx(here, abs=1e-9)


def test_pegging_that_is_too_rare_for_the_tables_is_not_called_impossible():
    """This hand is out on any starter. The dealer could peg 20, but never 40."""
    near, far = (
        cribstats.analyse("5-5-5-J-A-2", "pone", score=(110, 121 - need), opponent="expert").best
        for need in (20, 40)
    )
    assert 0.999 < near.win < 1 == far.win


@games
@pytest.mark.parametrize("name", ["expert", *MATCHED])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_shipped_race_is_the_one_that_its_lines_make(rules, name, seat):
    opponent = current_library().opponent(name, rules)
    keep = set_number(map(RANKS.index, "259K"[: rules.kept]))
    ends, scores, scored = (solved_lines if name == "expert" else advised_lines)(
        opponent, seat, keep
    )
    race = opponent.races.races(seat, keep)
    assert ends.chance.sum() == pytest.approx(1)
    assert race.ends == pytest.approx(ends_of(ends, PEGGED), abs=0.004)
    _, dealer_out = race.outs(*np.indices((PEGGED, PEGGED)))
    assert dealer_out[1:, 1:] == pytest.approx(
        dealer_out_by(scores, scored, PEGGED)[1:, 1:], abs=0.006
    )


@games
@pytest.mark.parametrize("seat", [0, 1])
def test_how_a_keep_pegs_agrees_with_its_solved_mean(rules, seat):
    expert = current_library().opponent("expert", rules)
    keep = set_number(map(RANKS.index, "47QK"[: rules.kept]))
    unseen = 4 - rank_counts(rules.kept)[keep].astype(int)
    their_keeps = their_keeps_from(expert, TWO_SEATS[1 - seat], unseen)
    (net,) = mean_pegging(expert, TWO_SEATS[seat], [keep], their_keeps)
    assert expert.races.pegging[seat, keep] == pytest.approx(net, abs=0.002)


@given(seeds, roles, st.sampled_from(["expert", "book"]))
def test_the_count_pegs_what_the_table_of_throws_says(seed, role, opponent):
    values = values_of(STANDARD, seed, role, opponent)
    pone, dealer = np.indices((PEGGED, PEGGED))
    nets = (count_deal(values).pegging.ends * (dealer - pone)).sum(axis=(1, 2))
    assert nets * (1 if role == "dealer" else -1) == pytest.approx(
        values.figures["pegging"], abs=0.03
    )


@pytest.mark.parametrize("name", MATCHED)
def test_discard_pegs_what_peg_does_against_a_named_opponent(name):
    best = cribstats.analyse("2-3-7-8-J-Q", "pone", opponent=name).best
    lead = cribstats.peg(hand=best.keep, role="pone", opponent=name).advice[0]
    assert best.pegging == pytest.approx(lead.value, abs=0.001)


def test_in_a_game_that_is_all_but_lost_points_decide():
    assert cribstats.analyse("2-5-5-7-J-K", score="0*-120").best.discard == "2 7"


def test_random_is_nearly_always_beaten():
    assert 0.98 < cribstats.analyse("2-3-7-8-J-Q", score="0-0*", opponent="random").best.win < 1


def test_a_weaker_opponent_is_beaten_more_often():
    names = "expert", "book", "casual", "random"
    for score in ("0*-0", "60-60*", "100*-100"):
        wins = [cribstats.odds(score, opponent=name).win for name in names]
        assert (np.diff(wins) > 0.005).all()


@pytest.mark.parametrize("name", MATCHED)
@pytest.mark.slow
def test_odds_is_the_mean_over_hands_of_the_best_throw(name):
    hands = some_hands(STANDARD, 1000).tolist()
    wins = [cribstats.analyse(cards, score="40-45*", opponent=name).best.win for cards in hands]
    error = 3 * np.std(wins) / len(wins) ** 0.5
    assert cribstats.odds("40-45*", opponent=name).win == pytest.approx(np.mean(wins), abs=error)


@pytest.mark.slow
def test_a_board_from_the_count_is_near_the_one_from_whole_deals():
    expert = current_library().opponent("expert", FIVE_CARD)
    for board in match_up_boards(expert, 1500).values():
        assert board.chances == pytest.approx(expert.board.chances, abs=0.025)


@pytest.mark.slow
def test_a_shipped_match_up_is_the_one_that_is_made():
    casual = current_library().opponent("casual", FIVE_CARD)
    for role, board in match_up_boards(casual, Effort().match_up_hands).items():
        assert board.chances == pytest.approx(casual.board_as(role).chances, abs=1e-5)
