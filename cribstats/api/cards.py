"""`card_numbers` and `card_text`: between cards as people write them and as a `View` holds them."""

from numbers import Integral

from cribstats.cards import Card
from cribstats.errors import CardError
from cribstats.notation import Cards, card_name, parse_cards, read_cards


def card_numbers(cards: Cards) -> list[Card]:
    """Each card as `rank * 4 + suit`, in the order given. Bad input raises CardError.

    >>> card_numbers("5H JD")
    [18, 41]
    """
    hand = parse_cards(cards)
    if not hand.suited:
        raise CardError(f"A card's number needs its suit, as in 5H, and {hand} has none.")
    return list(hand.cards)


def card_text(cards: Cards | Card) -> str:
    """One card or several as output writes them, in the order given.

    >>> card_text([18, 41]), card_text(18)
    ('5H JD', '5H')
    """
    return " ".join(
        map(card_name, read_cards([cards] if isinstance(cards, int | Integral) else cards))
    )
