"""The parts of a course as HTML: tasks, worked examples, and the page that begins it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from markupsafe import Markup

from wargame.core.catalogue import Game, game_of
from wargame.core.section import Section
from wargame.core.teaching import Example, Task
from wargame.files.house_rules import HouseRules
from wargame.play.learning import progress
from wargame.play.learning.settings import told
from wargame.play.learning.tasks import Judged, Stage, stages
from wargame.render import html
from wargame.render.environment import render
from wargame.render.glossary import explainer


def setting(section: str, shown: Task | Example, *, usual: bool) -> Markup:
    """`usual` owns up that the reader's own numbers are not in use."""
    return explainer(game_of(section))(render("setting.html", it=shown, usual=usual))


def goals(it: Task, judged: Sequence[Judged], hint: str, *, done: bool, shown: bool) -> Markup:
    return render("goals.html", task=it, judged=judged, hint=hint, done=done, shown=shown)


def tasks_still(listed: Sequence[Task]) -> Markup:
    entry = Markup("<li><b>{0.title}.</b> {0.text}</li>")
    return Markup('<div class="wg"><ol>{}</ol></div>').format(
        Markup().join(map(entry.format, listed))
    )


def rolls(section: Section[Any], worked: Sequence[Stage], made: int) -> Markup:
    """The tray, after so many of an example's rolls."""
    last, coming = worked[made - 1] if made else None, next(iter(worked[made:]), None)
    given = {"last": last, "coming": coming, "made": made, "of": len(worked)}
    return explainer(game_of(section.id))(
        render("rolls.html", section=section, log=partial(html.log, values={}), **given)
    )


def examples_still(section: Section[Any]) -> Markup:
    listed = [(each, stages(section, each)) for each in section.lesson.teaching.examples]
    return render("examples.html", examples=listed)


def overview(game: Game, marks: progress.Progress, mine: HouseRules) -> Markup:
    """What its questions take as read, its pages in order, and its terms."""
    own, known = mine.settings(), game.values | game.readings
    controls = {id: known[id].control for id in game.primer}
    taken = [(id, c.label, c.help, told(c, own.get(c.path, c.value))) for id, c in controls.items()]
    terms = sorted(game.glossary.values(), key=lambda each: each.name.lower())
    pages = progress.course(game, marks)
    return render(
        "course.html", game=game, taken=taken, pages=pages, terms=terms, values=mine.values
    )
