"""The size of every approximation, and how the players rank. All of it is seeded."""

import os
import sys
from pathlib import Path
from random import Random

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.append(str(Path(__file__).parents[1]))

import endgames
import last_deals
import measuring
import numpy as np
import tails
from measuring import random_deals, report

import cribstats
from cribstats.analysis.beliefs.their_cards import their_cards
from cribstats.analysis.bulk.deals import every_rank_deal, sort_cards
from cribstats.analysis.bulk.tables import DiscardTables
from cribstats.analysis.discard.values import value_throws
from cribstats.analysis.engine import LONG_RUN
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.ranking import best_of
from cribstats.cards import NAMES, Hand, rank_of
from cribstats.combinatorics import rank_counts, set_numbers, split_sets
from cribstats.cores import usable_cores
from cribstats.models.library import current_library
from cribstats.models.opponents import PEGGING_UNIT
from cribstats.position import Position
from cribstats.rules import FOUR_PLAYER, STANDARD, THREE_PLAYER, VARIANTS
from cribstats.scoring.tables import crib_points, show_scores
from cribstats.solver.board import best_splits
from cribstats.solver.cfr import Stop, solve
from cribstats.solver.keep_values import keep_values
from cribstats.solver.pegging import DISCOUNTING, PeggingSolver
from cribstats.solver.rebuild import SEED, Effort
from cribstats.solver.whole_deal import keep_ranges
from tests.rivals import deal_around

DEALS = 500_000


def report_errors(name, errors):
    report(f"{name}: root mean square", np.sqrt(np.mean(np.square(errors))))
    report(f"{name}: largest", np.abs(errors).max())


def crib_errors(values, others, starters):
    for throw, crib in zip(values.throws, values.figures["crib"], strict=True):
        cribs = sort_cards(np.column_stack([np.tile(throw, (len(others), 1)), others]))
        yield crib - show_scores(cribs, starters, crib=True).mean()


def cribs():
    """modelled crib less the mean of 500,000 real deals (sampling error about 0.004)"""
    for rules in VARIANTS.values():
        opponent, errors = current_library().opponent("expert", rules), []
        for seed, cards in enumerate(np.sort(random_deals(12)[:, : rules.dealt]).tolist()):
            role = rules.roles[seed % len(rules.roles)]
            others, _, starters = deal_around(cards, opponent, role, DEALS, seed)
            errors += crib_errors(
                value_throws(Hand(tuple(cards)), role, opponent), others, starters
            )
        report_errors(rules.name, errors)


def suits():
    """the same against an expert who heeds suits, where the model averages over them"""
    opponent, crib, pegging = current_library().opponent("expert", STANDARD), [], []
    tables = {role: DiscardTables(opponent, role) for role in STANDARD.roles}
    for seed, cards in enumerate(np.sort(random_deals(12)).tolist()):
        role, other = ("dealer", "pone") if seed % 2 else ("pone", "dealer")
        rest = np.tile(np.setdiff1d(range(52), cards).astype(np.uint8), (DEALS, 1))
        packs = np.random.default_rng(seed).permuted(rest, axis=1)
        keeps, throws = best_splits(tables[other], packs[:, :6], STANDARD)
        values = value_throws(Hand(tuple(cards)), role, opponent)
        crib += crib_errors(values, throws, packs[:, -1])
        pairs = (opponent.pegging.T if role == "dealer" else -opponent.pegging) * PEGGING_UNIT
        real = pairs[values.keep_sets][:, set_numbers(rank_of(keeps))].mean(axis=1)
        pegging += list(values.figures["pegging"] - real)
    report_errors("crib", crib)
    report_errors("pegging", pegging)


def whole_pack():
    """what the dealer's crib gains on book's throws if the starter's rank is any of 13 alike"""
    book, counts, gains = current_library().opponent("book", STANDARD), rank_counts(2), []
    for mine, points in zip(counts, crib_points(2), strict=True):  # [starter's rank, their throw]
        theirs = their_cards(book, "pone", 4 - mine).throws()
        left = np.maximum(4 - mine - counts, 0).T
        gains.append((points * (1 / 13 - left / 48)).sum(axis=0) @ theirs)
    report("points, on average over the 91 throws", np.mean(gains))


def solve_for(title, ranges):
    solver = PeggingSolver(current_library().play_policy(STANDARD).machine, ranges)
    solve(solver, DISCOUNTING, Stop(50), regretted=1)
    pone, dealer = solver.best_responses(solver.average)
    print(f"With {title} the dealer nets from {-pone:.4f} to {dealer:.4f}", flush=True)


def book_keeps():
    """the play solved afresh for book's keeps, between the two best responses"""
    book = current_library().opponent("book", STANDARD)
    deals, counts = every_rank_deal(STANDARD)
    ranges = []
    for role in STANDARD.seats:
        best = best_of(DiscardTables(book, role).standings(deals, "net"))
        ranges.append(
            np.bincount(split_sets(6, 2)[1][deals.ranks, best], counts / counts.sum(), 1820)
        )
    solve_for("keeps chosen by ranks alone", ranges)
    solve_for("keeps that seek flushes too", keep_ranges(book))


def pegging():
    """what pegging, and heeding the seen cards in it, are worth"""
    deals, gains = random_deals(100_000), []
    for role in STANDARD.roles:
        best, plain = (cribstats.analyse_many(deals, role, by=by) for by in ("total", "net"))
        gains += list(best["total"] - plain["total"])
    report("deals where pegging changes the throw", 100 * np.mean(np.array(gains) > 1e-9), "%")
    report("points a deal gained by it", np.mean(gains))

    gains = []
    for cards in random_deals(400).tolist():
        best, cut = cribstats.analyse(cards, "pone").best, (set(range(52)) - set(cards))
        starter = np.random.default_rng(cards).choice(sorted(cut))
        seen = f"{NAMES[starter]} {best.discard}"
        gains.append(
            cribstats.peg(hand=best.keep, role="pone", seen=seen).advice[0].value - best.pegging
        )
    report("pone's gain from heeding starter and throw", np.mean(gains))
    report("  its standard error", np.std(gains) / len(gains) ** 0.5)


def keeps():
    """sampled keep values: the shipped ones less a new sample, over the square root of two"""
    for rules in (THREE_PLAYER, FOUR_PLAYER):
        opponent = current_library().opponent("expert", rules)
        again = keep_values(opponent, Effort().tables, SEED + 1)
        report_errors(rules.name, (opponent.pegging * PEGGING_UNIT - again) / 2**0.5)


def ladder():
    """duplicate matches of the standard game"""
    for better, worse, games in (
        ("expert", "book", 20_000),
        ("book", "casual", 20_000),
        ("casual", "random", 4000),
        ("expert", "expert", 60_000),
    ):
        result = cribstats.simulate([better, worse], games=games, seed=1, workers=usable_cores())
        _, rate, (low, high), *_ = result.players[0]
        print(f"{better} against {worse}, {games:,} games: {rate:.1%} ({low:.1%} to {high:.1%})")
    low, high = result.first_dealer_win_rate_interval
    print(f"The first dealer wins {result.first_dealer_win_rate:.1%} ({low:.1%} to {high:.1%})")
    print(*(f"{name} {points:.2f}" for name, points in result.per_deal.items()), sep=", ")


def champion():
    """the same for the champion, and against a best reply to an expert"""
    for other, games, least in (("endgames:Exploiter", 24_000, 52), ("expert", 20_000, 54)):
        result = cribstats.simulate(
            ["champion", other], games=games, seed=1, workers=usable_cores()
        )
        _, rate, (low, high), *_ = result.players[0]
        report(f"{other}, {games:,}: {low:.1%} to {high:.1%}", 100 * rate, "%", least=least)


def forecasts(job):
    """For each deal of a game: one player's chance before it and after throwing, the higher score,
    whether that player won, and the game.

    The player is drawn for each deal, or one's luck would move every error the same way.
    """
    name, seed, with_cards = job
    opponent = current_library().opponent(name, STANDARD)
    game, rows = cribstats.play_game([name, name], seed=seed), []
    for deal in (event for event in game.events if event.kind == "deal"):
        player = (deal.player + Random(f"{seed}/{deal.deal}").randrange(2)) % 2
        role, cards = (
            ("dealer", deal.cards[6:12]) if player == deal.player else ("pone", deal.cards[:6])
        )
        position = Position(deal.scores[player], deal.scores[1 - player])
        after = np.nan
        if with_cards:
            made = ("throw", deal.deal, player)
            throw = next(e.cards for e in game.events if (e.kind, e.deal, e.player) == made)
            values = value_throws(Hand(tuple(sorted(cards))), role, opponent)
            after = (
                Forecaster(opponent, LONG_RUN)
                .after_throw(values, position, [values.throws.index(throw)])
                .win[0]
            )
        before = Forecaster(opponent).before_deal(position, role).win
        rows.append((before, after, max(position), game.winner == player, seed))
    return rows


def calibrate(title, chances, won, games):
    print(f"{title}: outcome less forecast, in percentage points, with its standard error")
    gaps = []
    for tenth in range(10):
        inside = np.minimum(chances * 10, 9).astype(int) == tenth
        errors = (won - chances)[inside]
        by_game = np.bincount(games[inside].astype(int), errors - errors.mean())
        gap, error = 100 * errors.mean(), 100 * np.sqrt(by_game @ by_game) / len(errors)
        gaps.append(f"{gap:+.1f} ({error:.1f})" + " MISSED" * int(abs(gap) > max(1.5, 2 * error)))
    print(" ", *gaps[:5], "\n ", *gaps[5:], flush=True)


def calibrate_games(name, games, with_cards):
    jobs = ((name, seed, with_cards) for seed in range(games))
    rows = np.concatenate(endgames.on_every_core(forecasts, jobs))
    for column, when in enumerate(["before the deal", "after the throw"][: 1 + with_cards]):
        for part, chosen in (("all", rows), ("from 105 on", rows[rows[:, 2] >= 105])):
            title = f"{games:,} {name} games, {when}, {part}"
            calibrate(title, chosen[:, column], chosen[:, 3], chosen[:, 4])


def calibration():
    """forecast against outcome in champions' games, for each tenth of the range"""
    calibrate_games("champion", 24_000, with_cards=True)


def expert_calibration():
    """the same in experts' games, for `--opponent expert`"""
    calibrate_games("expert", 100_000, with_cards=False)
    calibrate_games("expert", 10_000, with_cards=True)


if __name__ == "__main__":
    for_points = [cribs, suits, whole_pack, book_keeps, pegging, keeps, ladder, expert_calibration]
    solved = [endgames.exact, last_deals.last_deals, last_deals.leads]
    late = [*solved, endgames.seats, endgames.best_reply, tails.tails, tails.own_games]
    measuring.main([*for_points, *late, champion, calibration])
