"""What a panel offers for learning a rule and settling a dispute."""

from wargame.views.learning.examples import Examples
from wargame.views.learning.house import MyRules
from wargame.views.learning.quiz import Quiz
from wargame.views.learning.rulings import CopyText, WhatMatters, notices
from wargame.views.learning.tasks import Tasks
from wargame.views.learning.what_if import Sweep, WhatIf

__all__ = [
    "CopyText",
    "Examples",
    "MyRules",
    "Quiz",
    "Sweep",
    "Tasks",
    "WhatIf",
    "WhatMatters",
    "notices",
]
