"""A sweep's plotted measure as a LaTeX table that needs no package."""

import unicodedata
from functools import partial
from html.entities import codepoint2name

import numpy as np

from balaf_gui.core.arrays import Bools
from balaf_gui.core.measures import MEASURES
from balaf_gui.core.words import counted
from balaf_gui.sweeps.labels import axis_name, brief_value
from balaf_gui.sweeps.summary import Summary

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
"""LaTeX has commands for these letters, with the same names as HTML's entities."""
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*-`"}  # These would join a line's end or a ligature.
    | {sign: f"${sign}$" for sign in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"⊥": r"$\bot$", "−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "≈": r"$\approx$"}
    | {'"': r"\texttt{\char34}"}
    | {letter: rf"$\{codepoint2name[ord(letter)]}$" for letter in _GREEK}
)


def escaped(text: str) -> str:
    """Escape text for LaTeX. Scripts that pdfLaTeX lacks are left for XeLaTeX or LuaLaTeX."""
    words = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(filter(str.isprintable, words)).translate(_ESCAPES).replace("r̃", r"$\tilde r$")


def latex_table(summary: Summary) -> str:
    """Give a row to each setting and a column to each learner, or without axes a row to each."""
    plan = summary.plan
    cells = [_cells(summary, setting, leads) for setting, leads in enumerate(_leaders(summary))]
    names = list(dict.fromkeys(name for own in cells for name in own))
    if plan.axes:
        header = [*(axis_name(plan.document, path) for path in plan.axes), *names]
        rows = []
        for setting, own in zip(plan.settings, cells, strict=True):
            values = map(partial(brief_value, plan), plan.axes, setting.values)
            rows.append([*map(escaped, values), *(own.get(name, "--") for name in names)])
    else:
        header = ["Learner", MEASURES[summary.measure].final_title]
        rows = [[escaped(name), cell] for name, cell in cells[0].items()]
    left = max(len(plan.axes), 1)
    top, *body = (" & ".join(row) + r" \\" for row in [[*map(escaped, header)], *rows])
    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{_caption(summary)}}}",
        r"\medskip\renewcommand{\arraystretch}{1.15}",
        rf"\begin{{tabular}}{{{'l' * left}{'r' * (len(header) - left)}}}",
        *(r"\hline", top, r"\hline", *body, r"\hline"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _caption(summary: Summary) -> str:
    counts, measure = summary.trials, MEASURES[summary.measure]
    trials = "up to " * (len(set(counts[counts > 0])) > 1) + counted(summary.trials_done, "trial")
    kind = "median [quartiles]" if summary.by_median else "mean ± half of Student's 95% interval"
    name = measure.final_title + " in %" * (measure.form == "share")
    words = [escaped(f"{summary.plan.document.scenario.title}. {name}: {kind}, of {trials}.")]
    if summary.plan.learners > 1 and summary.trials_done > 1:
        words.append(r"Bold: the best mean, and any within the paired 95\% interval of it.")
    if summary.measure == "queries" and summary.capped.any():
        words.append(r"$^\ast$Some trials missed their goal, and count as the budget.")
    if summary.repeats.any():
        words.append(r"$^\dagger$All trials gave the same result.")
    return " ".join(words)


def _cells(summary: Summary, setting: int, leads: Bools) -> dict[str, str]:
    scale, digits = MEASURES[summary.measure].scale, MEASURES[summary.measure].digits
    cells = {}
    for learner, name in enumerate(summary.plan.settings[setting].scenario.captions):
        at = setting, learner
        centre, low, high = (scale * x[at] for x in (summary.centre, summary.low, summary.high))
        if np.isnan(centre):
            cells[name] = "--"
            continue
        cell = f"{centre:.{digits}f}"
        cell = rf"\mathbf{{{cell}}}" if leads[learner] else cell
        cell += r"^\ast" * bool(summary.measure == "queries" and summary.capped[:, *at].any())
        if summary.repeats[at]:
            cell += r"{}^\dagger"
        elif summary.by_median:
            cell += rf"\ [{low:.{digits}f}, {high:.{digits}f}]"
        elif not np.isnan(high):
            cell += rf" \pm {high - centre:.{digits}f}"
        cells[name] = f"${cell}$"
    return cells


def _leaders(summary: Summary) -> Bools:
    """Say which learners the one with the best mean does not beat. One that is alone leads none."""
    lead = summary.leads()[1]
    return (lead.low <= 1e-9) & (np.isfinite(lead.mean).sum(axis=1, keepdims=True) > 1)
