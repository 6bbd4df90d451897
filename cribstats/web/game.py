"""Answers the site's screen for playing a game.

The page keeps the record: the game's settings, and a word for each move since. It sends that with
one more move, and gets back the longer record and the frames (snapshots of the table) to show.
"""

from contextlib import suppress
from random import randrange

from cribstats.api.arguments import stakes_for
from cribstats.cards import CARD_PIPS, NAMES, hand_text
from cribstats.coaching.coached_game import YOU, CoachedGame, Setup
from cribstats.errors import InputError, PlayError, one_of, quoted
from cribstats.game.events import (
    SHOWS,
    Claim,
    Event,
    Go,
    Lay,
    Move,
    Throw,
)
from cribstats.notation import parse_cards, parse_points
from cribstats.position import require_two_players
from cribstats.render import game as words
from cribstats.render.drills import card_hint, throw_hint
from cribstats.rules import PLAYERS, rules_for
from cribstats.stakes import COACH_ABOVE
from cribstats.web.records import Record, for_a_phone, records_of
from cribstats.words import counted

# A record's other words are cards, as in "5H" or "9D JD", and points that are claimed.
_SHUFFLE, _GO, _TAKE_BACK = "shuffle", "go", "back"
_WARNED = "?"  # follows a choice that the coach stopped
_ALL_POINTS = "99"  # a claim of too much gets the true count
_COACHES = {"big": COACH_ABOVE, "every": 0}
_RECENT = 3  # sentences that stay in sight


def new_game(chosen: Record) -> Record:
    """Checks the new-game form's `opponent`, `variant`, `by`, `seed` and `muggins`, and returns the
    record of a game with no moves yet, for the page to keep. A blank seed is chosen at random."""
    seed = chosen["seed"].strip() or str(randrange(10**6))
    if not (seed.isascii() and seed.isdigit() and len(seed) < 16):
        raise InputError(f"A seed is a whole number of up to 15 digits, not {quoted(seed)}.")
    record = chosen | {"seed": int(seed), "moves": []}
    _setup_of(record)
    return record


def resume(record: Record) -> Record | None:
    """Replays a saved game, and returns what the page needs to show it and carry on, as `move`
    does. It returns None if the record cannot be read."""
    with suppress(InputError, LookupError, TypeError, AttributeError):
        *earlier, last = list(record["moves"]) or [None]
        game = _replayed(record | {"moves": earlier})
        return _answer(game, record, last, _made(game, last) if record["moves"] else [])
    return None


def move(record: Record, chosen: str | None, coach: str) -> Record:
    """Makes one move, and returns the longer record with what the page is to show.

    `chosen` is the player's move, or None for the next automatic one, such as the opponent's.
    `coach` says which mistakes get a warning before they are played: "big", "every" or "" for none.
    """
    game = _replayed(record)
    word = _next_word(game) if chosen is None else chosen
    if chosen and coach and chosen != _TAKE_BACK:
        choice = _move_in(game, chosen)
        if isinstance(choice, Throw | Lay) and choice not in game.warned_of:
            word += _WARNED if game.warning(choice, _COACHES[coach]) else ""
    events = _made(game, word)
    return _answer(game, record | {"moves": [*record["moves"], word]}, word, events)


def hint(record: Record) -> Record:
    """Returns a hint for the player's throw or card: the best `cards`, for the page to highlight,
    and `blocks` with the reason and a table."""
    game = _replayed(record)
    if game.state.phase == "throw":
        throws = game.throws()
        why, table = throw_hint(throws)
        blocks = records_of([why, for_a_phone(table)])
        return {"cards": throws.best.discard.split(), "blocks": blocks}
    cards = game.cards()
    return {"cards": cards.tied_for_best, "blocks": records_of(card_hint(cards))}


def ponder(record: Record) -> None:
    """Runs the search for the best card while the player thinks. The result is cached, so a later
    hint, warning or review is quick."""
    game = _replayed(record)
    if game.state.phase == "play" and game.has_a_choice_of_ranks:
        game.cards()


def _setup_of(record: Record) -> Setup:
    rules, opponent = rules_for(record["variant"]), record["opponent"]
    require_two_players(rules)
    if opponent not in PLAYERS:  # a player of the user's own is code to run
        raise InputError(f"Unknown opponent {quoted(opponent)}: choose {one_of(PLAYERS)}.")
    by = stakes_for(record["by"] or None)
    return Setup(rules, record["seed"], opponent, by, bool(record["muggins"]))


def _replayed(record: Record) -> CoachedGame:
    game = CoachedGame(_setup_of(record))
    for word in record["moves"]:
        _made(game, word)
    return game


def _made(game: CoachedGame, word: str) -> list[Event]:
    """Makes one move of the stored record, such as "5H" or "go", and returns what happened."""
    if word == _TAKE_BACK:
        return []
    made = _move_in(game, word.removesuffix(_WARNED))
    if isinstance(made, Throw | Lay) and word.endswith(_WARNED):
        game.warn_of(made)
        return []
    return game.apply(made)


def _move_in(game: CoachedGame, word: str) -> Move:
    if game.state.phase in ("cut", "deal"):
        if word != _SHUFFLE:
            raise PlayError(f"{quoted(word)} cannot be played before the cards are dealt.")
        return game.their_move()
    if game.state.phase == "claim":
        return Claim(parse_points(word))
    if word == _GO:
        return Go()
    cards = tuple(sorted(parse_cards(word)[0]))
    return Throw(cards) if game.state.phase == "throw" else Lay(cards[0])


def _next_word(game: CoachedGame) -> str:
    """Returns the next automatic move, as the game's record writes it: a shuffle, the opponent's
    move, the player's forced go, or the player's claim of their pegging points."""
    if game.state.player is None:
        return _SHUFFLE
    if game.state.player == YOU:
        return _ALL_POINTS if game.state.phase == "claim" else _GO
    theirs = game.their_move()
    if isinstance(theirs, Throw):
        return hand_text(theirs.cards)
    return NAMES[theirs.card] if isinstance(theirs, Lay) else _GO


def _answer(game: CoachedGame, record: Record, word: str | None, events: list[Event]) -> Record:
    """Builds the reply to the page after the move `word`: the game's record, snapshots of the table
    (`frames`) that show the move's `events`, whose turn it is, and the log's rows."""
    state, names = game.state, words.player_names(game.setup)
    first = len(state.events) - len(events)
    # The show waits for a tap before each hand, so that there is time to count it.
    stops = [at for at in range(first + 1, len(state.events)) if state.events[at].kind in SHOWS]
    awaits_count = state.phase == "claim" and state.unclaimed.kind in SHOWS
    ends = [*stops, len(state.events)]
    if awaits_count and events:  # the hand to be counted gets a frame of its own, after the news
        ends.append(len(state.events))
    frames = [_frame(game, start, end) for start, end in zip([first, *ends], ends, strict=False)]
    if awaits_count:
        frames[-1] |= _shown(state.unclaimed, names) | {"earlier": [], "said": []}
    elif state.phase == "claim":  # the card is in the air until its points are claimed
        frames = []
    if events and events[0].kind in SHOWS and int(word or 0) > events[0].points:
        frames[0]["said"].insert(0, words.too_many(int(word or 0), events[0]))
    return {
        "record": record,
        "opening": words.opening(game.setup),
        "frames": frames,
        "turn": _turn(game, word),
        "rows": [row | {"date": record["date"]} for row in game.rows()],
        "deals_over": state.deal - (state.phase not in ("deal", "over")),
    }


def _turn(game: CoachedGame, word: str | None) -> Record:
    """Tells the page what comes after the move `word`: the `kind` of turn, such as "throw", "lay",
    "theirs" or "over", with a `prompt` for the player and any details that it needs."""
    state, setup = game.state, game.setup
    if state.phase == "over":
        result = words.result_of(state.result(), setup)
        return {"kind": "over", "prompt": result, "seed": words.how_to_deal_again(setup)}
    if word and word.endswith(_WARNED):
        warning = game.warning(game.warned_of[-1], above=0)
        return {"kind": "warned", "prompt": warning or "", "choice": word.removesuffix(_WARNED)}
    if state.phase == "deal" and state.events:
        return {"kind": "deal", "prompt": ""}
    if state.player == YOU and state.phase == "throw":
        crib = "your" if game.deal().role == "dealer" else "their"
        prompt = f"Choose {counted(setup.rules.thrown, 'card')} to throw to {crib} crib."
        return {"kind": "throw", "prompt": prompt, "choose": setup.rules.thrown}
    if state.player == YOU and state.phase == "play" and state.legal:
        legal = [NAMES[card] for card in state.legal]
        return {"kind": "lay", "prompt": "Tap a card to lay it.", "legal": legal}
    if state.phase == "claim" and state.unclaimed.kind in SHOWS:
        return {"kind": "claim", "prompt": "How many points do you count?"}
    return {"kind": "theirs", "prompt": ""}


def _frame(game: CoachedGame, start: int, end: int) -> Record:
    """Returns a snapshot for the page to draw: the board and cards after the game's first `end`
    events. The events from `start` on are narrated as new."""
    rules, names = game.setup.rules, words.player_names(game.setup)
    so_far = game.state.events[:end]
    deal = [event for event in so_far if event.deal == so_far[-1].deal]
    dealt = next((event for event in deal if event.kind == "deal"), None)

    def sentences(events: list[Event]) -> list[str]:
        told = (words.sentence_for(event, names) for event in words.worth_telling(events))
        return list(filter(None, told))

    said = sentences(so_far[start:])
    shows = [event for event in deal if event.kind in SHOWS]
    recent = [] if shows else sentences(deal)[-_RECENT:]
    earlier = recent[: max(len(recent) - len(said), 0)]
    starters = [NAMES[e.cards[0]] for e in deal if e.kind == "starter"]
    frame = {
        "sides": [_side(name, player, so_far, dealt) for player, name in enumerate(names)],
        "board": {"last_hole": rules.target, "skunk_line": rules.skunk_line},
        "starter": starters[0] if starters else None,
        "earlier": earlier,
        "said": said,
    }
    if dealt is None:
        cuts = [{"card": NAMES[e.cards[0]], "mine": e.player == YOU} for e in deal[-2:] if e.cards]
        return frame | {"heading": "The lower cut deals", "table": cuts, "hand": [], "theirs": 0}
    frame |= _cards_held(game, deal)
    return frame | (_shown(shows[-1], names) if shows else _pile(deal, bool(starters)))


def _side(name: str, player: int, so_far: list[Event], dealt: Event | None) -> Record:
    """Returns what the page's board shows for one player: their name, their two pegs (the previous
    score and the current one), and whether the crib is theirs."""
    scores = list(dict.fromkeys([0, *(event.scores[player] for event in so_far)]))
    has_crib = dealt is not None and dealt.player == player
    return {"name": name, "pegs": [0, *scores][-2:], "crib": "crib" if has_crib else ""}


def _cards_held(game: CoachedGame, deal: list[Event]) -> Record:
    """Returns the player's `hand` for the page to draw, and how many cards the opponent holds. A
    laid card becomes None, so that the others keep their places on the screen."""
    thrown = [card for e in deal if e.kind == "throw" for card in e.cards]
    laid = [event.cards[0] for event in deal if event.kind == "lay"]
    mine = game.deal().hand.cards
    hand = [None if card in laid else NAMES[card] for card in mine if card not in thrown]
    return {"hand": hand, "theirs": len(mine) - len({*thrown, *laid} - set(mine))}


def _pile(deal: list[Event], has_begun: bool) -> Record:
    """Returns the cards laid in the current count, for the page to draw, with a heading such as
    "Count 15". A finished count stays on show until the next one begins."""
    pile: list[Event] = []
    for event in deal:
        if event.kind == "lay":
            pile = [event] if event.count == CARD_PIPS[event.cards[0]] else [*pile, event]
    count = pile[-1].count if pile else 0
    heading = f"Count {count}"
    if pile and words.ends_the_count(deal[-1]):
        heading = f"The count ended at {count}"
    table = [{"card": NAMES[event.cards[0]], "mine": event.player == YOU} for event in pile]
    return {"heading": heading if has_begun else "The throw", "table": table}


def _shown(show: Event, names: list[str]) -> Record:
    table = [{"card": NAMES[card], "mine": show.player == YOU} for card in show.cards[:-1]]
    return {"heading": words.whose(show, names), "table": table, "hand": [], "theirs": 0}
