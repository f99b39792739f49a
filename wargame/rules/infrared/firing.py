"""Shots: at a sighted target, and at a lamp that shines at the firer."""

from wargame.kit import DONE, Book, Dice, Forbidden, Plan, Test
from wargame.rules.infrared import checks, light, sighting
from wargame.rules.infrared.checks import TO_HIT, d20
from wargame.rules.infrared.night import Night, acting, of
from wargame.rules.infrared.units import M54, PORTABLE, SPERBER, UHU

AT_LAMP, GUT_CHECK = "Return fire at a lamp", "Half Gut Check"


def check_contact(s: Night, book: Book) -> None:
    sighting.check_understood(s)
    sighting.check_target(s, book, s.shooter)
    if s.contact(s.shooter) == "lost":
        raise Forbidden("ir.resight", "The target left the light: sight it again first.")
    if s.contact(s.shooter) == "none":
        raise Forbidden("ir.sighting", "The target has not been sighted: that is an action first.")


def direct(s: Night, book: Book) -> Plan:
    changes = acting(s, s.shooter, at_viewer=True)
    if s.piece(s.shooter).system is not SPERBER:
        raise Forbidden("ir.sperber-gunner", "Only a Sperber's commander directs his gunner.")
    check_contact(s, book)
    if s.contact(s.shooter) != "by-ir":
        raise Forbidden("ir.sperber-gunner", "The commander must first sight it in his own viewer.")
    text = "The commander spends an action directing the gunner, who has no viewer."
    return Plan("direct", SPERBER.fire, text, {DONE: changes | of(s.shooter, directed=True)})


def to_hit(s: Night, book: Book, *, lmg: bool = False) -> int:
    """What the shooter needs, as he stands. A Sperber's `lmg` follows the infantry's rules."""
    piece = s.piece(s.shooter)
    system = PORTABLE if lmg else piece.system
    rule = system.fire if system else "ir.sighting"
    as_by_day = piece.contact == "by-ir" and (piece.directed or system is not SPERBER)
    if not as_by_day:
        why = "Low light, the gunner undirected" if system is SPERBER else "Low light"
        dark = "ir.sighting" if system is PORTABLE else rule
        checks.modify(book, TO_HIT, "ir.penalty.low-light", dark, why)
    if system is SPERBER and as_by_day:
        checks.modify(book, TO_HIT, "ir.sperber.aim", rule, "Directed, in place of low light")
    elif system is PORTABLE and s.shots != "single":
        book.cite(rule, "Only a single shot gets the bonus for aiming.")
    elif system in (PORTABLE, M54) and piece.aimed:
        checks.modify(book, TO_HIT, system.value("aim"), rule, "Aimed, straight after sighting")
    if system is M54 and piece.no_commander:
        checks.modify(book, TO_HIT, "ir.penalty.no-commander", "ir.m54-commander", "No Commander")
    if system is PORTABLE:
        checks.user_penalty(book, s.handled_by, TO_HIT, "shots")
    return checks.needed(book, TO_HIT, s.to_hit)


def fire(s: Night, book: Book, *, lmg: bool = False) -> Plan:
    piece = s.piece(s.shooter)
    changes = acting(s, s.shooter, at_viewer=lmg or piece.directed)
    if piece.system is UHU:
        raise Forbidden(UHU.fire, "An Uhu lights targets for others; it has no gun to lay on them.")
    check_contact(s, book)
    if piece.directed and not lmg and book.value("ir.sperber.keeps-directing"):
        changes |= of(s.shooter, directed=True)
    rule = "ir.sperber-lmg" if lmg else piece.system.fire if piece.system else "ir.sighting"
    results = {"hit": changes | of("target", status="hit"), "miss": changes}
    test = d20("hit", TO_HIT, "to hit", rule, to_hit(s, book, lmg=lmg), *results)
    weapon = " the cupola LMG" if lmg else ""
    return Plan("fire", rule, f"{piece.title} spends an action firing{weapon}.", results, test)


def shoot_back(s: Night, book: Book) -> Plan:
    """The target fires on the bearer's lamp."""
    return _at_lamp(s, book, "target", s.bearer, s.enemy_to_hit)


def fire_at_lamp(s: Night, book: Book) -> Plan:
    """The shooter fires on the target's lamp."""
    sighting.check_understood(s)
    if s.piece(s.shooter).system is PORTABLE:
        checks.user_penalty(book, s.handled_by, AT_LAMP, "shots")
    return _at_lamp(s, book, s.shooter, "target", s.to_hit)


def _at_lamp(s: Night, book: Book, role: str, at: str, number: int) -> Plan:
    viewer, bearer, changes = s.piece(role), s.piece(at), acting(s, role, at_viewer=True)
    if not light.has_imager(book, viewer):
        raise Forbidden("ir.active", f"{viewer.title} has no imager, so cannot see an IR lamp.")
    if not light.sees_lamp(s, book, viewer, bearer):
        raise Forbidden("ir.active", f"{bearer.title} has no lamp shining at {viewer.title}.")
    side, gut = s.theirs if role == "target" else s.ours, None
    if any(light.shining(book, each) for each in side if each is not viewer):
        gut = checks.needed(book, GUT_CHECK, checks.half(book, s.gut))
        book.cite(
            "ir.friend",
            f"The lamp could be a friend's, so {viewer.title} must first pass a half Gut Check: "
            f"{checks.or_less(gut)}.",
        )
    checks.modify(book, AT_LAMP, "ir.penalty.no-target", "ir.active", "No Target")
    need = checks.needed(book, AT_LAMP, number)
    results = {"hit": changes | of(at, status="hit"), "miss": changes, "holds-fire": changes}
    test = Test("shot-at-lamp", AT_LAMP, "to hit the lamp's bearer", (_snap, gut, need), need)
    text = f"{viewer.title} sees {bearer.title}'s lamp, and may fire at it without sighting."
    return Plan("fire", "ir.active", text, results, test)


def _snap(dice: Dice, gut: int | None, need: int) -> str:
    if gut is not None and not checks.check(dice, GUT_CHECK, "ir.friend", gut, "fires", ""):
        return "holds-fire"
    return checks.check(dice, AT_LAMP, "ir.active", need, "hit", "miss")
