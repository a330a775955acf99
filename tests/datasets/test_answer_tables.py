"""Tables of answers, as labelling tools export them."""

import csv
import json

import numpy as np
import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from balaf_gui.core.errors import BalafError
from balaf_gui.core.events import ABSTAIN
from balaf_gui.datasets.base import Request
from balaf_gui.datasets.table import UserTable
from balaf_gui.explain.canvas import Canvas
from balaf_gui.explain.session import Session
from balaf_gui.recordings.tables import save_labels
from balaf_gui.scenario.build import build
from tests.helpers import experiment, finished

FRUIT = ("apple", "pear")
TEXTS = [f"{('red crisp', 'green soft')[n % 2]} fruit {'x' * (n + 2)} today" for n in range(20)]


def load(folder, content, seed=0, **keys):
    (folder / "t").write_text(content, encoding="utf-8")
    return UserTable(path="t", **keys).build(Request(seed, folder))


def said(item, person):
    """Cy is wrong about every fifth item."""
    return FRUIT[(item + (person == "cy" and item % 5 == 0)) % 2]


def long(header, row):
    rows = (
        row.format(n=n + 1, k=3 * n + k, who=who, text=text, said=said(n, who), true=FRUIT[n % 2])
        for n, text in enumerate(TEXTS)
        for k, who in enumerate(["ann", "bo", "cy"])
    )
    return "\n".join([header, *rows])


def wide(*names):
    rows = (
        f"{n + 1},{text},{said(n, 'ann')},{said(n, 'bo')},{said(n, 'cy')}"
        for n, text in enumerate(TEXTS)
    )
    return "\n".join([",".join(["id", "text", *names]), *rows])


def objects(content):
    header, *rows = (line.split(",") for line in content.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


STUDIO = long("id,annotation_id,annotator,lead_time,text,kind", "{n},{k},{who},{k}.5,{text},{said}")
CROWDS = {
    "ours": (long("item,labeller,answer,text", "{n},{who},{said},{text}"), {}),
    "Mechanical Turk": (
        long(
            "HITId,HITTypeId,Title,WorkerId,WorkTimeInSeconds,Input.text,Answer.fruit,Approve",
            "H{n},T,Sort some fruit,{who},{k},{text},{said}",
        ),
        {},
    ),
    "Toloka": (
        long(
            "INPUT:text\tOUTPUT:result\tGOLDEN:result\tASSIGNMENT:worker_id",
            "{text}\t{said}\t{true}\t{who}",
        ),
        {},
    ),
    "Label Studio": (STUDIO, {}),
    "capitals": (long("HITID,WORKERID,SENTENCE,ANSWER", "H{n},{who},{text},{said}"), {}),
    "a slip in a text": (STUDIO.replace("4.5,green", "4.5,Green", 1), {}),
    "a JSON array": (json.dumps(objects(STUDIO), indent=1), {}),
    "other names": (
        long("nr,von,urteil,satz", "{n},{who},{said},{text}"),
        {"item_column": "nr", "labeller_column": "von", "answer_column": "urteil"},
    ),
    "features that vary": (
        STUDIO,
        {"label": "kind", "features": ["lead_time", "annotator", "text"]},
    ),
    "numbered raters": (wide("rater 1", "rater 2", "rater 3"), {}),
    "named raters": (wide("ann", "bo", "cy"), {"labeller_columns": ["ann", "bo", "cy"]}),
}


@pytest.mark.parametrize("form", CROWDS)
def test_an_export_is_a_crowd_with_one_item_for_each_text(tmp_path, form):
    content, keys = CROWDS[form]
    data = load(tmp_path, content, **keys)
    assert (data.classes, len(data.pool), len(data.test)) == (FRUIT, 14, 6)
    assert len(data.identity.columns.features) == 1
    numbers = [TEXTS.index(data.card(item).text) for item in range(14)]
    assert data.pool.labels.tolist() == [n % 2 for n in numbers]
    assert [[FRUIT[own.standing[i]] for i in range(14)] for own in data.crowd_answers.values()] == [
        [said(n, who) for n in numbers] for who in ("ann", "bo", "cy")
    ]


def test_an_item_is_not_known_by_the_ids_of_its_first_answer(tmp_path):
    content = long("id,answer_id,worker_id,text,answer", "{n},{k},{who},{text},{said}")
    assert load(tmp_path, content).id_columns == ("id",)


def test_random_labels_score_like_a_coin_and_the_stage_hides_the_names(tmp_path):
    random, rows = np.random.default_rng(0), []
    for n in range(60):
        text, label = " ".join(random.choice(list("abcdefgh"), (6, 3)).view("U3")[:, 0]), n % 2
        rows += [f"{n},{who},{text},{label}" for who in ("ann", "bo", "cy")]
    (tmp_path / "t.csv").write_text("\n".join(["id,annotator,text,label", *rows]))
    table = {"kind": "table", "path": "t.csv"}
    made = [experiment(table, "recorded", folder=tmp_path, budget=40, seed=s) for s in range(6)]
    assert np.mean([finished(each)[0].accuracies[-1] for each in made]) < 0.65
    hidden = build(made[0].scenario, made[0].data, tmp_path, hides_names=True)
    assert list(hidden.aliases) == ["ann", "bo", "cy"]


def test_the_export_has_the_consensus_of_answers_that_nobody_asked_for(tmp_path):
    people = {"ann": 0, "bo": 0, "cy": 0, "contrary": 1}
    rows = (
        f"{n},{who},{text},{FRUIT[(n + turned) % 2]}"
        for n, text in enumerate(TEXTS)
        for who, turned in people.items()
    )
    (tmp_path / "t.csv").write_text("\n".join(["id,annotator,text,label", *rows]))
    made = experiment({"kind": "table", "path": "t.csv"}, "recorded", folder=tmp_path)
    save_labels(Session(made, Canvas.of(made.data)), 0, 0, tmp_path / "out.csv")
    table = [*csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())]
    assert len(made.data.pool) < len(table) == len(TEXTS)
    assert all(row["consensus of all"] == FRUIT[int(row["id"]) % 2] for row in table)
    assert min(float(row["chance of consensus"]) for row in table) > 0.9


def test_unknown_answers_blank_cells_and_second_thoughts(tmp_path):
    rows = ["1,ann,a,5", "1,bo,?,5", "1,cy,,5", "2,ann,a,7", "2,ann,b,7", "3,bo,a,2", "3,cy,c,2"]
    content = "\n".join(["task,worker,label,size", *rows])
    data = load(tmp_path, content, unknown=["?"], test_path="t")
    assert (data.classes, data.pool.labels.tolist()) == (("a", "b", "c"), [-1, 1, 0])
    assert data.test.labels.tolist() == [1, 0]
    assert data.crowd_answers["bo"].standing == {0: ABSTAIN, 2: 0}
    assert "the last stands: 1 change" in " ".join(data.notices)
    assert len(load(tmp_path, content, items_by="row", label="label", test_path="t").pool) == 7
    content = "size,ann,bo,label\n5,a,,b\n7,,b,b\n2,⊥,a,a\n"
    data = load(tmp_path, content, labeller_columns=["ann", "bo"], label="label", test_path="t")
    assert data.crowd_answers["ann"].standing == {0: 0, 2: ABSTAIN}
    assert data.pool.labels.tolist() == [1, 1, 0]


def lines(make):
    return "".join(f"{json.dumps({'text': text} | make(n))}\n" for n, text in enumerate(TEXTS))


VERDICTS = ["accept", "reject", "accept", "ignore"] * 5


@pytest.mark.parametrize(
    ("content", "classes", "blank"),
    [
        (lines(lambda n: {"_task_hash": n**5, "answer": VERDICTS[n]}), ("accept", "reject"), 5),
        (lines(lambda n: {"accept": [FRUIT[n > 9]], "answer": VERDICTS[n]}), FRUIT, 10),
        (lines(lambda n: {"id": n, "label": [FRUIT[n % 2]][: n % 5]}), FRUIT, 4),
        (
            lines(
                lambda n: (
                    {"status": f"s{n % 3}", "label": FRUIT[n % 2], "prediction": "pear"}
                    | {"probability": n / 30, "abstention": n / 40}
                )
            ),
            FRUIT,
            0,
        ),
    ],
    ids=["Prodigy", "Prodigy's choices", "doccano", "our own"],
)
def test_one_persons_export_is_learned_from_its_text_alone(tmp_path, content, classes, blank):
    data = load(tmp_path, content)
    assert (data.classes, data.identity.columns.features) == (classes, ("text",))
    assert (np.sum(data.pool.labels < 0), data.abstention) == (pytest.approx(blank, abs=3), None)
    assert np.sum(data.pool.labels >= 0) + len(data.test) == 20 - np.sum(data.pool.labels < 0)


@pytest.mark.parametrize(
    ("content", "keys", "words"),
    [
        (lines(lambda n: {"label": ["a", "b", "a#b"][n % 3]}), {}, "line 3: .*several labels"),
        (lines(lambda n: {"tags": ["a", "b"][: n % 3]}), {}, "line 3: .*several labels"),
        (lines(lambda n: {"annotations": [{"v": n}], "flow": n % 2}), {}, "a nested annotation"),
        (long("item,labeller,answer", "{n},{who},{said}"), {}, "nothing of the items"),
        (STUDIO, {"labeller_column": "who"}, 'labeller_column: t has no column "who"'),
        (STUDIO, {"item_column": "id", "ignore": ["annotator"]}, "holds who answered"),
        (STUDIO.replace("\n2,", "\n,"), {}, "line 5: .*needs an item"),
        ('[\n{"a": 1, "b": 2},\n{"a": 1, "b"}]', {}, "line 3: this is not one whole JSON"),
        ('{"rows": [{"a": 1}, {"a": 2}]}', {}, "holds one JSON object"),
        ("PAR1\0\0\0PAR1", {}, "cannot be read as Parquet"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_what_cannot_be_learned_is_refused_with_its_cause(tmp_path, content, keys, words):
    with pytest.raises(BalafError, match=words):
        load(tmp_path, content, **keys)


def test_minus_one_is_a_class_until_it_is_listed_as_unknown(tmp_path):
    content = lines(lambda n: {"label": n % 3 - 1})
    assert 'set unknown or list the real classes: "-1"' in load(tmp_path, content).notices[-1]
    assert load(tmp_path, content, unknown=[-1]).classes == ("0", "1")
    assert not load(tmp_path, lines(lambda n: {"label": n % 2 * 2 - 1})).notices


def test_declared_categories_stay_categories_in_arff_and_parquet(tmp_path):
    head = "@relation r\n@attribute x real\n@attribute zone {1,2}\n@attribute class {a,b}\n@data\n"
    arff = load(tmp_path, head + "".join(f"{n * n},{n % 2 + 1},{'ab'[n > 5]}\n" for n in range(12)))
    zones = Array([str(n % 2 + 1) for n in range(12)], DataType.string())
    columns = {
        "x": Array([n * n for n in range(12)], DataType.float64()),
        "zone": zones.cast(DataType.dictionary(DataType.int8(), DataType.string())),
        "class": Array(["ab"[n > 5] for n in range(12)], DataType.string()),
    }
    write_parquet(Table.from_pydict(columns), tmp_path / "t.parquet")
    parquet = UserTable(path="t.parquet").build(Request(0, tmp_path))
    assert arff.feature_names == parquet.feature_names == ("x", "zone = 1", "zone = 2")
    assert np.array_equal(arff.pool.points.matrix, parquet.pool.points.matrix)


def test_a_surveys_second_header_is_skipped_and_garbled_classes_are_quoted(tmp_path):
    survey = "RespondentID,Smoke?,Pears?\n,Response,Response\n" + "7,No,Yes\n9,Yes,No\n" * 5
    assert load(tmp_path, survey).classes == ("No", "Yes")
    rows = "".join(f"{n * n};{('hruška', 'třešeň')[n % 2]}\n" for n in range(12))
    (tmp_path / "cs.csv").write_bytes(f"váha;třída\n{rows}".encode("cp1250"))
    data = UserTable(path="cs.csv").build(Request(0, tmp_path))
    assert all(f'"{name}"' in data.notices[0] for name in data.classes)
