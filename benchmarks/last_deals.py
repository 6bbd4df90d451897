"""Sets the solved last deals beside what `peg` says."""

import numpy as np
from endgames import on_every_core, opponent
from measuring import report

import cribstats
from cribstats.analysis.champion.tables import last_deal
from cribstats.cards import RANKS, rank_of
from cribstats.models.champion import Needs, kinds_of
from cribstats.models.play import PONE
from cribstats.rules import STANDARD
from cribstats.scoring.combinatorics import set_number
from cribstats.scoring.tables import hand_points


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
