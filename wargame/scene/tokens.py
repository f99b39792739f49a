"""Outlines of vehicles, guns and infantry, for any game's board."""

from math import ceil, cos, pi, sin

from wargame.scene import inks
from wargame.scene.shapes import Area, Grip, Label, Shape
from wargame.table.angles import Point, ahead
from wargame.table.shapes import corners, mirrored, placed


def colours(enemy: bool, wrecked: bool) -> tuple[inks.Ink, inks.Ink]:
    """For the body of a piece, and for what is on top of it."""
    body, top = (inks.ENEMY, inks.ENEMY_TOP) if enemy else (inks.FRIEND, inks.FRIEND_TOP)
    return inks.WRECK if wrecked else body, top


def disc(centre: Point, radius: float, sides: int = 12) -> list[Point]:
    turns = (2 * pi * n / sides for n in range(sides))
    return [(centre[0] + radius * sin(turn), centre[1] + radius * cos(turn)) for turn in turns]


def name_tag(at: Point, size: float, text: str, heading: float = 0) -> Label:
    """A name just below a piece of this size, or above one whose nose would be in the way."""
    drop = (size / 2 + 1.3) * (-1 if 110 < heading < 250 else 1)
    return Label((at[0], at[1] - drop), text, or_above=2 * drop)


def nose(at: Point, heading: float, length: float) -> Grip:
    """For a piece of this length that has a `heading`."""
    return Grip("nose", at, heading, length / 2, lambda towards, _: {"heading": towards})


def hull(
    at: Point, heading: float, length: float, width: float, *, enemy: bool, wrecked: bool = False
) -> list[Shape]:
    """A hull between two tracks, pointed at the front."""
    front, side, track = length / 2, width / 2, width * 0.28
    half = [(front, 0), (front * 0.78, track), (front * 0.94, track), (front * 0.94, side)]
    half += [(-front, side), (-front, track), (-front * 0.9, track)]
    return [Area(colours(enemy, wrecked)[0], placed(at, heading, mirrored(half)[:-1]))]


def turret(at: Point, heading: float, width: float, barrel: float, *, enemy: bool) -> list[Shape]:
    """A turret, casemate or sponson, with a barrel that reaches `barrel` from its centre."""
    radius = width / 2
    bore = max(0.09, radius * 0.16)
    half = [(barrel, bore), (radius, bore), (radius * 0.85, radius * 0.6), (radius * 0.2, radius)]
    half += [(-radius * 0.6, radius * 0.9), (-radius, radius * 0.45)]
    return [Area(colours(enemy, False)[1], placed(at, heading, mirrored(half)))]


def gun(
    at: Point, heading: float, *, enemy: bool, size: float = 2, wrecked: bool = False
) -> list[Shape]:
    """A towed gun: wheels, a trail and a barrel."""
    body, _ = colours(enemy, wrecked)
    half = [(0.08, 0.3), (0.25, 0.3), (0.25, 0.45), (-0.25, 0.45), (-0.25, 0.3), (-0.08, 0.3)]
    half += [(-0.08, 0.12), (-0.7, 0.06)]
    barrel = turret(at, heading, size * 0.3, size * 0.8, enemy=enemy)
    return [Area(body, placed(at, heading, mirrored(half, size))), *barrel]


def team(
    at: Point,
    heading: float = 0,
    *,
    enemy: bool,
    size: float = 2,
    wrecked: bool = False,
    men: int = 3,
) -> list[Shape]:
    """An infantry base with a figure for each man, in ranks with the shortest in front."""
    body, top = colours(enemy, wrecked)
    abreast = ceil(men**0.5) or 1
    ranks, pace = ceil(men / abreast), size * 0.86 / max(3, abreast)
    shapes: list[Shape] = [Area(body, corners(at, heading, size * 0.75, size))]
    for man in range(men):
        rank, file = divmod(man, abreast)
        right = file - (min(abreast, men - rank * abreast) - 1) / 2
        figure = ahead(at, heading, (rank - (ranks - 1) / 2) * pace * 0.8, right * pace)
        shapes.append(Area(top, disc(figure, pace * 0.38, 8)))
    return shapes
