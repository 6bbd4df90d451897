"""The screen for the throw: every throw with its picture, why the best, and why not another."""

from functools import lru_cache

from cribstats.analysis.throw_advice import RankedThrows
from cribstats.api.discard import Analysis, analyse
from cribstats.coaching.throw_explanation import explain_throw
from cribstats.render.discard import headline, key_to, option_table, setting_of
from cribstats.render.pictures import throw_bars
from cribstats.web.address import Address, question_in
from cribstats.web.records import Record, records_of


def throws(address: Address) -> Record:
    """Answers the site's throw screen: the advice, table and bars for each role, for the hand in
    the URL. The reasons take longer to work out, so the page asks `why` for them afterwards."""
    analysis = _analysis_at(address)
    return {
        "cards": analysis.cards.split(),
        "roles": [_listed(ranked.distinct()) for ranked in analysis.rankings],
        "key": f"{setting_of(analysis.rankings[0].values)} {key_to(analysis.rankings)}",
    }


def why(address: Address, role: str) -> list[Record]:
    """Returns the explanation of the best throw for the hand in the URL, as blocks for the page. It
    leaves out the best lead, which needs a model that may not have been downloaded yet."""
    (ranked,) = _analysis_at(address).for_role(role).rankings
    return records_of(explain_throw(ranked, with_lead=False).blocks)


def why_not(address: Address, role: str, throw: str) -> list[Record]:
    return records_of(_analysis_at(address).for_role(role).explain(throw).blocks)


def _listed(ranked: RankedThrows) -> Record:
    table, picture = option_table(ranked, ranked.options), throw_bars(ranked)
    return {
        "role": ranked.best.role,
        "headline": headline(ranked),
        "table": records_of([table])[0],
        "picture": picture._asdict(),
        "splits": [{"hand": each.keep, "discard": each.discard} for each in ranked.options],
    }


def _analysis_at(address: Address) -> Analysis:
    question = question_in(address, cards="", compare=None)
    del question["compare"]  # the page asks `why_not` for it
    return _remembered_analysis(**question)


_remembered_analysis = lru_cache(1)(analyse)  # each reason asks again
