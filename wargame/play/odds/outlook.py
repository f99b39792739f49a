"""The chances of winning and losing, and how far an estimate of them can be trusted."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, sqrt
from typing import NamedTuple

from wargame.wording import percent

Z = 1.959964
"""Standard errors either side of a 95% interval."""


def margin(chances: Iterable[Fraction], plays: int) -> float:
    """Half the width of the widest of their 95% intervals; 0 for exact chances, which have no
    plays. Unlike the usual formula, Wilson's leaves some doubt about what was never seen."""
    spread = max((each * (1 - each) for each in chances), default=0)
    return Z * sqrt(plays * spread + Z**2 / 4) / (plays + Z**2) if plays else 0.0


def points(margin: float) -> str:
    """Rounded up, so as never to claim too much."""
    return f"±{ceil(margin * 1000) / 10:.1f}"


def estimated(margin: float, plays: int) -> str:
    return f"an estimate from {plays:,} play{'' if plays == 1 else 's'}, {points(margin)} points"


def share(chance: Fraction | float, plays: int) -> str:
    """An estimate is never shown as a certainty."""
    return percent(min(max(float(chance), 1e-9), 1 - 1e-9) if plays else chance)


class Outlook(NamedTuple):
    """For `us`."""

    win: Fraction
    lose: Fraction
    plays: int = 0
    """How many it was estimated from; 0 if it is exact."""

    @classmethod
    def counted(cls, won: int, lost: int, plays: int) -> "Outlook":
        return cls(Fraction(won, plays), Fraction(lost, plays), plays)

    @property
    def undecided(self) -> Fraction:
        return 1 - self.win - self.lose

    @property
    def score(self) -> Fraction:
        """What each side plays for, the one to raise it and the other to lower it."""
        return self.win + self.undecided / 2

    @property
    def margin(self) -> float:
        return margin((self.win, self.lose, self.undecided), self.plays)

    def chance(self, theirs: bool = False) -> str:
        """Of one side's winning, in words: "62.1%", or "about 62.1% ±0.5"."""
        chance = share(self.lose if theirs else self.win, self.plays)
        return f"about {chance} {points(self.margin)}" if self.plays else chance

    def shares(self, us: str, them: str) -> str:
        listed = [(us, self.win), (them, self.lose)]
        if self.undecided:
            listed.append(("undecided", self.undecided))
        text = ", ".join(f"{name} {share(chance, self.plays)}" for name, chance in listed)
        return f"{text} ({estimated(self.margin, self.plays)})" if self.plays else text
