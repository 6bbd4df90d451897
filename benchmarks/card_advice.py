"""How the advice on cards does against each kind of opponent, by exact sums over their cards."""

from dataclasses import replace
from functools import cache, partial
from random import Random

import numpy as np
from endgames import late_scores, on_every_core
from measuring import report

import cribstats
from cribstats.analysis.champion.cards import replies_in
from cribstats.analysis.pegging import Turn
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Search
from cribstats.analysis.search.styles import STYLES, lays_its_favourite, points_at_once
from cribstats.cards import PIPS
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import play_so_far, turn_of
from cribstats.models.library import current_library
from cribstats.models.opponents import STRANGER, Mixture
from cribstats.models.play import DEALER, PONE
from cribstats.position import Position
from cribstats.rules import STANDARD, TWO_SEATS

BUILT_IN = ("expert", "book", "casual", "random")  # with no score, a champion is an expert


def follows_tips(policy, states):
    """Takes any points, avoids 5 and 21, leads below 5, and takes the count past 15."""
    count = replies_in(policy).counts[states, None] + np.array(PIPS)
    bad = (count == 5) | (count == 21)
    return 10 * points_at_once(policy, states) - 4 * bad + 2 * (count < 5) + (count > 15)


def is_wary(policy, states):
    """Takes points unless the reply could be three of a kind, and otherwise lays its lowest."""
    after = policy.machine.following[states, :13]
    feared = points_at_once(policy, after)[:, range(13), range(13)] >= 6
    return 20 * np.where(feared, -1, points_at_once(policy, states)) - np.arange(13)


# No mixture holds these two, and no weight was chosen by them.
OUTSIDERS = {"tips": follows_tips, "wary": is_wary}
STYLES |= {name: partial(lays_its_favourite, liking) for name, liking in OUTSIDERS.items()}


def advised_against(name):
    return current_library().opponent(name, STANDARD, scored=False)


@cache
def as_they_play(name):
    """A built-in player never slips. An outsider has an expert's keeps, and slips at times."""
    if name in OUTSIDERS:
        return replace(advised_against("expert"), mixture=Mixture(name, {name: 1}, slips=0.05))
    return replace(advised_against(name), mixture=Mixture(name, {name: 1}, slips=0))


def first_turns(seed, seat, rivals):
    """My first turn with one seeded hand, after each lead, and each rival's chance of that lead."""
    *cards, starter = Random(seed).sample(range(52), 7)
    best = cribstats.analyse(cards, TWO_SEATS[seat]).best
    keep, throw = (tuple(cribstats.card_numbers(part)) for part in (best.keep, best.discard))
    turn = Turn(seat, keep, (), (), (4, 4), throw, starter, (), on_turn=seat == PONE)
    if seat == PONE:
        yield turn, np.ones(len(rivals))
        return
    chances, ranks = [], np.arange(13)
    for rival in rivals:
        beliefs = Beliefs(rival, turn, None)
        after = beliefs.after_cards(beliefs.node, 4, beliefs.reach, 0 * ranks, ranks)
        chances.append(after.sum(axis=(0, 2)))
    for lead, by_rival in enumerate(np.transpose(chances)):
        if by_rival.any():
            led = {"laid": ((PONE, lead),), "pile": (lead,), "live": (3, 4), "on_turn": True}
            yield replace(turn, **led), by_rival


def net_pegging(job):
    """[adviser, rival]: the mean over both seats, for the hands of one seed.

    The tree is the same for every opponent, so one's plan can be summed with another's reach.
    """
    seed, advisers, names = job
    rivals = list(map(as_they_play, names))
    advisers = [
        replace(advised_against("expert"), mixture=each)
        if isinstance(each, Mixture)
        else advised_against(each)
        for each in advisers
    ]
    nets = np.zeros((len(advisers), len(rivals)))
    for seat in (PONE, DEALER):
        for turn, chances in first_turns(2 * seed + seat, seat, rivals):
            plans = [Search(Beliefs(adviser, turn, None)).for_points for adviser in advisers]
            taken = np.array([plan.followed[0] == plan.values.argmax() for plan in plans])
            for at in np.flatnonzero(chances):
                search = Search(Beliefs(rivals[at], turn, None))
                for stage, reach in zip(search.tree.stages, search.reach, strict=True):
                    by_leaf = (reach * np.subtract(*search.tree.since_root(stage.pegged))).sum(
                        axis=1
                    )
                    nets[:, at] += chances[at] / 2 * (taken[:, stage.leaves.numbers] @ by_leaf)
    return nets


def nets_of(advisers, rivals, seeds):
    return np.array(on_every_core(net_pegging, [(seed, advisers, rivals) for seed in seeds], 2))


def print_gains(names, rivals, nets):
    """The first adviser's net pegging, and what each of the others gains on it."""
    print(" " * 44 + "".join(f"{name:>15}" for name in rivals))
    for at, name in enumerate(names):
        gains = nets[:, at] - nets[:, 0] * bool(at)
        errors = gains.std(axis=0) / len(gains) ** 0.5
        cells = (f"{g:+.3f} ({e:.3f})" for g, e in zip(gains.mean(axis=0), errors, strict=True))
        print(f"{name:<44}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def people():
    """net pegging a deal with the advice against expert, and the gains on that (standard errors)"""
    advisers, rivals = ("expert", "stranger", *BUILT_IN[1:]), (*BUILT_IN, *OUTSIDERS)
    nets = nets_of(advisers, rivals, range(120))
    print_gains(advisers, rivals, nets)
    means = nets.mean(axis=0)
    least = {"expert": -0.06, "book": 0.2, "casual": 0.3, "tips": 0.15, "wary": 0.15}
    for name, target in least.items():
        gain = np.diff(means[:2, rivals.index(name)]).item()
        report(f"the default's gain against {name}", gain, least=target)
    for at, name in enumerate(BUILT_IN):
        gain = means[advisers.index(name), at] - means[1, at]
        report(f"naming {name}, over the default", gain, least=0)


def mixtures():
    """the same for other weights of the stranger, on other hands"""
    tried = [
        Mixture(f"strong {strong}, slips {slips}", weights, slips)
        for strong, slips in ((0.4, 0.05), (0.6, 0.05), (0.8, 0.05), (0.6, 0.02), (0.6, 0.1))
        for weights in [{"casual": (1 - strong) / 2, "book": (1 - strong) / 2, "expert": strong}]
    ]
    advisers = ["expert", *tried]
    nets = nets_of(advisers, BUILT_IN, range(1000, 1050))
    print_gains(["expert", *(each.name for each in tried)], BUILT_IN, nets)
    print(f"The stranger is {dict(STRANGER.weights)}, with slips of {STRANGER.slips}.")


def gap_to_afresh(job):
    """For the advised lead or reply of one late deal: its chance less the average of those that
    `peg` gives after each reply of theirs. None if the game ends first."""
    seed, scores = job
    state = GameState(STANDARD, first_dealer=1, scores=scores)
    referee = Referee(state, [cribstats.make_player("expert")] * 2, seed)
    while not (state.phase == "play" and state.seat == seed % 2):
        if state.phase == "over":
            return None
        state.apply(referee.next_move())
    view = state.view(Random(0))
    # Ranks alone, since the suit of their reply would be news that the average lacks.
    hand, seen = (
        " ".join(cribstats.card_text([card])[0] for card in cards)
        for cards in (turn_of(view).keep, (view.starter, *view.thrown))
    )
    played, now = " ".join(card[0] for card in play_so_far(view)), Position(*view.scores)

    def asked(played, explain=False):
        own, theirs = (
            cribstats.peg(played).points[r] for r in (view.role, *STANDARD.others(view.role))
        )
        score = now.after(own, theirs)
        if max(score) >= STANDARD.target:
            return None, float(score.own >= STANDARD.target)
        known = {"hand": hand, "seen": seen, "role": view.role, "score": score}
        advice = cribstats.peg(played, **known, explain=explain).advice
        return (advice[0], advice[0].win) if advice else (None, None)

    best, told = asked(played, explain=True)
    afresh = [asked(f"{played} {best.card} {reply.card}")[1] for reply in best.replies]
    # After a reply that makes me say go there is no card to ask about.
    if not afresh or None in afresh:
        return None
    return told - np.dot([reply.chance for reply in best.replies], afresh)


def afresh():
    """a late card's chance, against the average of those that peg gives after each reply"""
    jobs = list(enumerate(late_scores(200)))[:260]
    gaps = 100 * np.abs([g for g in on_every_core(gap_to_afresh, jobs) if g is not None][:200])
    report(f"{len(gaps)} leads and replies, on average", gaps.mean(), "%", most=1)
    report("at worst", gaps.max(), "%", most=5)
