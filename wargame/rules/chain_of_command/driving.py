"""How far the movement dice take a vehicle (section 11)."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from wargame.kit import Book, Dice, OnTable, inches, signed
from wargame.rules.chain_of_command.units import Vehicle

Going = Literal["open", "broken"]


def pace(book: Book, path: str, vehicle: Vehicle, ground: Going) -> tuple[int, int]:
    """Inches for each pip, and extra inches for each die."""
    if ground == "broken":
        return 1, 0
    book.figures(path, vehicle, "speed")
    if vehicle.speed == "wheeled":
        return book.number("coc.movement.wheeled"), 0
    return 1, book.number(f"coc.movement.bonus.{vehicle.speed}")


def distance(dice: Dice, count: int, per_pip: int, per_die: int) -> int:
    rolled = dice.total("Movement", "coc.moving", count)
    if count and per_die:
        dice.say(f'Its speed is worth {signed(per_die)}" on each die.')
    return rolled * per_pip + count * per_die


class Room(NamedTuple):
    """How far a vehicle can go one way, and what it then meets."""

    length: float
    stop: str

    def short_of(self, wanted: float) -> str:
        """A remark on a move that it cuts short."""
        cut = f", where it meets {self.stop}, short of the {inches(wanted)} that it had"
        return cut if self.length < wanted else ""


def barred(vehicle: Vehicle) -> str:
    """The value that lists what it cannot enter."""
    return f"coc.impassable.{'wheels' if vehicle.speed == 'wheeled' else 'tracks'}"


def room(
    s: OnTable, book: Book, vehicle: Vehicle, heading: float, others: Iterable[Vehicle]
) -> Room:
    """Up to another vehicle, the edge, or terrain that it cannot enter."""
    start, nose = vehicle.at, vehicle.length / 2
    met = [(s.distance_to(each.block, start, heading), f"the {each.called}") for each in others]
    met.append((s.table.to_edge(start, heading), "the table's edge"))
    stops = [Room(max(0, along - nose), what) for along, what in met if along is not None]
    if found := s.barrier(book, barred(vehicle), start, heading, vehicle.length):
        stops.append(Room(found[1], f"the {found[0].title}"))
    return min(stops)
