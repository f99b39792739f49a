"""A script as a run. It keeps only the fields that some step or condition reads."""

from collections.abc import Iterator

from wargame.play.battle.position import Field, Position
from wargame.play.battle.script import Move, Script
from wargame.play.odds.packing import State
from wargame.play.odds.run import Fork, Run, fixed, upkeep_reads


class Scripted(Run):
    def __init__(self, script: Script, position: Position) -> None:
        setup, moves = script.scenario, [*script.moves(), *filter(None, [script.closing])]
        figures = {*fixed(position)}
        refitted = frozenset(name for m in moves for name, _ in m.touches(position) & figures)
        reads = {move: move.reads(position, refitted) for move in moves}
        suffered = {
            field
            for order in (move.order for move in moves)
            for field in (order.harm_reads(position, refitted) if order else ())
            if field[1] not in setup.ruleset.tallies
        }
        always = suffered.union(upkeep_reads(script.start), *(n.when.reads for n in script.lines))
        wanted = always.union(*reads.values())
        super().__init__(script.start, position, wanted, refitted)
        mask, needed = self.packing.mask, self.judged | self.vitals
        self._moot = [
            (mask([flag]), mask(wanted - still_read) & ~needed)
            for flag, still_read in _once_stopped(position, reads, always)
        ]

        options = {line: [self.of(move, line) for move in line.moves] for line in script.lines}
        at_the_end, turn = self.turn_end(script.closing), setup.first_turn
        self._places: list[int] = []
        for due in script.dues:
            while turn < due.turn:
                turn += 1
                self.forks += [Fork(turn, [each]) for each in at_the_end]
            self._places.append(len(self.forks))
            self.forks.append(Fork(turn, options[due.line], due.line.theirs))
            if self.upkeep:
                self.forks.append(Fork(turn, [self.upkeep]))
        self._places.append(len(self.forks))

    def fork_at(self, due: int, turn: int) -> int:
        return self._places[due]

    def plainest(self, state: State) -> State:
        """The state without the fields that only orders which are now stopped would read."""
        for flag, fields in self._moot:
            if state & flag:
                state &= ~fields
        return state


def _once_stopped(
    position: Position, reads: dict[Move, set[Field]], always: set[Field]
) -> Iterator[tuple[Field, set[Field]]]:
    """Each flag that will stop some orders for good, and the fields that are still read then."""
    stops = {
        move: (move.order.actors[0], move.order.order.stopped_by)
        for move in reads
        if move.order and move.order.order.stopped_by
    }
    touched = set[Field]().union(*(move.touches(position) for move in reads))
    for flag in {*stops.values()} - touched:
        if not position[flag[0]].get(flag[1]):
            going = (reads[m] for m in reads if stops.get(m) != flag or m.touches(position))
            yield flag, always.union([flag], touched, *going)
