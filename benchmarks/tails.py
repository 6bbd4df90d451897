"""The champion's worst forecasts: the late hands and leads that look oddest, rolled out."""

import runpy
import tempfile
from math import comb
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from endgames import on_every_core
from matches import CHANCES, ends_of
from measuring import report

import cribstats
from cribstats.analysis.discard import value_throws
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.winning.count import Scores
from cribstats.cards import Hand, hand_text, rank_of, suit_of
from cribstats.game.events import Deal, Lay, Throw
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.models.library import current_library
from cribstats.position import Position, parse_position
from cribstats.rules import FIVE_CARD, STANDARD, TWO_SEATS, Rules
from tests.played_out import played_out, rivals_of, some_hands

# Each kind of hand is drawn from a pack in which these cards are eight times as likely as others.
RICH_IN = {
    "anything": lambda card: True,
    "ten-cards": lambda card: rank_of(card) >= 8,
    "fives": lambda card: rank_of(card) == 4,
    "low cards": lambda card: rank_of(card) < 4,
    "one suit": lambda card: suit_of(card) == 0,
}
SIZES = {STANDARD: (5000, 300, 50), FIVE_CARD: (2000, 150, 25)}  # hands, leads, cases rolled out
NEEDS = {STANDARD: (20, 13, 9, 6, 4, 2), FIVE_CARD: (13, 9, 6, 4, 3, 2)}  # for `late_throws`
DEALS = 4000
GAMES = 400  # in a rollout
SURE, FAR = 0.997, 0.04  # no throw should be so sure, and so far from the count


class Case(NamedTuple):
    """A throw, or with a starter and a lead, a card."""

    rules: Rules
    cards: tuple[int, ...]
    role: str
    position: Position
    throw: tuple[int, ...] = ()
    starter: int | None = None
    lead: int | None = None
    win: float = 0
    plain: float = 0  # the same forecast against an expert
    chance: str = "win"  # or skunk, or skunked: which of them `win` and `plain` are
    off_its_neighbours: float = 0  # how far it is outside the forecasts a hole to either side

    def __str__(self):
        led = "" if self.lead is None else f" {hand_text([self.starter])}: {hand_text([self.lead])}"
        score = self.position.text(self.role)
        return f"{score} {hand_text(self.cards)} ({hand_text(self.throw)}){led}"


def late_hand(rules, seed):
    random, rich = np.random.default_rng(seed), list(RICH_IN.values())[seed % len(RICH_IN)]
    weights = np.array([8 if rich(card) else 1 for card in range(52)])
    cards = np.sort(random.choice(52, rules.dealt, replace=False, p=weights / weights.sum()))
    needs = random.integers(1, random.choice([12, 20, 30]) * rules.kept // 4 + 1, 2)
    position = Position(*(rules.target - needs).tolist())
    return Case(rules, tuple(cards.tolist()), TWO_SEATS[seed % 2], position)


def near_the_skunk_line(case):
    """The same hand, with one player as far from the skunk line as it was from the last hole."""
    if sum(case.cards) % 2:
        return case._replace(position=case.position.before(30, 0), chance="skunked")
    return case._replace(position=case.position.before(0, 30), chance="skunk")


def judged_throws(case):
    """The case for each throw of its hand."""
    champion, expert = (current_library().opponent(n, case.rules) for n in ("champion", "expert"))
    values = value_throws(Hand(case.cards), case.role, champion)

    def wins(opponent, gained=0):
        own = min(case.position.own + gained, case.rules.target - 1)
        asked = values._replace(opponent=opponent), case.position._replace(own=own)
        return getattr(Forecaster(opponent).after_throw(*asked), case.chance)

    here, beside = wins(champion), np.array([wins(champion, -1), wins(champion, 1)])
    outside = abs(here - np.clip(here, beside.min(axis=0), beside.max(axis=0)))
    return [
        case._replace(throw=throw, win=win, plain=plain, off_its_neighbours=off)
        for throw, win, plain, off in zip(values.throws, here, wins(expert), outside, strict=True)
    ]


def judged_lead(case):
    """The case for the advised throw and lead, with any starter but a jack."""
    case, asked = case._replace(role="pone"), {"variant": case.rules.name, "role": "pone"}
    best = cribstats.analyse(case.cards, score=case.position, **asked).best
    throw = tuple(card for card in case.cards if hand_text([card]) in best.discard)
    starter = Random(sum(case.cards)).choice(
        [c for c in range(52) if c not in case.cards and rank_of(c) != 10]
    )
    asked |= {"hand": best.keep, "seen": [starter, *throw], "score": case.position}
    advised = cribstats.peg(**asked).advice[0]
    plain = {card.card: card.win for card in cribstats.peg(**asked, opponent="expert").advice}
    lead = next(card for card in case.cards if hand_text([card]) == advised.card)
    return case._replace(
        throw=throw, starter=starter, lead=lead, win=advised.win, plain=plain[advised.card]
    )


def rolled_out(case):
    """The mean and its standard error. Two champions play the deal, and the board does the rest."""
    rules, seat, results = case.rules, TWO_SEATS.index(case.role), []
    forecaster = Forecaster(current_library().opponent("champion", rules))
    known = [*case.cards, *([] if case.starter is None else [case.starter])]
    for seed in range(GAMES):
        *theirs, starter = Random(seed).sample(
            [c for c in range(52) if c not in known], rules.dealt + 1
        )
        hands = [*theirs, *case.cards] if seat else [*case.cards, *theirs]
        state = GameState(rules, first_dealer=1 - seat, scores=case.position)
        referee = Referee(state, [cribstats.make_player("champion")] * 2, seed)
        state.apply(Deal((*hands, starter if case.starter is None else case.starter)))
        mine = [Throw(case.throw), *([] if case.lead is None else [Lay(case.lead)])]
        while state.phase not in ("deal", "over"):
            state.apply(mine.pop(0) if mine and state.player == 0 else referee.next_move())
        if state.phase == "over":
            chances = ends_of(state.result(), 0)
        else:
            chances = forecaster.before_deal(Position(*state.scores), TWO_SEATS[1 - seat])[1:]
        results.append(chances[CHANCES.index(case.chance)])
    return np.mean(results), np.std(results) / GAMES**0.5


def one_a_hand(cases, oddness, most):
    """The oddest of the cases."""
    by_hand = {case[:4]: case for case in sorted(cases, key=oddness)}
    return sorted(by_hand.values(), key=oddness)[::-1][:most]


def off_the_count(case):
    return abs(case.win - case.plain)


def audit(rules):
    hands, leads, worst = SIZES[rules]
    dealt = [late_hand(rules, seed) for seed in range(hands)]
    throws = [case for cases in on_every_core(judged_throws, dealt) for case in cases]

    too_sure = [c for c in throws if not 1 - SURE <= c.win <= SURE and off_the_count(c) > FAR]
    groups = {
        "far from the count": one_a_hand(throws, off_the_count, worst * 3 // 5),
        "far from the scores next door": one_a_hand(
            throws, lambda c: c.off_its_neighbours, worst // 5
        ),
        "leads far from an expert's": one_a_hand(
            on_every_core(judged_lead, dealt[:leads]), off_the_count, worst // 5
        ),
        "sure, and far from the count": one_a_hand(too_sure, off_the_count, worst),
    }
    print(
        f"{rules.name}: {len(too_sure)} of {len(throws):,} throws are sure, and far from the count"
    )
    roll_out(groups)


def audit_skunks(rules):
    hands, _, worst = SIZES[rules]
    dealt = [near_the_skunk_line(late_hand(rules, seed)) for seed in range(hands // 4)]
    throws = [case for cases in on_every_core(judged_throws, dealt) for case in cases]
    cases = one_a_hand(throws, off_the_count, worst // 4)
    roll_out({f"{rules.name} skunks far from the count": cases})


def roll_out(groups):
    for name, cases in groups.items():
        if cases:
            means, errors = 100 * np.array(on_every_core(rolled_out, cases, at_once=1)).T
            gaps = abs(means - [100 * case.win for case in cases])
            at = int(np.argmax(gaps - 2 * errors))
            report(f"{len(cases)} {name}: mean gap", gaps.mean(), "%")
            report(
                "  the worst, less two standard errors",
                max(gaps[at] - 2 * errors[at], 0),
                "%",
                most=5,
            )
            told = f"{cases[at].chance} {cases[at].win:.1%}"
            print(f"  {cases[at]}: {told}, rolls out at {means[at]:.1f}%", flush=True)


def tails():
    """the forecasts that differ most from a plainer method, against rollouts"""
    for rules in SIZES:
        audit(rules)


def skunk_tails():
    """the same for the chances of a skunk"""
    for rules in SIZES:
        audit_skunks(rules)


def late_errors(job):
    """For each hand, the network's error on its best throw and on the one furthest from the count.

    Each is [forecast, played out]. The networks lay the cards, which is quick enough for thousands
    of deals. The rivals throw as the champion does, and all the hands meet the same ones.
    """
    rules, role, hands = job
    holes, random, found = rules.target - np.array(NEEDS[rules]), np.random.default_rng(0), []
    fits = comb(52 - rules.dealt, rules.dealt) / comb(52, rules.dealt)
    rivals = rivals_of(rules, role, Scores(holes, holes), some_hands(rules, round(DEALS / fits)))
    for seed in range(hands):
        position = Position(*random.choice(holes, 2).tolist())
        case = late_hand(rules, 10**6 + seed)._replace(role=role, position=position)
        wins, plain = np.array([(each.win, each.plain) for each in judged_throws(case)]).T
        for place in (wins.argmax(), abs(wins - plain).argmax()):
            if abs(wins[place] - 0.5) < 0.47:
                endings = played_out(rules, case.cards, role, position, place, rivals)
                found.append((wins[place], endings[:, 0].sum(axis=1).mean()))
    return found


def late_throws():
    """the errors of late throws that are in doubt, each against about 4,000 deals played out"""
    for rules in SIZES:
        jobs = [(rules, role, 150) for role in TWO_SEATS]
        told, played = np.concatenate(on_every_core(late_errors, jobs, at_once=1)).T
        errors = 100 * abs(told - played)
        what = f"{len(errors)} {rules.name} throws"
        report(f"{what}: root mean square", np.sqrt(np.mean(errors**2)), "%", most=2)
        report(f"  the worst, and {(errors > 5).sum()} over 5", errors.max(), "%")


def reviewed_late(path):
    """[throws, cards; made, mistakes], where the champion's models have a say."""
    forecaster, counts = Forecaster(current_library().opponent("champion", STANDARD)), []
    for frame in (cribstats.review(path), cribstats.review(path, plays=True)):
        places = (parse_position(score, None, STANDARD) for score in frame["score"])
        late = frame[[forecaster.endgame_weight(position) > 0 for position, _ in places]]
        counts.append([len(late), late["kind"].notna().sum()])
    return np.array(counts)


def own_games():
    """the share of its late decisions that review calls mistakes, in 150 champions' games"""
    script = Path(__file__).parents[1] / "data" / "regenerate.py"
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "games.csv"
        runpy.run_path(str(script))["write_example_log"](log, "champion", 150, "champion")
        counts = reviewed_late(log)
    for name, (made, mistakes) in zip(
        ("throws", "cards", "both"), [*counts, counts.sum(axis=0)], strict=True
    ):
        report(
            f"{name}: {mistakes} of {made}",
            100 * mistakes / made,
            "%",
            most=1 if name == "both" else None,
        )
