"""The size of every approximation, and how the players rank. All of it is seeded."""

import os
import sys
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.append(str(Path(__file__).parents[1]))

import card_advice
import count
import endgames
import last_deals
import matches
import measuring
import numpy as np
import tails
from measuring import random_deals, report

import cribstats
from cribstats.analysis.bulk import DiscardTables
from cribstats.analysis.deals import every_rank_deal, sort_cards
from cribstats.analysis.discard import value_throws
from cribstats.analysis.ranking import best_of
from cribstats.analysis.their_cards import their_cards
from cribstats.cards import NAMES, Hand, rank_of
from cribstats.models.library import current_library
from cribstats.models.opponents import PEGGING_UNIT
from cribstats.rules import FOUR_PLAYER, STANDARD, THREE_PLAYER, VARIANTS
from cribstats.scoring.combinatorics import rank_counts, set_numbers, split_sets
from cribstats.scoring.tables import crib_points, show_scores
from cribstats.solver.board import best_splits
from cribstats.solver.cfr import Stop, solve
from cribstats.solver.keeps import keep_values
from cribstats.solver.pegging import DISCOUNTING, PeggingSolver
from cribstats.solver.rebuild import SEED, Effort
from cribstats.solver.whole_deal import keep_ranges
from cribstats.system.cores import usable_cores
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
        lead = cribstats.peg(hand=best.keep, role="pone", seen=seen, opponent="expert").advice[0]
        gains.append(lead.value - best.pegging)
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
    for other, games, least in (
        ("expert", 4000, 52.5),
        ("book", 3000, None),
        ("casual", 3000, None),
        ("endgames:Exploiter", 4000, 52),
    ):
        result = cribstats.simulate(
            ["champion", other], games=games, seed=1, workers=usable_cores()
        )
        _, rate, (low, high), *_ = result.players[0]
        report(f"{other}, {games:,}: {low:.1%} to {high:.1%}", 100 * rate, "%", least=least)


if __name__ == "__main__":
    for_points = [cribs, suits, whole_pack, book_keeps, pegging, keeps, ladder]
    solved = [endgames.exact, last_deals.leads]
    late = [
        *solved,
        endgames.seats,
        endgames.best_reply,
        tails.late_throws,
        tails.tails,
        tails.skunk_tails,
        tails.own_games,
    ]
    games = [matches.stakes, matches.calibration, matches.expert_calibration]
    on_cards = [card_advice.people, card_advice.mixtures, card_advice.afresh]
    measuring.main([*for_points, *on_cards, count.count, count.match_ups, *late, champion, *games])
