"""Replays one random open-spiel deal through the engine, and compares every move."""

from random import Random

import pyspiel

import cribstats
from cribstats.rules import FOUR_PLAYER, STANDARD, THREE_PLAYER

PASS = 2756


class Scripted:
    def __init__(self, throw, moves):
        self.throw, self.moves = throw, moves

    def discard(self, view):
        return self.throw

    def play(self, view):
        card, legal = self.moves.pop(0)
        assert list(view.legal) == legal
        return card


class Counted(Exception):
    pass


def ours(action):
    return action % 13 * 4 + action // 13


def compare_deal(players, seed):
    """Each side's points in the deal: the engine's, then open-spiel's."""
    rules, random = {2: STANDARD, 3: THREE_PLAYER, 4: FOUR_PLAYER}[players], Random(seed)
    state = pyspiel.load_game("cribbage", {"players": players}).new_initial_state()
    dealt, throws, moves = [], {}, [[] for _ in range(players)]
    while "Round: 0" in str(state):
        legal, player = state.legal_actions(), state.current_player()
        action = random.choice(legal)
        if state.is_chance_node():
            dealt.append(ours(action))
        elif player not in throws:
            throws[player] = [
                ours(a) for a in (divmod(action - 52, 52) if players == 2 else [action])
            ]
        elif action != PASS:
            moves[player].append((ours(action), sorted(map(ours, legal))))
        state.apply_action(action)
    scores = next(line for line in str(state).splitlines() if line.startswith("Scores")).split()[1:]

    # open-spiel's player 0 deals, and is dealt to first.
    size = rules.dealt
    deck = dealt[size : size * players] + dealt[:size] + dealt[size * players :]
    found = []

    def watch(event):
        if event.kind == "crib":
            found.extend(event.scores)
            *crib, starter = (card % 4 for card in event.cards)
            found[0] += 4 * (len(set(crib)) == 1 and starter != crib[0])  # its four-card crib flush
            raise Counted

    table = [Scripted(throws[player], moves[player]) for player in range(players)]
    try:
        cribstats.play_game(table, variant=rules.name, decks=[deck], first_dealer=0, watch=watch)
    except Counted:
        assert not any(moves)
    return found, [int(score) for score in scores[: rules.sides]]
