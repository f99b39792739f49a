"""The one error that users are meant to see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input, told in one line: the file, the field, and how to mend it."""

    def __init__(self, problem: str, field: str = "", file: str = "") -> None:
        self.problem, self.field, self.file = problem, field, file
        line = ": ".join(part for part in (file, field, problem) if part)
        super().__init__(" ".join(line.splitlines()))

    def within(self, parent: str) -> "InputError":
        """The same error, as seen from the table or list that holds the field."""
        return InputError(self.problem, ".".join(filter(None, (parent, self.field))), self.file)

    def in_file(self, file: object) -> "InputError":
        return InputError(self.problem, self.field, str(file))


@contextmanager
def inside(parent: str) -> Iterator[None]:
    """Name any bad field as part of `parent`."""
    try:
        yield
    except InputError as error:
        raise error.within(parent) from None


def quoted(value: object) -> str:
    """A user's value, short enough for a one-line message."""
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(what: str, name: object, known: Iterable[str], field: str = "") -> InputError:
    """The error for a name that is not among `known`, suggesting the nearest that is."""
    names = {each.casefold(): each for each in known}
    nearest = get_close_matches(str(name).casefold()[:100], names, n=1)
    listed = ", ".join(list(names.values())[:24]) + (", ..." if len(names) > 24 else "")
    mend = f"did you mean {names[nearest[0]]!r}?" if nearest else f"choose from {listed}"
    return InputError(f"unknown {what} {quoted(name)}; {mend}", field)
