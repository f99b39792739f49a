"""The odds of a whole scenario: exact where that is quick, and otherwise an estimate."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

from wargame.core.fields import checked_number
from wargame.core.ruling import Measure, Ruling
from wargame.dice import Odds
from wargame.errors import InputError, quoted
from wargame.play.battle import limits
from wargame.play.battle.playing import Play
from wargame.play.battle.scenario import Scenario
from wargame.play.battle.setup import RESULTS, Result
from wargame.play.forecasts.chances import Advice, Chances, Swing
from wargame.play.odds.outlook import Outlook, margin
from wargame.play.odds.run import seed_of
from wargame.play.odds.sample import Sample, Start
from wargame.play.odds.solve import Chain, Progress, TooManyStates
from wargame.play.odds.solver import Solver
from wargame.wording import counted, those_that_apply


class Forecast:
    """The odds from the start, with the first option taken at each decision, and from wherever its
    play has got to."""

    def __init__(
        self,
        play: Play,
        progress: Progress | None = None,
        *,
        plays: int | None = None,
        rough: bool = False,
        dice_of: Scenario | None = None,
    ) -> None:
        """So many `plays` are sampled even where the odds could be exact. A `rough` estimate comes
        at once, and is left for `refine` to improve. With the `dice_of` another scenario, the
        difference between the two is surer."""
        self.scenario: Scenario = play.scenario
        self.play = play
        self.chances = Chances(play.script, progress)
        self._forced, self._rough = checked_plays(plays), rough
        self._solver, self._start = self.chances.at(play.opening)
        if dice_of:
            self._solver.run.seed = seed_of(dice_of)
        chain = None if plays else self._solver.chain(0, [self._start.state])
        self._exact = chain.by_turn() if chain else []
        self.exact, self.states = bool(chain), chain.size if chain else 0
        self._samples: dict[Sample, None] = {}
        self._sample = None if chain else self._sampled(self._solver, self._start)

    def _sampled(self, solver: Solver[Any], start: Start) -> Sample:
        sample = solver.sample(start)
        wanted = self._forced or limits.PLAYS
        wanted = min(wanted, sample.first_deal) if self._rough else wanted
        solver.work(sample.grow(wanted, whatever_it_takes=bool(self._forced)))
        self._samples[sample] = None
        return sample

    def refine(self, plays: int = 0) -> Iterator[float]:
        """Improve each rough estimate that is in use, and yield the share done as it goes."""
        solver, start = self.chances.at(self.play.now)
        here = [] if self.ended or self._exactly_now() else [solver.sample(start)]
        for sample in (*here, *self._samples):
            wanted = plays or self._forced or limits.PLAYS
            yield from sample.grow(wanted, whatever_it_takes=bool(self._forced))

    @property
    def plays(self) -> int:
        """How many the odds were estimated from; 0 if they are exact."""
        return self._sample.plays if self._sample else 0

    @property
    def by_turn(self) -> list[Odds[Result]]:
        return self._sample.by_turn() if self._sample else self._exact

    @property
    def outlook(self) -> Outlook:
        end = self.by_turn[-1]
        return Outlook(end["win"], end["lose"], self.plays)

    @property
    def chance(self) -> Fraction:
        """Of winning."""
        return self.outlook.win

    @property
    def margin(self) -> float:
        return self.outlook.margin

    @property
    def survival(self) -> dict[str, Fraction]:
        """Each unit's chance of being in the fight when it ends."""
        found = self._exact_survival or self._survivors.survival()
        return {name: odds[True] for name, odds in found.items()}

    @property
    def survival_plays(self) -> int:
        """It takes more states than the result, so it may be an estimate when that is not."""
        return 0 if self._exact_survival else self._survivors.plays

    @property
    def survival_margin(self) -> float:
        return margin(self.survival.values(), self.survival_plays)

    @property
    def _survivors(self) -> Sample:
        return self._sample or self._sampled(self._solver, self._start)

    @cached_property
    def _exact_survival(self) -> dict[str, Odds[bool]]:
        run = self._solver.run
        with suppress(TooManyStates):
            if self.exact:
                ends = Chain(run, 0, [self._start.state], watching=run.vitals).ends()
                return {
                    name: ends.map(fighting).map(bool) for name, fighting in run.fighting.items()
                }
        return {}

    @property
    def left_out(self) -> str:
        """Says so if the odds pass over a move that is owed, or the spread of a move's dice."""
        run = self._solver.run
        owed = " and ".join(sorted(each.replace("_", " ") for each in run.owed))
        notes = {
            f"These odds leave out {owed}: the units stay where they were hit.": owed,
            "Moves are taken to go by the middle roll of their dice.": run.averages,
        }
        return " ".join(those_that_apply(notes))

    @property
    def odds(self) -> dict[str, dict[str, Fraction]]:
        return {name: dict(each.rows()) for name, each in self._measures().items()}

    @property
    def verdict(self) -> str:
        s = self.scenario
        return f"After {counted(s.turns, s.turn_name)}: {self.outlook.shares(s.us, s.them)}"

    def _measures(self) -> dict[str, Measure]:
        turns = {f"turn-{turn}": odds for turn, odds in enumerate(self.by_turn, start=1)}
        named = {"result": self.by_turn[-1], **turns}
        return {name: Measure(name, odds, RESULTS) for name, odds in named.items()}

    @property
    def ruling(self) -> Ruling:
        """The odds and what they rest on, in the form of any other answer."""
        basis = tuple(self._solver.run.basis())
        return Ruling("scenario", True, self.verdict, (), (), basis, self._measures())

    @cached_property
    def best(self) -> Fraction | None:
        """The chance of winning if each side takes its own best option at every decision. None if
        there are no decisions, or too much to work out exactly."""
        wanted = self.exact and self.chances.choosing
        found = self.chances.exact(self.play.moments[0], best=True) if wanted else None
        return found.win if found else None

    @property
    def ended(self) -> bool:
        return self.play.over

    def _exactly_now(self) -> Outlook | None:
        now = self.play.now
        return self.chances.exact(now, best=True) or self.chances.exact(now)

    def now(self) -> Outlook:
        """From where the play stands, on what `assumes` says."""
        if not (self._rough or self._exactly_now()):
            self._sampled(*self.chances.at(self.play.now))
        return self.chances.outlooks([self.play.now])[0]

    @property
    def assumes(self) -> str:
        return self.chances.assumes(self.play)

    def advice(self) -> list[Advice]:
        """The options of the decision that the play has come to, with the best for its side first.
        There are none if it is at no decision."""
        due = self.play.next
        return self.chances.advice(self.play.now) if due and due.line.step.options else []

    def swing(self) -> list[Fraction]:
        """The chance of winning by the first options, at the start and after each step played."""
        return [each.win for each in self.chances.outlooks(self.play.past, best=False)]

    def review(self) -> list[Swing]:
        """Each step played, with its effect on the chances split into choice and luck."""
        return self.chances.review(self.play.past)

    def standing(self) -> str:
        """How the play stands now, in a sentence."""
        s, play = self.scenario, self.play
        if play.held:
            return str(play.held)
        if self.ended:
            return s.ending(play.result)
        return self.now().shares(s.us, s.them)

    def to_dict(self) -> dict[str, Any]:
        """The forecast as plain data, ready for JSON."""
        swing, due = self.chances.outlooks(self.play.past, best=False), self.play.next
        return self.ruling.to_dict() | {
            "title": self.scenario.title,
            "exact": self.exact,
            "states": self.states,
            "plays": self.plays,
            "margin": self.margin,
            "survival": {name: str(chance) for name, chance in self.survival.items()},
            "survival_margin": self.survival_margin,
            "left_out": self.left_out,
            "snag": str(self.play.held or ""),
            "best": None if self.best is None else str(self.best),
            "assumes": self.assumes,
            "advice": [
                {
                    "option": each.option,
                    "title": each.title,
                    "by": "them" if due and due.line.theirs else "us",
                    "win": str(each.outlook.win),
                    "lose": str(each.outlook.lose),
                    "margin": each.outlook.margin,
                    "close": each.close,
                }
                for each in self.advice()
            ],
            "swing": [str(each.win) for each in swing],
            "swing_margins": [each.margin for each in swing],
            "review": [
                {
                    "title": n.title,
                    "by": n.by,
                    "choice": str(n.choice),
                    "luck": str(n.luck),
                    "margin": n.margin,
                }
                for n in self.review()
            ],
        }

    def __repr__(self) -> str:
        return f"<Forecast {self.scenario.title!r}: {self.verdict}>"


def checked_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputError(f"should be a function, not {quoted(progress)}", "progress")


def checked_plays(plays: int | None) -> int:
    return 0 if plays is None else int(checked_number(plays, 1, limits.MOST_PLAYS, True, "plays"))


def forecast(
    scenario: Scenario, progress: Progress | None = None, plays: int | None = None
) -> Forecast:
    checked_progress(progress)
    return Forecast(Play(scenario), progress, plays=plays)
