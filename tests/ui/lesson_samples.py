"""A small lesson with a scene of each sort, which does not change when the shipped ones do."""

from balaf_gui.lessons.lesson import Lesson

SAMPLE = """\
format = 2
lesson = "Ripe <b>& ready"
summary = "A lesson of my own."

[scenarios]
line = '''
format = 1
title = "A line"
budget = 12
[dataset]
kind = "uniform-line"
[oracle]
kind = "perfect"
[[learners]]
kind = "epical"
[sweep]
preview_trials = 2
[sweep.axes]
budget = [4, 8]
'''
tiny = '''
format = 1
title = "Tiny"
budget = 2
[dataset]
kind = "tiny"
[oracle]
kind = "perfect"
[[learners]]
kind = "balaf-average"
'''
deck = '''
format = 1
title = "You"
budget = 5
[dataset]
kind = "shapes"
[oracle]
kind = "human"
[[learners]]
kind = "passive"
'''

[[scenes]]
title = "Opening"
scenario = "line"
step = 2
text = "It has made **{queries}** queries. <i>Plain</i> & simple."
notes = "Say {queries} aloud."

[[scenes]]
title = "Guess"
scenario = "line"
step = 5
question = "How many will it ask?"
choices = ["few", "many"]
result = "few"
text = "Surprise: {queries} queries, and {mean.queries} over {seeds} seeds."
notes = "Whisper it."

[[scenes]]
title = "Swept"
scenario = "line"
page = "sweep"

[[scenes]]
title = "Trees"
scenario = "tiny"
page = "trees"

[[scenes]]
title = "Your turn"
scenario = "deck"

[[scenes]]
title = "Afterwards"
scenario = "deck"
page = "debrief"
"""


def sample_lesson(folder, text=SAMPLE):
    path = folder / "mine.toml"
    path.write_text(text, encoding="utf-8")
    return Lesson.open(path)
