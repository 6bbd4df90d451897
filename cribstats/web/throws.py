"""The screen for the throw: every throw with its picture, why the best, and why not another."""

from functools import lru_cache
from typing import Any

from cribstats.analysis.throw_advice import RankedThrows, ThrowAdvice
from cribstats.api.discard import advice_of, analyse
from cribstats.coaching.throw_explanation import compare_throws, explain_throw
from cribstats.notation import parse_throw
from cribstats.render.discard import headline, key_to, option_table, setting_of
from cribstats.render.pictures import throw_bars
from cribstats.web.address import Address, question_in
from cribstats.web.records import Record, records_of


def throws(address: Address) -> Record:
    """The advice and the table of throws. The reasons take longer, so `why` gives them."""
    advice = _advice_at(address)
    return {
        "cards": str(advice.hand).split(),
        "roles": [_listed(ranked.distinct()) for ranked in advice.roles],
        "key": f"{setting_of(advice)} {key_to(advice)}",
    }


def why(address: Address, role: str) -> list[Record]:
    """The reasons for the best throw. They omit the lead, whose model may not be loaded yet."""
    return records_of(explain_throw(_ranked_at(address, role), with_lead=False).blocks)


def why_not(address: Address, role: str, throw: str) -> list[Record]:
    ranked = _ranked_at(address, role)
    other = ranked.option_for(parse_throw(throw, ranked.values.hand, ranked.values.opponent.rules))
    return records_of(compare_throws(ranked, other).blocks)


def _listed(ranked: RankedThrows) -> Record:
    table, picture = option_table(ranked, ranked.options), throw_bars(ranked)
    return {
        "role": ranked.best.role,
        "headline": headline(ranked),
        "table": records_of([table])[0],
        "picture": picture._asdict(),
        "splits": [{"hand": each.keep, "discard": each.discard} for each in ranked.options],
    }


def _ranked_at(address: Address, role: str) -> RankedThrows:
    return next(ranked for ranked in _advice_at(address).roles if ranked.best.role == role)


def _advice_at(address: Address) -> ThrowAdvice:
    question = question_in(address, cards="", compare=None)
    del question["compare"]  # the page asks `why_not` for it
    return _advice(**question)


@lru_cache(1)  # each reason asks again
def _advice(**question: Any) -> ThrowAdvice:
    return advice_of(analyse(**question))
