"""What an exercise in a lesson's file may say. A goal's conditions are read, and never executed."""

import operator
import re
from collections.abc import Callable
from typing import Annotated, Any, Final, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from balaf_gui.core.errors import BalafError, nearest
from balaf_gui.core.measures import MEASURES
from balaf_gui.core.spec import Spec, parameters
from balaf_gui.lessons.markup import escaped, live_numbers
from balaf_gui.scenario.edits import parse_setting
from balaf_gui.scenario.schema import ScenarioSpec

_MEASURED = ("queries", "labels", "wasted", "epiphanies", "accuracy", "auac")
RESULTS: Final = {name: MEASURES[name].noun for name in _MEASURED} | {
    "converged": "converged",
    "greedy": "greedy's share of the best policy's value",
}
SIGNS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_CONDITION = re.compile(rf"\s*([\w.]+)\s*({'|'.join(SIGNS)})=?\s*(\S.*?)\s*")
_RESULT = re.compile(rf"({'|'.join(RESULTS)})(?:\.([0-9]))?")
_DRAWN = re.compile(r"^(oracle|dataset)$|\b(regions|strokes)\b")
KEYS_OF_KIND: Final = {
    "number": ("answer", "tolerance"),
    "choice": ("answer", "choices"),
    "text": (),
    "goal": ("goal", "may_change"),
}
Line = Annotated[str, Field(min_length=1, max_length=200)]


class RunResult(NamedTuple):
    name: str
    learner: int

    @classmethod
    def named(cls, name: object) -> "RunResult | None":
        found = _RESULT.fullmatch(name) if isinstance(name, str) else None
        return cls(found[1], int(found[2] or 0)) if found else None


class Condition(NamedTuple):
    subject: RunResult | str
    """A string is the path of a setting."""
    sign: str
    target: RunResult | float | bool | str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        """Read a condition such as "wasted.0 <= 3", or raise `ValueError`."""
        found = _CONDITION.fullmatch(text.replace("≤", "<=").replace("≥", ">=").replace("≠", "!="))
        if not found:
            raise ValueError(f'needs conditions such as "queries.0 <= 20", not "{text}"')
        name, sign, value = found.groups()
        subject, known = RunResult.named(name), [*RESULTS, *parameters(ScenarioSpec)]
        if not subject and (first := name.partition(".")[0]) not in parameters(ScenarioSpec):
            raise ValueError(f'has nothing named "{name}". {nearest(first, known).rstrip(".")}')
        try:
            target = parse_setting(f"{name}={value}")[1]
        except BalafError as error:
            raise ValueError(error.cause.rstrip(".")) from None
        target = RunResult.named(target) or target
        if not isinstance(target, RunResult | int | float | str) or (
            isinstance(target, str) and (subject or sign not in ("=", "!="))
        ):
            raise ValueError(f'needs a number such as 0.5, true, false or a result in "{text}"')
        return cls(subject or name, sign, target)


class Exercise(Spec):
    """A task for a student who works through the lesson alone: [homework](lessons.md#homework)."""

    kind: Literal["number", "choice", "text", "goal"]
    """How it is answered. The lecturer marks a text."""
    task: str = Field(min_length=1, max_length=2000)
    """What to do, with any markup but live numbers."""
    marks: int = Field(default=1, ge=0, le=100)
    """What it is worth."""
    choices: tuple[Line, ...] = Field(default=(), max_length=8)
    """The student picks one."""
    answer: str | float | None = None
    """The right number or choice. The students' copy has none."""
    tolerance: float = Field(default=0, ge=0)
    """A number may be this far from the answer."""
    goal: tuple[Line, ...] = Field(
        default=(),
        max_length=12,
        description='Conditions that must all hold, such as "oracle.beta = 0" or "auac.2 > '
        'auac.0". Each tests a setting by its path, or a result of a learner by its number: '
        f"{', '.join(f'`{name}`' for name in RESULTS)}.",
    )
    may_change: tuple[Line, ...] = Field(default=(), max_length=20)
    """The paths of the settings that may be changed to reach the goal, with all that is under them.
    * stands for any number."""
    solution: str = Field(default="", max_length=4000)
    """For whoever marks it. The lesson never shows it, and the students' copy has none."""

    @field_validator("task", "solution")
    @classmethod
    def _has_no_live_numbers(cls, markup: str) -> str:
        if live_numbers(markup):
            raise ValueError("cannot hold a live number. Put it in the scene's text")
        return markup

    @field_validator("goal")
    @classmethod
    def _are_conditions(cls, goal: tuple[str, ...]) -> tuple[str, ...]:
        for condition in goal:
            Condition.parse(condition)
        return goal

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        for key in ("answer", "tolerance", "choices", "goal", "may_change"):
            is_given = getattr(self, key) != parameters(Exercise)[key].default
            if is_given and key not in KEYS_OF_KIND[self.kind]:
                raise ValueError(f"is a {self.kind}, which has no {key}")
        if self.kind == "number" and isinstance(self.answer, str):
            raise ValueError("needs a number such as 0.5 for its answer, without quotes")
        if self.kind == "choice" and not 1 < len(set(self.choices)) == len(self.choices):
            raise ValueError("needs two or more different choices")
        if self.kind == "choice" and self.answer not in (None, *self.choices):
            raise ValueError("needs an answer that is one of its choices, in quotes")
        if self.kind == "goal" and not self.goal:
            raise ValueError('needs a goal, such as ["converged.0 = true"]')
        return self

    @property
    def conditions(self) -> list[Condition]:
        return [Condition.parse(each) for each in self.goal]

    @property
    def allows_drawing(self) -> bool:
        """Its goal may be reached with the tools for regions and paint, which show the truth."""
        return any(map(_DRAWN.search, self.may_change))

    @property
    def lacks_its_answer(self) -> bool:
        return self.kind in ("number", "choice") and self.answer is None

    @property
    def model_answer(self) -> str:
        answer = self.answer or ""
        if isinstance(self.answer, float):
            answer = f"{self.answer:.10g}" + f" ± {self.tolerance:g}" * bool(self.tolerance)
        return "\n".join(filter(None, (escaped(str(answer)), self.solution)))
