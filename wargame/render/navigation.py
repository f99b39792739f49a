"""The ways from one page to another."""

from markupsafe import Markup

from wargame import rules
from wargame.core import catalogue
from wargame.core.catalogue import Game
from wargame.render import html
from wargame.render.environment import render
from wargame.render.svg import board_svg

_AT_THE_CLUB = {
    "scenarios": "The umpire's table",
    "scenario-builder": "Set up a battle",
    "rules-index": "Index of rules",
}


def bar(page: str) -> Markup:
    """The top of a served page: the contents, and the other pages of its game."""
    group, pages = "At the club", _AT_THE_CLUB
    if page in catalogue.lessons():
        game = catalogue.game_of(page)
        group, pages = game.title, {id: lesson.title for id, lesson in game.lessons.items()}
    return render("bar.html", here=page, group=group, pages=pages)


def contents() -> Markup:
    """Every section, by game, under a picture of the game."""
    return render("contents.html", games=[(g, *_cover(g)) for g in catalogue.games().values()])


def _cover(game: Game) -> tuple[Markup, str]:
    section = rules.section(game.cover)
    board = section.scene(section.opening).boards[0]
    picture = html.image(board_svg(board, lettered=False), f"{game.title}: {section.lesson.title}")
    return picture, board.ground.fill
