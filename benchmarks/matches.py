"""Champions who play for different stakes on the same cards, and how well games are forecast."""

from functools import lru_cache
from random import Random

import numpy as np
from endgames import on_every_core, opponent
from measuring import report

import cribstats
from cribstats.analysis.discard import value_throws
from cribstats.analysis.forecaster import Forecaster
from cribstats.cards import Hand
from cribstats.game.players import ChampionPlayer
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.position import Position
from cribstats.rules import STANDARD
from cribstats.stakes import GAME_POINTS, NET_GAMES, PLAYED_FOR, WINS

SEEDS = 10_000  # each is a pair of duplicate games, for each of the stakes
CHANCES = ("win", "skunk", "skunked")


class Remembering:
    """A champion who is asked each question once, though it comes up in several games."""

    def __init__(self, stakes):
        self.stakes = stakes

    def discard(self, view):
        return answer(self.stakes, "discard", view._replace(random=view.random.random()))

    def play(self, view):
        return answer(self.stakes, "play", view._replace(random=view.random.random()))


@lru_cache(200)
def answer(stakes, question, view):
    player = ChampionPlayer(stakes=stakes)
    return getattr(player, question)(view._replace(random=Random(view.random)))


def ends_of(game, player):
    """Whether that player won, skunked the other, and was skunked."""
    return game.winner == player, bool(game.skunks[1 - player]), bool(game.skunks[player])


def games_of_a_seed(seed):
    """[stakes, seat, end] against a champion who plays for wins alone. The games go a deal at a
    time, and so share most searches."""
    pairs = [pair for stakes in PLAYED_FOR.values() for pair in ((stakes, WINS), (WINS, stakes))]
    states = [GameState(STANDARD) for _ in pairs]
    referees = [
        Referee(state, list(map(Remembering, pair)), seed)
        for state, pair in zip(states, pairs, strict=True)
    ]
    while any(state.phase != "over" for state in states):
        for state, referee in zip(states, referees, strict=True):
            while state.phase != "over":
                state.apply(referee.next_move())
                if state.phase == "deal":
                    break
    ends = [ends_of(state.result(), at % 2) for at, state in enumerate(states)]
    return np.reshape(ends, (len(PLAYED_FOR), 2, 3))


def stakes():
    """each of the stakes against a champion who gives skunks no weight, with 95% intervals"""
    ends = np.array(on_every_core(games_of_a_seed, range(SEEDS)), float).mean(axis=2)
    targets = {"win": "fewer skunks taken", "game_points": "game points", "net_games": "net games"}
    for by, (win, skunk, skunked) in zip(PLAYED_FOR, ends.transpose(1, 2, 0), strict=True):
        mine, theirs = (win, skunk, skunked), (1 - win, skunked, skunk)
        gains = {
            "wins, over a half": win - 0.5,
            "fewer skunks taken": skunk - skunked,
            "game points": GAME_POINTS.worth(*mine) - GAME_POINTS.worth(*theirs),
            "net games": NET_GAMES.worth(*mine),
        }
        print(f"For {by}, {2 * len(win):,} games; it is skunked in {skunked.mean():.2%}")
        for name, gain in gains.items():
            least = 0.01 * (by == "net_games") if name == targets[by] else None
            within = 1.96 * gain.std() / len(gain) ** 0.5
            report(f"  {name}, within {within:.4f}", gain.mean(), least=least)


def forecasts(game, name, seed, with_cards=True):
    """For each deal, one player's `CHANCES` before it, after throwing, and as the game turned out;
    then the higher score, and the seed.

    The player is drawn for each deal, or one's luck would move every error the same way.
    """
    forecaster, rows = Forecaster(opponent(name)), []
    for deal in (event for event in game.events if event.kind == "deal"):
        player = (deal.player + Random(f"{seed}/{deal.deal}").randrange(2)) % 2
        role = "dealer" if player == deal.player else "pone"
        position = Position(deal.scores[player], deal.scores[1 - player])
        after = before = forecaster.before_deal(position, role)[1:]
        if with_cards:
            cards = deal.cards[6:12] if role == "dealer" else deal.cards[:6]
            made = ("throw", deal.deal, player)
            throw = next(e.cards for e in game.events if (e.kind, e.deal, e.player) == made)
            values = value_throws(Hand(tuple(sorted(cards))), role, forecaster.opponent)
            outcome = forecaster.after_throw(values, position, [values.throws.index(throw)])
            after = np.ravel(outcome[1:])
        rows.append((*before, *after, *ends_of(game, player), max(position), seed))
    return np.array(rows, float)


def calibrate(title, chances, happened, games):
    print(f"{title}: outcome less forecast, in percentage points, with its standard error")
    gaps = []
    for tenth in range(10):
        inside = np.minimum(chances * 10, 9).astype(int) == tenth
        errors = (happened - chances)[inside]
        by_game = np.bincount(games[inside].astype(int), errors - errors.mean())
        gap, error = 100 * errors.mean(), 100 * np.sqrt(by_game @ by_game) / len(errors)
        gaps.append(f"{gap:+.1f} ({error:.1f})" + " MISSED" * int(abs(gap) > max(1.5, 2 * error)))
    print(" ", *gaps[:5], "\n ", *gaps[5:], flush=True)


def forecasts_of_a_game(job):
    name, seed, with_cards = job
    return forecasts(cribstats.play_game([name] * 2, seed=seed), name, seed, with_cards)


def calibrate_games(name, games, stages):
    jobs = ((name, seed, stages == 2) for seed in range(games))
    rows = np.concatenate(on_every_core(forecasts_of_a_game, jobs))
    late = rows[rows[:, -2] >= 105]
    for stage, when in enumerate(["before the deal", "after the throw"][:stages]):
        for at, chance in enumerate(CHANCES):
            for part, chosen in [("all", rows), ("from 105 on", late)][: 2 if at == 0 else 1]:
                title = f"{games:,} {name} games, {chance}, {when}, {part}"
                calibrate(title, *chosen[:, [3 * stage + at, 6 + at, -1]].T)


def calibration():
    """forecast against outcome in champions' games, for each tenth of the range"""
    calibrate_games("champion", 10_000, stages=2)


def expert_calibration():
    """the same in experts' games, for `--opponent expert`"""
    calibrate_games("expert", 100_000, stages=1)
    calibrate_games("expert", 10_000, stages=2)
