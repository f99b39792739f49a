"""What shell (7.1) and smoke (7.2) have in common: a firer, its reach, its spotter and its dice."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from wargame.kit import (
    Book,
    Changes,
    Dice,
    Forbidden,
    Hex,
    Minds,
    OnHexes,
    Order,
    Patch,
    Plan,
    Reads,
    Sight,
    View,
    capitalised,
    counted,
    field,
    hex_name,
    hexes,
    noted,
    refusal,
    spoken,
    those_that_apply,
    without_dice,
)
from wargame.rules.assault import phase
from wargame.rules.assault.phase import CLAUSES, MARKERS, Ability
from wargame.rules.assault.symbols import Colour, Pool, listed, pool
from wargame.rules.assault.units import DICE_HELP, MOST_DICE, Piece

MOST_SPOTTERS = 30


class Shooting(OnHexes):
    firer: Piece = field(Piece(unit="81mm mortar"), "Firer")
    dice: tuple[Colour, ...] = field((), "Dice, if not its card's", 0, MOST_DICE, help=DICE_HELP)
    spotters: tuple[Piece, ...] = field((), "Spotter", 0, MOST_SPOTTERS)


class Observer(NamedTuple):
    path: str
    at: Hex
    on_foot: bool

    @classmethod
    def of(cls, s: Shooting, path: str) -> "Observer":
        piece = s.get(path)
        return cls(path, piece.at, piece.on_foot)

    def sight(self, view: View, at: Hex, on_foot: bool) -> Sight:
        return view.sight(self.at, at, (self.on_foot, on_foot))


def observers(s: Shooting, book: Book) -> tuple[list[Observer], list[str]]:
    """Whose sight counts, in the order to try them; and why each other spotter's does not."""
    book.asked_bystanders = True
    found, excuses = [Observer.of(s, "firer")], []
    # An unmarked spotter loses less by spotting, so it is asked first.
    for index, spotter in sorted(enumerate(s.spotters), key=lambda each: each[1].marker != "none"):
        if why := refusal(phase.check_spotter, book, f"spotters.{index}", spotter, s.firer):
            excuses.append(why.text)
        else:
            found.append(Observer.of(s, f"spotters.{index}"))
    return found, excuses


def first_to_see(
    view: View, candidates: list[Observer], targets: Sequence[Hex], on_foot: bool = False
) -> Observer | None:
    """`on_foot` says that it is infantry who are looked for, and not just the hexes."""
    for each in candidates:
        if all(view.sees(each.at, at, (each.on_foot, on_foot)) for at in targets):
            return each
    return None


def check_reach(s: Shooting, book: Book, ability: Ability, at: Hex) -> None:
    firer, apart = s.firer, counted(hexes.distance(s.firer.at, at), "hex", "hexes")
    book.figures("firer", firer, "min_range", "max_range")
    band = f"{firer.title} fires at {firer.min_range} to {firer.max_range}"
    if not phase.in_range(firer, at):
        raise Forbidden(CLAUSES[ability], f"The range is {apart}, and {band}.")
    book.confirm(CLAUSES[ability], f"The range is {apart}: {band}.")
    if not hexes.in_arc(firer.at, firer.facing, phase.half_arc(book, firer), at):
        raise Forbidden("as.facing", "The target is outside the arc. Turn first: that is free.")


def observe(
    s: Shooting, book: Book, targets: Sequence[Hex], rule: str, on_foot: bool = False
) -> tuple[Observer, Changes]:
    """Who sees the hexes, and the markers that the shot earns. `rule` refuses if nobody does."""
    view, what = phase.view(s, book), "the target" if len(targets) == 1 else "all three hexes"
    markers: Changes = (("firer.marker", book.value("as.firer-marker")),)
    if seer := first_to_see(view, [Observer.of(s, "firer")], targets, on_foot):
        book.confirm(rule, capitalised(f"{s.firer.title} sees {what}, so it needs no spotter."))
        return seer, markers
    candidates, excuses = observers(s, book)
    if not (seer := first_to_see(view, candidates, targets, on_foot)):
        for each in candidates:
            for at in filter(None, [each.sight(view, at, on_foot).cut for at in targets]):
                text = f"The sight of {s.get(each.path).title} ends at {_described(s.patch(at))}."
                book.cite("as.sight.limit", text)
        for excuse in excuses:
            book.cite("as.spotter", excuse)
        raise Forbidden(rule, f"Neither {s.firer.title} nor a unit that may spot sees {what}.")
    book.cite(rule, capitalised(f"{s.firer.title} cannot see {what}, but its spotter can."))
    return seer, (*markers, (f"{seer.path}.marker", phase.spot(book, s.get(seer.path), s.firer)))


def _described(patch: Patch) -> str:
    holds = {
        spoken(patch.kind): patch.kind != "clear",
        f"level {patch.level}": patch.level,
        f"{patch.smoke} smoke": patch.smoke,
    }
    return noted(hex_name(patch.at), ", ".join(those_that_apply(holds)))


def attack_dice(s: Shooting, book: Book, ability: Ability) -> Pool:
    if not s.dice:
        book.figures("firer", s.firer, "attack")
    dice = pool(book, s.dice or s.firer.attack)
    if s.firer.marker == "attack":
        dropped = min(len(dice), book.number("as.attack-marker"))
        text = "The firer's attack marker drops its weakest die"
        book.modify("Attack dice", -dropped, "as.attack-marker", text)
        dice = dice[: len(dice) - dropped]
    if not dice:
        raise Forbidden(CLAUSES[ability], capitalised(f"{s.firer.title} has no dice to roll."))
    book.reckon(CLAUSES[ability], f"It rolls {listed(die.name for die in dice)}.")
    return dice


def weakened(s: Shooting, book: Book) -> bool:
    """Whether each of its dice counts only its stronger symbol."""
    if not s.firer.damage:
        return False
    book.figures("firer", s.firer, "strength")
    if weak := s.firer.half_strength and book.value("as.half-strength"):
        book.reckon(
            "as.half-strength", "At half strength, each die counts only its stronger symbol."
        )
    return bool(weak)


def tell_markers(dice: Dice, markers: Changes) -> None:
    for path, marker in markers:
        if marker != "none":
            firer = path == "firer.marker"
            text = f"The {'firer' if firer else 'spotter'} takes {MARKERS[str(marker)]}."
            dice.say(text, "as.firer-marker" if firer else "as.spotter-marker")


def turn(book: Book, path: str, piece: Piece, facing: int) -> str:
    """Refuse a unit that may not turn; otherwise cite the turn, and give it in words."""
    phase.check_present(piece)
    book.figures(path, piece, "kind")
    if piece.kind != "artillery":
        raise Forbidden(
            "as.facing", capitalised(f"{piece.title} is not artillery, so it may not turn.")
        )
    text = capitalised(f"{piece.title} turns to the vertex at {facing}°, free and with no marker.")
    book.cite("as.facing", text)
    return text


def reads(s: Shooting) -> Reads:
    target = "status", "damage", "dug_in", "immobilised"
    return {"spotters": ("status", "marker", "damage"), "target": target}


def _may_spot(_ground: object, book: Book, spotter: Piece, firer: Piece) -> bool:
    return not refusal(phase.check_spotter, book, "spotters.0", spotter, firer)


SPOTTERS = Minds(_may_spot, {"firer": ("at",)}, ("at", "status", "marker", "damage"))


def can_turn(s: Shooting) -> bool:
    return s.firer.kind == "artillery"


def turning_to(target: str, **more: Any) -> Order[Any]:
    """The order to face the hex at this path."""

    def face(s: Shooting, book: Book) -> Plan:
        facing = hexes.vertex_towards(s.firer.at, s.get(target))
        text = turn(book, "firer", s.firer, facing)
        return without_dice((("firer.facing", facing),), text, "as.facing")

    return Order("face", "Turn to the target", face, "firer", rolls=False, offered=can_turn, **more)
