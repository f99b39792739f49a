"""Writing a new game: a small package that works as it stands."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

from wargame.core import catalogue
from wargame.errors import InputError, quoted
from wargame.files import documents, workbook

_PATTERN = Path(str(files("wargame.files"))) / "new_game"
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9 _-]{0,29}")


def write(folder: Path) -> str:
    """The game takes the folder's name. Gives its id."""
    if not _NAME.fullmatch(folder.name):
        mend = "use up to 30 plain letters, digits, spaces and hyphens, and begin with a letter"
        raise InputError(f"{quoted(folder.name)} will not do; {mend}", "NAME")
    id = re.sub("[ _-]", "", folder.name).lower()
    if id in catalogue.games():
        raise InputError(f"there is already a game called {quoted(id)}; choose another", "NAME")
    title = " ".join(word[:1].upper() + word[1:] for word in re.split("[ _-]+", folder.name))
    words = {"id": id, "title": title.strip(), "package": f"wargame_{id}"}
    with documents.naming(folder):
        folder.mkdir(parents=True)
        for pattern in sorted(_PATTERN.rglob("*.txt")):
            name = pattern.relative_to(_PATTERN).with_suffix("").as_posix()
            file = folder / name.replace("package", words["package"]).replace("GAME", id)
            file.parent.mkdir(parents=True, exist_ok=True)
            documents.write(file, Template(pattern.read_text("utf-8")).substitute(words))
        package = folder / words["package"]
        (package / "notebooks").mkdir()
        for page, lesson in catalogue.game_in(package / "data", id).lessons.items():
            documents.write(package / "notebooks" / f"{page}.ipynb", workbook.plain_page(lesson))
    return id
