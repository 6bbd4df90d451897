"""Tries the solved last deals on real cards, which have the suits and starters that they lack."""

from dataclasses import replace

import numpy as np
from endgames import on_every_core, opponent
from measuring import report

import cribstats
from cribstats.analysis.champion.cards import ChampionPlay
from cribstats.analysis.champion.deals import leads_at
from cribstats.analysis.champion.last_deals import last_deal
from cribstats.analysis.champion.throws import throw_chances
from cribstats.analysis.pegging.lines import hands_on_turn, moved
from cribstats.cards import RANKS, rank_of
from cribstats.combinatorics import set_number
from cribstats.models.last_deals import LastDeals, Needs, kinds_of
from cribstats.models.library import current_library
from cribstats.models.network import draw_from
from cribstats.models.play_machine import DEALER, PONE
from cribstats.rules import FIVE_CARD, STANDARD
from cribstats.scoring.tables import hand_points
from cribstats.solver.champion.self_play import SelfPlay

DEALS, ROUNDS = 10_000, 10


def forecasts(champion, game, deals, seat):
    """[deal, throw]: its chance of winning, and how often it is made."""
    hands, scores = game.hands(deals.cards[seat], seat), deals.own_first(seat)
    wins = game.forecaster(champion).first_look(hands, *scores).wins
    return wins, throw_chances(champion, game.rules, hands, *scores, wins)


def dealer_wins(champions, places, game, deals):
    """[deal]: each seat's champion makes its first card, and the network lays the rest."""
    thrown = game.throw(champions[PONE], deals, np.array(places))
    front = leads_at(game.policy, thrown.known)
    for seat in (PONE, DEALER):
        chances = ChampionPlay(champions[seat], game.policy, thrown.known).chances(front)
        option = draw_from(chances, deals.draws[:, seat, game.rules.kept])
        front = moved(game.policy, front, hands_on_turn(game.policy, front), option).front
    return game.finish(champions[PONE], deals, thrown, front).dealer_wins


def tried(solved, game, needs, random):
    """[seat, figure, deal]: what the solution gains on the networks in that seat, the outcome
    less its forecast, and by its own reckoning what the networks' throw loses and is out by."""
    both = solved, replace(solved, last_deals=LastDeals.none())
    deals, rows, found = game.deal(game.rules.target - needs, random), np.arange(DEALS), []
    seen = [[forecasts(each, game, deals, seat) for each in both] for seat in (PONE, DEALER)]
    places = [
        [draw_from(made, deals.draws[:, seat, 0]) for _, made in seen[seat]] for seat in (0, 1)
    ]
    results = {
        (pone, dealer): dealer_wins(
            (both[pone], both[dealer]), (places[PONE][pone], places[DEALER][dealer]), game, deals
        )
        for pone, dealer in np.ndindex(2, 2)
    }
    gains = results[1, 1] - results[0, 1], results[1, 0] - results[1, 1]
    for seat, won in ((PONE, 1 - results[0, 0]), (DEALER, results[0, 0])):
        (exact, _), (learnt, _) = seen[seat]
        advised = exact[rows, learnt.argmax(axis=1)]
        surprise = won - exact[rows, places[seat][0]]
        errors = exact.max(axis=1) - advised, abs(learnt.max(axis=1) - advised)
        found.append([gains[seat], surprise, *errors])
    return np.array(found)


def last_deals():
    """at every solved score, on real cards: against the networks alone, and against forecasts"""
    for rules in (STANDARD, FIVE_CARD):
        try_solutions(rules)


def try_solutions(rules):
    library = current_library()
    solved, game = library.champion(rules), SelfPlay(library.opponent("expert", rules))
    random, (most_dealer, most_pone) = np.random.default_rng(0), solved.last_deals.sizes.shape
    for least in range(1, most_dealer, 2):
        limits = (1, most_pone + 1), (least, least + 2)
        rounds = [
            tried(
                solved, game, np.array([random.integers(*each, DEALS) for each in limits]), random
            )
            for _ in range(ROUNDS)
        ]
        found = 100 * np.concatenate(rounds, axis=2)
        means, errors = found.mean(axis=2), found.std(axis=2) / (DEALS * ROUNDS) ** 0.5
        print(f"In the {rules.name} game, the dealer needs {least} or {least + 1}:")
        names = "gain on the networks", "outcome less forecast", "networks lose", "and are out by"
        for at, name in enumerate(names):
            for seat, role in enumerate(("pone", "dealer")):
                report(f"  {name}, {role} ({errors[seat, at]:.2f})", means[seat, at], "%")


def lead_gain(job):
    """What `peg` makes of pone's lead, less what the solution does. Jacks are left out of it."""
    cards, needs = job
    ranks, score = (
        [RANKS[rank_of(card)] for card in cards],
        tuple(STANDARD.target - np.array(needs)),
    )
    best = cribstats.analyse(ranks[:6], "pone", score=score).best
    if "J" in best.keep + ranks[6]:
        return np.nan
    keep = set_number(map(RANKS.index, best.keep.split()))
    short = needs.pone - int(hand_points(STANDARD.kept)[keep, rank_of(cards[6])])
    solved = kinds_of(short) @ last_deal(opponent("champion").champion, needs).pone_wins[PONE]
    seen = f"{ranks[6]} {best.discard}"
    return (
        cribstats.peg(hand=best.keep, role="pone", seen=seen, score=score).advice[0].win
        - solved[keep]
    )


def leads():
    """how far the win of peg is above the solution, when each needs from 2 to 6"""
    random = np.random.default_rng(0)
    jobs = [
        (random.permutation(52)[:7], Needs(*random.integers(2, 7, 2).tolist())) for _ in range(200)
    ]
    gains = 100 * np.array(on_every_core(lead_gain, jobs))
    report("on average", np.nanmean(gains), "%", most=1.5)
    report("in one hand of twenty, over", np.nanpercentile(gains, 95), "%")
