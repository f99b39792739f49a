"""An attack's dice (7.1, 7.1.2): any pre-roll, the attack, the defence, and the symbols left."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from wargame.kit import Dice, Die, Odds, exact, worked_out
from wargame.rules.assault.differences import Left, Scores, weights_left
from wargame.rules.assault.symbols import Cancelling, Count, Handful, Pool, Symbols, symbols


class Strike(NamedTuple):
    attack: Pool
    defence: Pool
    cancelling: Cancelling
    pre_roll: bool = False
    above: Pool | None = None
    """A vehicle's defence after a critical."""
    read_on_pre_roll: bool = False
    """That critical is looked for in the pre-roll, not in the attack."""
    weakened: bool = False


class PreRoll(Handful[tuple[Pool, bool]]):
    """Gives the dice that show damage or a critical, and whether there was a critical."""

    def judge(self, fallen: list[Symbols]) -> tuple[Pool, bool]:
        kept = tuple(die for die, face in zip(self.pool, fallen, strict=True) if face.hits)
        return kept, any(face.critical for face in fallen)

    def tell(self, result: tuple[Pool, bool]) -> str:
        return f"{len(result[0])} of {len(self.pool)} kept"


def attack_roll(dice: Dice, strike: Strike) -> tuple[Symbols, bool]:
    """The attack's symbols, and whether they come down on top of a vehicle."""
    kept, early = strike.attack, False
    if strike.pre_roll:
        kept, early = dice.roll("Pre-roll", "as.pre-roll", PreRoll(kept))
    attack = dice.roll("Attack", "as.indirect", Count(kept, strike.weakened))
    critical = early if strike.pre_roll and strike.read_on_pre_roll else attack.critical > 0
    return attack, critical and strike.above is not None


def _odds(strike: Strike) -> Odds[Left]:
    """Dice fall independently, so `attack_roll` is followed for each alone and they are added."""
    alone = {die: exact(attack_roll, strike._replace(attack=(die,))) for die in set(strike.attack)}
    anyhow = [_scores(alone[die], (False, True)) for die in strike.attack]
    if strike.above is None:
        return Odds(_against(anyhow, strike.defence, strike))
    # The attacks that come from above are all the attacks, less those in which no die does.
    level = [_scores(alone[die], (False,)) for die in strike.attack]
    weights: Counter[Left] = Counter()
    for attack, defence, scale in (
        (level, strike.defence, _ways(strike.above)),
        (anyhow, strike.above, _ways(strike.defence)),
        (level, strike.above, -_ways(strike.defence)),
    ):
        weights.update({left: n * scale for left, n in _against(attack, defence, strike).items()})
    return Odds(weights)


def _scores(die: Odds[tuple[Symbols, bool]], from_above: tuple[bool, ...]) -> Scores:
    scores: Counter[tuple[int, int, int]] = Counter()
    for (face, above), weight in die.weights.items():
        if above in from_above:
            scores[face] += weight
    return scores


def _against(attack: list[Scores], defence: Pool, strike: Strike) -> dict[Left, int]:
    against = [Counter((-c, -d, -s) for c, d, s in map(symbols, die.faces)) for die in defence]
    return weights_left([*attack, *against], strike.cancelling)


def _ways(dice: Sequence[Die]) -> int:
    return prod(len(die.faces) for die in dice)


@worked_out(_odds)
def symbols_left(dice: Dice, strike: Strike) -> Left:
    attack, from_above = attack_roll(dice, strike)
    if not any(attack):
        dice.say("The attack has no symbols, so there is nothing to defend against.")
        return 0, 0, False
    if strike.above is None:
        defence = dice.roll("Defence", "as.symbols", Count(strike.defence))
    else:
        side, pool = ("above", strike.above) if from_above else ("flank", strike.defence)
        defence = dice.roll(f"Defence ({side})", "as.vehicle-facing", Count(pool))
    left = strike.cancelling.cancel(attack, defence)
    dice.say(f"Left after cancelling: {left}.", "as.cancelling.downwards")
    return left.critical, left.damage, left.suppression > 0


def chance_of_damage(strike: Strike) -> Fraction:
    return exact(symbols_left, strike).chance(lambda left: left[0] + left[1])
