"""Taking up the reader's house rules on a page."""

from markupsafe import Markup

from wargame import rules
from wargame.core import checks
from wargame.core.model import Model
from wargame.core.piece import corrected
from wargame.core.situation import Situation
from wargame.errors import InputError
from wargame.files import documents, house_rules
from wargame.files.house_rules import HouseRules, M
from wargame.render import html
from wargame.render.learning import in_force_html
from wargame.views.display import for_a_reader
from wargame.views.transfer import download_link
from wargame.wording import counted, those_that_apply

_KEPT = Markup('<p class="wg-house">This game keeps {} that your rulebook has otherwise.</p>')
_DISPLACED = Markup(
    "<p>It replaces the house rules and checks that you had. They are kept in {}, "
    "and opening that brings them back. {}</p>"
)


def _under_my_rules(target: M) -> tuple[M, HouseRules]:
    mine = house_rules.mine() if for_a_reader() else HouseRules()
    checks.take_up(mine.vouched())
    with documents.naming(house_rules.own_file()):
        ruled = mine.applied_to(target)
        if ruled is not target and isinstance(ruled, Situation):
            rules.resolve(ruled)  # Values that are each in bounds may still not work together.
    return ruled, mine


def with_house_rules(target: M) -> M:
    """A situation or scenario under the reader's rules; as it is, if those cannot be used."""
    try:
        return _under_my_rules(target)[0]
    except InputError:
        return target  # `my_rules` says why.


def my_rules(target: Model) -> tuple[HouseRules, Markup]:
    """The reader's rules or, if they cannot be used here, none and the reason."""
    try:
        return _under_my_rules(target)[1], Markup()
    except InputError as error:
        problem = f"Your rules are not in use, and the file is left as it is. {error}"
        checks.take_up({})
        return HouseRules(), html.problem(problem)


def put_in_force(other: HouseRules) -> Markup:
    """Says what the new set holds, and offers the old one: on Binder its folder is out of reach."""
    holds = counted(len(other.values) + len(other.readings), "house rule")
    holds += f" and {counted(len(other.checked), 'check')}"
    told = html.note(f"“{other.name}” is in force, and began with {holds}.")
    if kept := house_rules.replace(other):
        save = download_link("Save them to a file", kept.name, kept.read_text("utf-8"))
        told += _DISPLACED.format(kept, save)
    return told


def house_rules_notice(target: Model) -> Markup:
    """Names the reader's rules if any are in force here, or the file if it is damaged."""
    mine, problem = my_rules(target)
    ruled = mine.applied_to(target)
    vouched, own = mine.vouched(), ruled.get("values")
    # A game that was begun before a value was checked keeps its own, which is not a checked one.
    kept = [id for id, each in vouched.items() if own.get(id, each.value) != each.value]
    checks.take_up({id: each for id, each in vouched.items() if id not in kept})
    stale = {counted(len(kept), "number"): kept, "unit figures": corrected(ruled) is not ruled}
    told = " and ".join(those_that_apply(stale))
    notice = _KEPT.format(told) if told else Markup()
    return problem or in_force_html(mine, ruled) + notice
