from random import Random

from cribbage_scorer.cribbage_scorer import play_score_ongoing

from cribstats.scoring.play import play_combinations, play_points
from tests import oracle


def test_card_points_agree_with_two_other_scorers():
    random = Random(4)
    for _ in range(3000):
        low = random.randrange(9)
        pile = [
            card // 4 for card in random.sample(range(4 * low, 4 * low + 20), random.randint(1, 8))
        ]
        if (count := sum(map(oracle.pips, pile))) <= 31:
            points = play_points(pile, len(pile) - 1, pile[-1], count)
            assert points == sum(n for _, n in play_combinations(pile[:-1], pile[-1], count))
            assert points == oracle.pegged(pile)
            if count < 31:  # cribbage-scorer counts 31 along with the last card
                assert (
                    points
                    == play_score_ongoing(
                        [(r + 1, "CDHS"[pile[:at].count(r)]) for at, r in enumerate(pile)]
                    )[1]
                )
