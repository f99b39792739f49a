"""The picture of each section, drawn with the functions that rule on it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from wargame.kit import (
    Area,
    Book,
    Chart,
    Grid,
    Hex,
    HexTerrain,
    Ink,
    Line,
    Ruling,
    Scene,
    Series,
    Shape,
    Throw,
    Tool,
    ahead,
    capitalised,
    counted,
    exact,
    hex_name,
    hexart,
    hexes,
    if_allowed,
    inks,
    percent,
    refusal,
    spoken,
    tokens,
)
from wargame.rules.assault import indirect, phase, shooting, smoke, support
from wargame.rules.assault.indirect import IndirectFire
from wargame.rules.assault.shooting import Shooting
from wargame.rules.assault.smoke import SmokeShot
from wargame.rules.assault.strike import chance_of_damage
from wargame.rules.assault.support import Action, SupportPhase
from wargame.rules.assault.symbols import COLOURS, RESTS_ON, Pool, listed, pool
from wargame.rules.assault.units import Piece

_SPOTTED = Ink(35, inks.YELLOW, inks.BLACK, reveals=True)

_CHOSEN = Ink(45, stroke=inks.BLACK, width=2.5)
_AFTER_TURNING = Ink(29, stroke=inks.RED, width=2.5, dashed=True, reveals=True)
_SPOTS_FOR = Ink(41, stroke=inks.BLUE, width=2.5, dashed=True, reveals=True)
_COLUMNS: dict[Action, str] = {
    "indirect-fire": "Indirect fire",
    "smoke": "Smoke",
    "spot": "Spot",
    "turn": "Turn",
}

_RIDERS = inks.Ink(54, inks.BLACK, inks.WHITE)

_ROLLED_FOR = Ink(35, stroke=inks.BLUE, width=2.5)
_SCREENED = Ink(45, stroke=inks.ORANGE, width=3)
_ENDS = Ink(46, inks.ORANGE, inks.BLACK)


def battery(s: Shooting) -> Iterator[Shape]:
    for piece in (s.firer, *s.spotters):
        yield from piece.token(enemy=False)


def placing(s: Shooting) -> list[Tool]:
    """Tools that put down the firer and the first spotter, or a spotter if there is none."""

    def spotter(at: Hex) -> dict[str, object]:
        return {"spotters.0.at": at} if s.spotters else {"spotters": (Piece(at=at),)}

    return [s.placing("Firer", "firer.at"), s.tool("Spotter", spotter)]


def spotted_hexes(spotted: Iterable[Hex]) -> Iterator[Area]:
    return (
        Area(_SPOTTED, tokens.disc(hexes.centre(at), 0.3, 4), "Only through a spotter")
        for at in spotted
    )


def sight_lines(
    s: Shooting, book: Book, targets: Sequence[Hex], on_foot: bool = False
) -> Iterator[Shape]:
    """The firer's line to the first hex and, if it needs one, its spotter's."""
    view = phase.view(s, book)
    candidates, _ = shooting.observers(s, book)
    seer = shooting.first_to_see(view, candidates, targets, on_foot)
    for eye in dict.fromkeys([candidates[0], seer or candidates[-1]]):
        # Of several hexes, show one that is hidden, since that is what stops the shot.
        at = max(targets, key=lambda each: eye.sight(view, each, on_foot).blocked)
        yield from hexart.sight_line(eye.at, at, eye.sight(view, at, on_foot))


def handful(label: str, rule: str, dice: Pool) -> Throw:
    """Dice that have yet to be rolled."""
    return Throw(label, rule, dice, ("?",) * len(dice), listed(die.name for die in dice))


def faces(book: Book) -> Iterator[Throw]:
    """All six faces of each of the four dice."""
    for die in pool(book, COLOURS):
        dice = (die,) * len(die.faces)
        yield Throw(f"{die.name.capitalize()} die", f"as.faces.{die.name}", dice, die.faces)


def draw_support(s: SupportPhase, ruling: Ruling) -> Scene:
    book, able = Book(s), support.firers(s)
    # In map order, so that choosing another unit does not shuffle the table.
    units = sorted(phase.pieces(s), key=lambda each: each[1].at)
    tools = [
        s.tool("Choose a unit", lambda at: _chosen(s, at)),
        s.placing("Place it", "acting.at"),
        s.tool("Add or remove a unit", lambda at: _toggled(s, at)),
        *s.painting(),
    ]
    board = s.board(
        *_arcs(s, book),
        *_links(s, book, able),
        hexart.outline(_CHOSEN, s.acting.at, "Chosen unit"),
        *(shape for _, piece in units for shape in piece.token(enemy=False)),
        tools=tools,
    )
    rows = [
        [f"{hex_name(piece.at)} {piece.unit}", *(_cell(s, book, path, n, able) for n in _COLUMNS)]
        for path, piece in units
    ]
    title = "What each unit may do. None may move, react or fire directly"
    now = [path for path, _ in units].index("acting")
    return Scene([board], grids=[Grid(title, ["Unit", *_COLUMNS.values()], rows, now)])


def _chosen(s: SupportPhase, at: Hex) -> dict[str, Any]:
    for index, piece in enumerate(s.others):
        if piece.at == at:
            return {"acting": piece, f"others.{index}": s.acting}
    return {}


def _toggled(s: SupportPhase, at: Hex) -> dict[str, Any]:
    rest = tuple(each for each in s.others if each.at != at)
    empty = rest == s.others and at != s.acting.at
    return {"others": (*rest, Piece(at=at)) if empty else rest}


def _arcs(s: SupportPhase, book: Book) -> Iterator[Shape]:
    piece = s.acting
    if piece.eliminated or not piece.support:
        return
    legend = "In its arc and range" if piece.kind == "artillery" else "In its range"
    yield Area(inks.zone(inks.SKY), hexart.region(phase.covered(s, book, piece)), legend)
    if s.action == "turn" and piece.kind == "artillery":
        after = phase.covered(s, book, piece.changed({"facing": s.turn_to}))
        yield Area(_AFTER_TURNING, hexart.region(after), "After turning")


def _links(s: SupportPhase, book: Book, able: list[Piece]) -> Iterator[Shape]:
    """Who may spot for the chosen unit, and for whom it may."""
    pairs = [(s.acting, each) for each in able if each is not s.acting]
    if s.acting in able:
        pairs += [(each, s.acting) for each in s.others]
    for spotter, firer in pairs:
        if not refusal(phase.check_spotter, book, "", spotter, firer):
            yield Line(
                _SPOTS_FOR, (hexes.centre(spotter.at), hexes.centre(firer.at)), "Spotter and firer"
            )


def _cell(s: SupportPhase, book: Book, path: str, action: Action, able: list[Piece]) -> str:
    case = s, book, path, action, able
    if why := refusal(support.attempt, *case):
        text = f"✗ {why.text}"
    else:
        text = "✓ To any vertex, free." if action == "turn" else f"✓ {support.attempt(*case).text}"
    return text.replace(capitalised(s.get(path).title), "It", 1)


def draw_indirect(s: IndirectFire, ruling: Ruling) -> Scene:
    book = Book(s)
    board = s.board(
        *odds_map(s, book),
        *sight_lines(s, book, [s.target.at], s.target.on_foot),
        *battery(s),
        *s.target.token(enemy=True),
        *_riders(s),
        tools=[s.placing("Target", "target.at"), *placing(s), *s.painting()],
    )
    return Scene([board], dice=[*(_handfuls(s, book) if ruling.allowed else ()), *faces(book)])


def odds_map(s: IndirectFire, book: Book) -> Iterator[Shape]:
    """The hexes that can be shelled, each with the chance to damage the target if it were there."""
    if not (attack := if_allowed(indirect.ready, s, book)):
        return
    view, (candidates, _) = phase.view(s, book), shooting.observers(s, book)
    grounds = {each.at: each.kind for each in s.terrain}
    alike: dict[tuple[HexTerrain, bool], list[Hex]] = defaultdict(list)
    spotted, hidden = [], []
    hindrance_counts, on_foot = bool(book.table("as.hindered-dice")), s.target.on_foot
    for at in phase.covered(s, book, s.firer):
        if seer := shooting.first_to_see(view, candidates, [at], on_foot):
            hindered = hindrance_counts and seer.sight(view, at, on_foot).hindrance > 0
            alike[grounds.get(at, "clear"), hindered].append(at)
            if seer.path != "firer":
                spotted.append(at)
        else:
            hidden.append(at)
    zones: dict[Fraction, tuple[list[Hex], dict[str, None]]] = defaultdict(lambda: ([], {}))
    for (ground, hindered), group in alike.items():
        strike = indirect.first_strike(s, book, attack, ground, hindered)
        zone, names = zones[chance_of_damage(strike)]
        zone += group
        names[spoken(ground)] = None
    for chance, (zone, names) in sorted(zones.items(), reverse=True):
        legend = f"{', '.join(names).capitalize()}: {percent(chance)}"
        yield Area(inks.by_chance(chance), hexart.region(zone), legend, chance)
    yield from spotted_hexes(spotted)
    yield Area(inks.SHADOW, hexart.region(hidden), "Out of sight")


def _riders(s: IndirectFire) -> Iterator[Shape]:
    if s.aboard:
        for side in (-0.4, 0, 0.4):
            seat = ahead(hexes.centre(s.target.at), s.target.facing, -0.85, side)
            yield Area(_RIDERS, tokens.disc(seat, 0.22, 8), "Tank riders")
    for riders in s.riders:
        if riders.dismounted or riders.eliminated:
            # They are drawn beside the tank, where they would hide neither it nor its name.
            beside = riders.model_copy(update={"at": hexes.step(s.target.at, 0)})
            yield from beside.token(enemy=True)


def _handfuls(s: IndirectFire, book: Book) -> Iterator[Throw]:
    strike = indirect.aim(s, book)[0].first.strike
    yield handful("Attack", "as.indirect", strike.attack)
    if strike.above is None:
        yield handful("Defence", "as.symbols", strike.defence)
    else:
        yield handful("Defence (flank)", "as.vehicle-facing", strike.defence)
        yield handful("Defence (above)", "as.vehicle-facing", strike.above)


def draw_smoke(s: SmokeShot, ruling: Ruling) -> Scene:
    book, screened = Book(s), s.hexes(s.target_hex)
    tools = [
        s.placing("Target hex", "target_hex"),
        *(_side_tool(s, name) for name in ("second", "third")),
        s.placing("Line from", "line_from"),
        s.placing("Line to", "line_to"),
        *placing(s),
        *s.painting(smoke=book.number("as.smoke.most")),
    ]
    board = s.board(
        *_reach(s, book),
        *(Area(_ROLLED_FOR, hexart.region([at]), "Hexes to roll for") for at in screened),
        *(
            hexart.name_tag(at, name)
            for at, name in zip(screened, ("1st", "2nd", "3rd"), strict=True)
        ),
        *sight_lines(s, book, screened),
        *_line(s, book),
        *battery(s),
        tools=tools,
    )
    view, line = phase.view(s, book), (s.line_from, s.line_to)
    now = f"The line is {smoke.in_a_word(view.sight(*line))} now."
    if not ruling.allowed:
        if s.turns and any(view.smoke.values()):
            left = {at: phase.thinned(book, n, s.turns) for at, n in view.smoke.items()}
            later = smoke.in_a_word(view.sight_through(left, *line))
            now += f" In {counted(s.turns, 'turn')} it will be {later}."
        return Scene([board], dice=list(faces(book)), now=now)
    shot = smoke.screen_of(s, book, smoke.ready(s, book))
    dice = [handful("Smoke", "as.smoke-roll", shot.pool), *faces(book)]
    return Scene([board], [_thinning(s, book, shot)], dice=dice, now=now)


def _side_tool(s: SmokeShot, name: str) -> Tool:
    label = f"{name.capitalize()} hex"
    return s.tool(label, lambda at: {name: smoke.side_towards(s.target_hex, at)})


def _reach(s: SmokeShot, book: Book) -> Iterator[Shape]:
    """Where the target hex may be, with the other two on the same sides of it."""
    if not if_allowed(smoke.ready, s, book):
        return
    view, (candidates, _) = phase.view(s, book), shooting.observers(s, book)
    seers = {
        at: shooting.first_to_see(view, candidates, screened)
        for at in phase.covered(s, book, s.firer)
        if all(map(s.map.holds, screened := s.hexes(at)))
    }
    seen = {at: seer for at, seer in seers.items() if seer}
    yield Area(inks.zone(inks.SKY), hexart.region(seen), "May be the target hex")
    yield from spotted_hexes(at for at, seer in seen.items() if seer.path != "firer")
    yield Area(inks.SHADOW, hexart.region(seers.keys() - seen), "Not all three in sight")


def _line(s: SmokeShot, book: Book) -> Iterator[Shape]:
    """The line to be screened, and the hexes that count against it as the map stands."""
    ends = hexes.centre(s.line_from), hexes.centre(s.line_to)
    yield Line(_SCREENED, ends, "Line to screen")
    yield from (Area(_ENDS, tokens.disc(end, 0.5), "Its ends") for end in ends)
    yield from hexart.sight_rings(phase.view(s, book).sight(s.line_from, s.line_to))


def _thinning(s: SmokeShot, book: Book, shot: smoke.Screen) -> Chart:
    laid, turns = exact(smoke.lay, shot), range(max(shot.most, s.turns) + 1)
    states = [smoke.sight_after(s, book, laid, turn) for turn in turns]
    series = [
        Series("Blocked", turns, [float(each["blocked"]) for each in states]),
        Series("Blocked or hindered", turns, [float(1 - each["clear"]) for each in states]),
    ]
    title = f"The line as the smoke thins (rests on {RESTS_ON})"
    return Chart(title, "Turns later", series, marker=s.turns)
