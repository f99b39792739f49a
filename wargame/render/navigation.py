"""The ways from one page to another."""

from functools import cache

from markupsafe import Markup

from wargame import rules
from wargame.core import catalogue
from wargame.play.learning import progress
from wargame.render import html
from wargame.render.environment import render
from wargame.render.svg import board_svg

_AT_THE_CLUB = {
    "scenarios": ("The umpire's table", "How does this fight go? Your recent games are here too."),
    "scenario-builder": ("Set up a battle", "Would this make a fair game?"),
    "rules-index": (
        "Index of rules",
        "Which rule was it? With a one-page reference for each game.",
    ),
    "rulebook": (
        "Check against my rulebook",
        "Put your own book's numbers in place of the guesses.",
    ),
}


def bar(page: str) -> Markup:
    """The top of a served page: the contents, and the other pages of its game."""
    group, pages = "At the club", {name: title for name, (title, _) in _AT_THE_CLUB.items()}
    if game := catalogue.game_with_page(page):
        group, pages = game.title, game.pages
    return render("bar.html", here=page, group=group, pages=pages)


def contents(marks: progress.Progress) -> Markup:
    """Every course under a picture of its game, and the next step in each that has been begun."""
    steps, listed = [], []
    for game in catalogue.games().values():
        with catalogue.sparing_the_others(game.id):
            listed.append((game, progress.course(game, marks), *_cover(game.id)))
            steps += [(game, step)] if (step := progress.next_step(game, marks)) else []
    faults = (html.problem(f"“{id}” is left out. {why}") for id, why in catalogue.FAULTS.items())
    return Markup().join(faults) + render(
        "contents.html", games=listed, steps=steps, club=_AT_THE_CLUB
    )


@cache
def _cover(id: str) -> tuple[Markup, str]:
    game = catalogue.games()[id]
    section = rules.section(game.front)
    board = section.scene(section.opening).boards[0]
    picture = html.image(board_svg(board, lettered=False), f"{game.title}: {section.lesson.title}")
    return picture, board.ground.fill
