"""How good the champion is: against exact solutions, against itself, and against a best reply."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random

import numpy as np
from measuring import random_deals, report

import cribstats
from cribstats.analysis.card_advice import rank_cards
from cribstats.analysis.champion.cards import ChampionPlay, Knowledge
from cribstats.analysis.deals import even_sample
from cribstats.analysis.discard import value_throws
from cribstats.analysis.forecaster import Forecaster
from cribstats.analysis.pegging import Lines, LinesInPlay
from cribstats.analysis.ranking import THROW_TIE_BREAKS, WINS_ALONE, losses, rank_choices
from cribstats.analysis.search.beliefs import Beliefs
from cribstats.analysis.search.search import Search
from cribstats.analysis.winning.after_play import my_hand_scores
from cribstats.analysis.winning.count import Scores, count_deal
from cribstats.cards import JACK, RANKS, Hand, rank_of, ranks_of
from cribstats.game.players import ExpertPlayer
from cribstats.game.referee import Referee
from cribstats.game.state import GameState
from cribstats.game.view import turn_of
from cribstats.models.library import current_library
from cribstats.models.play import hand_number
from cribstats.position import Position, by_seat
from cribstats.rules import HEELS, STANDARD, TWO_SEATS
from cribstats.scoring.combinatorics import set_number
from cribstats.stakes import WINS
from cribstats.system.cores import usable_cores

GRID = np.arange(96, 121, 2)


def opponent(name):
    return current_library().opponent(name, STANDARD)


def forecaster(name):
    return Forecaster(opponent(name))


def on_every_core(work, jobs, at_once=10):
    with ProcessPoolExecutor(usable_cores(), get_context("spawn")) as pool:
        return list(pool.map(work, jobs, chunksize=at_once))


class Exploiter(ExpertPlayer):
    """Takes the opponent for an expert, and makes the best reply to one: with its throws, and
    in the last 20 holes with its cards. It is the champion of cribstats 0.1.0."""

    # If somebody needs this many or fewer, it weighs the throws within so many points.
    WINDOWS = ((12, 99.0), (20, 3.0), (35, 1.5), (121, 0.6))

    def discard(self, view):
        need = STANDARD.target - max(view.scores)
        values = value_throws(Hand(view.hand), view.role, opponent("expert"))
        window = next(points for most, points in self.WINDOWS if need <= most)
        close = np.flatnonzero(losses(values.figures["total"]) <= window).tolist()
        if len(close) == 1:
            return values.throws[close[0]]
        figures = forecaster("expert").after_throw(values, Position(*view.scores), close).figures()
        figures["total"] = values.figures["total"][close]
        return values.throws[close[rank_choices(figures, WINS_ALONE, THROW_TIE_BREAKS).order[0]]]

    def play(self, view):
        if STANDARD.target - max(view.scores) > 20 or len(set(ranks_of(view.legal))) == 1:
            return super().play(view)
        turn = turn_of(view)
        beliefs = Beliefs(opponent("expert"), turn, Position(*view.scores))
        best = Search(beliefs, WINS).for_the_game.values.argmax()
        return next(card for card in view.legal if rank_of(card) == turn.playable[best])


def read_solutions(folder):
    """By the dealer's need and pone's, a table of [keep, column]."""
    solutions = {}
    for path in Path(folder).glob("last-deal-*.csv"):
        table = np.zeros((1820, 9))
        for line in path.read_text().splitlines()[1:]:
            keep, *chances = line.split(",")
            table[set_number(map(RANKS.index, keep))] = list(map(float, chances))
        solutions[tuple(STANDARD.target - int(score) for score in path.stem.split("-")[2:])] = table
    return solutions


def exact_wins(values, needs, solutions):
    """[throw]: its chance against a perfect opponent. His heels lead to another solution."""
    dealer_need, pone_need = needs
    jacks = rank_of(np.arange(52)) == JACK
    wins = np.full(values.hands.shape, float(values.role == "dealer"))  # [throw, starter]
    for need, starters in ((dealer_need, ~jacks), (dealer_need - HEELS, jacks)):
        if need > 0:
            rows = solutions[need, pone_need][values.keep_sets]
            short = np.clip(pone_need - values.hands[:, starters], 0, 7)
            as_pone = np.take_along_axis(rows, 1 + short, axis=1)
            wins[:, starters] = 1 - rows[:, :1] if values.role == "dealer" else as_pone
    return wins @ values.starters


def against_solutions(job):
    """[score, role, figure] for one hand: the advice's loss, its error, and the best chance."""
    cards, solutions, scores = job
    found = np.zeros((len(scores), 2, 3))
    for seat, role in enumerate(TWO_SEATS):
        # The solutions know no flushes, so the hand is given by its ranks.
        values = value_throws(Hand(cards, suited=False), role, opponent("champion"))
        for at, needs in enumerate(scores):
            position = Position(*by_seat(*(STANDARD.target - np.array(needs[::-1])), role))
            wins = forecaster("champion").after_throw(values, position).win
            exact, advised = exact_wins(values, needs, solutions), wins.argmax()
            error = abs(wins[advised] - exact[advised])
            found[at, seat] = exact.max() - exact[advised], error, exact.max()
    return found


def exact():
    """against exact solutions of last deals, from the folder that LAST_DEALS names"""
    solutions = read_solutions(os.environ["LAST_DEALS"]) if "LAST_DEALS" in os.environ else {}
    scores = sorted(n for n in solutions if n[0] <= HEELS or (n[0] - HEELS, n[1]) in solutions)
    if not scores:
        print("No solutions were given: see docs/accuracy.md.")
        return
    jobs = [(tuple(cards), solutions, scores) for cards in np.sort(random_deals(150)).tolist()]
    found = 100 * np.mean(on_every_core(against_solutions, jobs), axis=0)

    # The chance before the deal needs more hands, but no advice on them.
    best = np.zeros((len(scores), 2))
    for cards in np.sort(random_deals(6000, seed=1)).tolist():
        for seat, role in enumerate(TWO_SEATS):
            values = value_throws(Hand(tuple(cards), suited=False), role, opponent("random"))
            best[:, seat] += [exact_wins(values, needs, solutions).max() / 60 for needs in scores]
    gaps = []
    for needs, (pone, dealer), (pone_best, dealer_best) in zip(scores, found, best, strict=True):
        score = "{}*-{}".format(*(STANDARD.target - np.array(needs)))
        ours, theirs = 100 * cribstats.odds(score).win, (dealer_best + 100 - pone_best) / 2
        gaps.append(abs(ours - theirs))
        print(
            f"{score}: before the deal {ours:.1f}, exactly {theirs:.1f}; dealer and pone lose "
            f"{dealer[0]:.2f}, {pone[0]:.2f} and are out by {dealer[1]:.1f}, {pone[1]:.1f}"
        )
    report("the advised throw loses, on average", found[..., 0].mean(), "%", most=0.4)
    report("its win is out by, on average", found[..., 1].mean(), "%", most=3)
    report("before the deal, out by at most", max(gaps), "%", most=1.5)


def advised_wins(cards):
    """[seat, pone's score, dealer's score] on the grid: the best `win` from one hand."""
    found = []
    for role in TWO_SEATS:
        count = count_deal(value_throws(Hand(cards), role, opponent("champion")))
        wins = forecaster("champion").contests(count, Scores(GRID, GRID), role)[0]
        found.append((wins if role == "dealer" else 1 - wins).max(axis=2))
    return found


def seats():
    """the best win of both seats, added up, at every other score of the last 25 holes"""
    hands = map(tuple, even_sample(STANDARD, 400).tolist())
    sums = 100 * np.mean(on_every_core(advised_wins, hands), axis=0).sum(axis=0)
    report("the least sum", sums.min(), "%", least=96)
    report("the greatest", sums.max(), "%", most=104)


def late_scores(games):
    """Pone's and the dealer's, before each deal of some games that the network has a say in."""
    rows, champion = [], forecaster("champion")
    cribstats.simulate(["expert"] * 2, games=games, seed=1, on_deal=rows.append)
    scores = [(row["pone_score"], row["dealer_score"]) for row in rows]
    return [score for score in scores if champion.endgame_weight(Position(*score))]


def network_chances(turn, position):
    """[rank that I may lay]: how often the network lays it."""
    rival, role = opponent("champion"), TWO_SEATS[turn.seat]
    policy = rival.play_policy
    starters, thrown = np.array([turn.starter]), np.array([[turn.throw]] * 2)
    # No more of their side is looked at than the cards that they have laid.
    laid = hand_number(rank for seat, rank in turn.laid if seat != turn.seat)
    keeps = np.array(by_seat(hand_number(map(rank_of, turn.keep)), laid, role))[:, None]
    shows, scores = my_hand_scores(turn)[starters], np.array(by_seat(*position, role))[:, None]
    known = Knowledge.of(rival.champion, keeps, shows, scores, rank_of(starters), rank_of(thrown))
    hands = by_seat(hand_number(turn.held), hand_number([]), role)
    here = np.array([*policy.history(turn.moves(policy)), *hands])[:, None]
    in_play = LinesInPlay(Lines(*np.zeros((4, 1), int)), *here)
    return ChampionPlay(rival.champion, policy, known).chances(in_play)[0]


def regrets(job):
    """One deal between champions. Summed over each seat's cards: what the network's choice, and
    the player's, lose to a best reply."""
    seed, scores = job
    state, rival = GameState(STANDARD, first_dealer=1, scores=scores), opponent("champion")
    referee, lost = Referee(state, [cribstats.make_player("champion")] * 2, seed), np.zeros(2)
    state.apply(referee.next_move())
    while state.phase in ("throw", "play"):
        if state.phase == "play" and len(set(ranks_of(state.legal))) > 1:
            view = state.view(Random(0))
            turn, position = turn_of(view), Position(*view.scores)
            ranked = rank_cards(turn, [(rank, None) for rank in turn.playable], rival, position)
            order = [turn.playable.index(RANKS.index(advice.card)) for advice in ranked.advice]
            chances = network_chances(turn, position)[order], [a.probability for a in ranked.advice]
            lost += np.array(chances) @ ranked.win_losses
        state.apply(referee.next_move())
    return lost / 2


def best_reply():
    """what a best reply in the play gains on the network, over the endgame of one game"""
    games = 100
    scores = late_scores(games)
    lost = np.array(on_every_core(regrets, enumerate(scores))) * 100 * len(scores) / games
    errors = lost.std(axis=0) / len(lost) ** 0.5
    names = "over the network's own cards", "over the player's"
    for name, mean, error in zip(names, lost.mean(axis=0), errors, strict=True):
        report(f"{name} (standard error {error:.2f})", mean, "%")
