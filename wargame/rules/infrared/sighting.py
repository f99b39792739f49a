"""Finding a target: turning the lamp on to it, and the Sighting Check."""

from math import dist
from typing import Any

from wargame.kit import DONE, Book, Forbidden, Plan, at_most, bearing, inches, turn, turn_at_most
from wargame.rules.infrared import checks, light
from wargame.rules.infrared.checks import SIGHTING, d20
from wargame.rules.infrared.night import Crewed, Night, acting, of
from wargame.rules.infrared.units import M54, PORTABLE, SPERBER


def check_target(s: Night, book: Book, role: str) -> None:
    if not s.target.alive:
        raise Forbidden("ir.sighting", "The target is already knocked out.")
    if cut := s.obstacle(book, s.piece(role).at, s.target.at):
        text = f"Neither IR nor the eye sees through the {cut.terrain.title}{cut.why}."
        raise Forbidden("ir.sighting", text)


def switch(s: Night, book: Book) -> Plan:
    """The rules put no cost on this, so it spends nothing."""
    piece = s.piece(s.bearer)
    if light.shining(book, piece):
        dark = of(s.bearer, lamp_on=False, driver_lamp_on=False)
        return Plan(
            "switch off", "ir.active", "The lamps go off, and betray nothing.", {DONE: dark}
        )
    if not light.spotlight(book, piece):
        raise Forbidden(s.system.damage, "The lamp is out of action.")
    text = "The lamp comes on, for any imager that it shines at to see."
    return Plan("switch on", "ir.active", text, {DONE: of(s.bearer, lamp_on=True)})


def swing(s: Night, book: Book, role: str = "") -> Plan:
    """Turns a lamp towards the target: the bearer's, unless another piece is named."""
    role = role or s.bearer
    piece, changes = s.piece(role), acting(s, role, at_viewer=True)
    if not (system := piece.system):
        raise Forbidden("ir.rigs", f"{piece.title} has no lamp to swing.")
    pointing, wanted = piece.heading + piece.lamp, bearing(piece.at, s.target.at)
    if at_most(abs(turn(pointing, wanted)), 0):
        raise Forbidden(system.swing, "The lamp already points at the target.")
    most = book.degrees(system.value("turn"))
    turned = turn_at_most(pointing, wanted, most)
    part = "heading" if system is PORTABLE else "lamp"
    changes[f"{role}.{part}"] = round(piece.get(part) + turned, 9) % 360
    text = f"{piece.user} spends an action swinging the lamp"
    text += f", {most:g}° at most." if most < 180 else " on to the target."
    if system is SPERBER:
        changes |= of(role, contact="none")
        text += " Sighting takes another."
    return Plan("swing", system.swing, text, {DONE: changes})


def light_up(s: Night, book: Book) -> dict[str, Any] | None:
    """What must be switched on to light the target: nothing if it is lit; None if nothing will."""
    if s.target_lit_by(book):
        return {}
    for role in s.roles:
        if (beam := light.spotlight(book, s.piece(role))) and beam.lights(s, book, s.target.at):
            return of(role, lamp_on=True)
    return None


def why_dark(s: Night, book: Book) -> tuple[str, str]:
    """The clause by which the bearer's lamp does not light the target, and the reason."""
    piece = s.piece(s.bearer)
    if not (beam := light.spotlight(book, piece)):
        return s.system.damage, "The lamp is out of action, and no other lights the target."
    if cut := s.obstacle(book, piece.at, s.target.at):
        text = f"The {cut.terrain.title} cuts the light short of the target{cut.why}."
        return s.system.light, text
    where = "beside" if beam.faces(s.target.at) else "behind"
    where = where if at_most(dist(piece.at, s.target.at), beam.length) else "beyond"
    return s.system.light, f"The target is {where} the light, which is {_size(beam)}."


def _size(beam: light.Beam) -> str:
    return f"{inches(beam.width)} wide by {inches(beam.length)}"


def cite_light(s: Night, book: Book) -> None:
    bearer = s.target_lit_by(book)
    assert bearer and bearer.system
    main = light.spotlight(book, bearer) if bearer.lamp_on else None
    if main and main.covers(s.target.at):
        book.confirm(bearer.system.light, f"{bearer.title} lights the target: {_size(main)}.")
    else:
        book.cite("ir.driver", f"{bearer.title}'s driver lights the target with his own lamp.")


def sight(s: Night, book: Book) -> Plan:
    piece, changes = s.piece(s.shooter), acting(s, s.shooter, at_viewer=True)
    if not (system := piece.system):
        raise Forbidden("ir.sighting", f"{piece.title} has no imager, so IR shows it nothing.")
    check_understood(s)
    check_target(s, book, s.shooter)
    if not light.viewer_works(book, piece):
        raise Forbidden(system.damage, "The viewer is out of action along with its lamp.")
    if (switched := light_up(s, book)) is None:
        raise Forbidden(*why_dark(s, book))
    cite_light(s.after(switched), book)
    if system is SPERBER:
        book.cite(system.light, "The commander is exposed for as long as he uses the viewer.")
    if piece.spotlight != "working":
        book.cite(system.damage, "The lamp is out, but the viewer works by another's light.")
    found = of(s.shooter, contact="by-ir", aimed=True) | _with_commander(s, book, s.shooter)
    text = f"{piece.user} spends an action on a Sighting Check, as if by day."
    text += " The lamp is switched on for it." if switched else ""
    return _search(s, book, s.shooter, "sight", "ir.sighting", text, changes | switched, found)


def look(s: Night, book: Book) -> Plan:
    """The ordinary Sighting Check, with no help from IR."""
    piece, changes = s.piece(s.shooter), acting(s, s.shooter)
    check_understood(s)
    check_target(s, book, s.shooter)
    checks.modify(book, SIGHTING, "ir.penalty.low-light", "ir.sighting", "Low light")
    found = of(s.shooter, contact="by-eye", aimed=scope_helps_in_the_dark(s, book))
    found |= _with_commander(s, book, s.shooter)
    text = f"{piece.title} spends an action searching the dark by eye."
    return _search(s, book, s.shooter, "sight by eye", "ir.sighting", text, changes, found)


def scope_helps_in_the_dark(s: Night, book: Book) -> bool:
    piece = s.piece(s.shooter)
    if piece.system is not PORTABLE:
        return False
    when = book.value("ir.infantry.scope-in-dark")
    helps = when == "always" or (when == "lamp-broken" and piece.spotlight != "working")
    if helps:
        book.cite("ir.fragile", "The weapon and its scope work without the lamp.")
    return bool(helps)


def driver_sights(s: Crewed, book: Book) -> Plan:
    piece, changes = s.piece(s.bearer), acting(s, s.bearer)
    if not (beam := light.driver_light(book, piece)):
        raise Forbidden("ir.driver", "The driver has no working IR to sight with.")
    if s.driving:
        raise Forbidden("ir.driver", "A driver cannot sight in an action in which he drives.")
    check_target(s, book, s.bearer)
    if not s.target_lit_by(book):
        if not beam.covers(s.target.at):
            raise Forbidden(
                "ir.driver", f"The target is outside the driver's light, {_size(beam)}."
            )
        changes |= of(s.bearer, driver_lamp_on=True)
    cite_light(s.after(changes), book)
    # Only an M54 or Tabby gunner has a sight of his own in which to pick up what the driver saw.
    shared = s.system is M54 and light.viewer_works(book, piece)
    found = of(s.bearer, contact="by-ir" if shared else "by-driver", aimed=shared)
    found |= _with_commander(s, book, s.bearer)
    text = "The driver, who is not driving, makes a Sighting Check as if by day."
    if not beam.covers(s.target.at):
        text += " The target is outside his own light, but his viewer shows it by another."
    return _search(s, book, s.bearer, "sight", "ir.driver", text, changes, found)


def _with_commander(s: Night, book: Book, role: str) -> dict[str, Any]:
    if (piece := s.piece(role)).system is not M54:
        return {}
    joins = "spends the same action on it" if piece.commander_joins else "takes no part in it"
    book.cite("ir.m54-commander", f"There is a Sighting Check, and the commander {joins}.")
    return of(role, no_commander=not piece.commander_joins)


def _search(
    s: Night,
    book: Book,
    role: str,
    verb: str,
    rule: str,
    text: str,
    changes: dict[str, Any],
    found: dict[str, Any],
) -> Plan:
    if s.contact(role) == "lost":
        book.cite("ir.resight", "The target left the light, so it has to be found again.")
    if s.piece(role).system is PORTABLE:
        checks.user_penalty(book, s.handled_by, SIGHTING, "sighting")
    need = checks.needed(book, SIGHTING, s.sighting)
    results = {"sighted": changes | found | of(role, watching=s.target.name), "unseen": changes}
    test = d20("sighting", SIGHTING, "to sight it", rule, need, *results)
    return Plan(verb, rule, text, results, test)


def is_baffled(s: Night) -> bool:
    """Whether the shooter holds a captured rig that he has yet to work out."""
    piece = s.piece(s.shooter)
    return s.handled_by.startswith("captured") and not piece.understood and bool(piece.system)


def check_understood(s: Night) -> None:
    if is_baffled(s):
        raise Forbidden("ir.captured", "A captured rig takes a Skill Check before it can be used.")
