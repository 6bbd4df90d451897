"""Why one discard is better than another, in a player's words."""

from cribstats.analysis.discard.point_sources import hand_sources
from cribstats.analysis.discard.values import Appraisal
from cribstats.analysis.ranking import TIE
from cribstats.cards import FIVE

_HAND_FAULTS = {
    "fifteens": "breaking up fifteens",
    "pairs": "breaking pairs",
    "runs": "breaking runs",
    "flush": "breaking a flush",
    "nobs": "giving up nobs",
}


def reason(appraisal: Appraisal, better: int, worse: int) -> str:
    """What the better throw does, as a phrase that follows "it"."""
    gains = _gains(appraisal, better, worse)
    theirs = appraisal.role == "pone"
    phrases = {}
    for part, gain in sorted(gains.items(), key=lambda item: -abs(item[1])):
        size, more = f"{abs(gain):.2f}", "more" if gain > 0 else "less"
        if part == "hand":
            phrase = f"keeps {size} {more} in hand"
            if gain > 0:
                phrase += f" (mainly {_main_source(appraisal, better, worse)})"
        elif part == "pegging":
            phrase = f"pegs {size} {'better' if gain > 0 else 'worse'}"
        elif theirs:
            phrase = f"loses {size} {'less' if gain > 0 else 'more'} to their crib"
        else:
            phrase = f"puts {size} {more} in your crib"
        if abs(gain) >= 0.005:
            phrases[phrase] = gain > 0
    good, bad = (
        " and ".join(p for p, helps in phrases.items() if helps == side) for side in (True, False)
    )
    good = good.replace(" and ", ", ", good.count(" and ") == 2)
    return (good or "is ahead by a hair") + (f", though it {bad}" if bad else "")


def kind_of_error(appraisal: Appraisal, best: int, chosen: int) -> str:
    """The one habit that best explains a loss of points."""
    gains = _gains(appraisal, best, chosen)
    best_fives, fives = (sum(c >> 2 == FIVE for c in appraisal.throws[at]) for at in (best, chosen))
    if appraisal.role == "pone" and fives > best_fives:
        return "giving away fives"
    if gains["hand"] + gains["crib"] <= TIE:
        return "overlooking pegging"
    if gains["hand"] >= gains["crib"]:
        return _HAND_FAULTS[_main_source(appraisal, best, chosen)]
    return "feeding their crib" if appraisal.role == "pone" else "starving your crib"


def _gains(appraisal: Appraisal, better: int, worse: int) -> dict[str, float]:
    values, share = appraisal.values, appraisal.opponent.rules.crib_share(appraisal.role)
    return {
        part: weight * float(values[part][better] - values[part][worse])
        for part, weight in (("hand", 1), ("crib", share), ("pegging", 1))
    }


def _main_source(appraisal: Appraisal, better: int, worse: int) -> str:
    more, less = hand_sources(appraisal, better), hand_sources(appraisal, worse)
    return max(more, key=lambda source: round(more[source] - less[source], 9))
