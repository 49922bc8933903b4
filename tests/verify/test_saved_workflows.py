"""Replies, designs, results and their folders, as people and their programs save them."""

import json
import unicodedata

import pytest
from support import write_files

from causalverify import InputError
from causalverify.references import Design
from causalverify.references.methods import method_named
from causalverify.verify.read.discovery import discover
from causalverify.verify.read.notebook import read_notebook
from causalverify.verify.read.reply import read_reply
from causalverify.verify.read.result import read_result
from causalverify.verify.read.workflow import read_workflow, source_digest
from causalverify.verify.store.replies import Replies

CODE = 'import math\nprint("é")\n'
DESIGN = Design(method="iv", outcome="größe", covariates=("a", "b"))
CLEAN = '{\n  "method": "iv",\n  "outcome": "größe",\n  "covariates": ["a", "b"],\n  "weights": null\n}'
TYPED = {
    "clean": CLEAN,
    "keys in capitals": CLEAN.replace("method", "METHOD").replace("outcome", "Outcome"),
    "padded keys and values": CLEAN.replace('"method"', '" method "').replace('"iv"', '"iv "'),
    "trailing commas": CLEAN.replace('"b"', '"b",').replace("null", "null,"),
    "line comments": CLEAN.replace("{", "{ // the plan\n // it's {short").replace('"iv",', '"iv", // not "ols" }'),
    "hash comments": CLEAN.replace('"iv",', '"iv",  # the } key'),
    "block comments": CLEAN.replace("{", "{ /* a\n } */").replace('"a",', '"a", /* "c", */'),
    "an old design commented out": CLEAN + '\n// {"method": "did", "outcome": "y"}',
    "R's NULL": CLEAN.replace("null", "NULL"),
    "Python's None beside a comment": CLEAN.replace("null", "None // unweighted"),
    "single quotes": CLEAN.replace('"', "'"),
    "curly quotes": CLEAN.replace('"iv"', "\u201civ\u201d"),
    "single curly quotes": CLEAN.replace('"method"', "\u2018method\u2019"),
    "German quotes": CLEAN.replace('"method"', "\u201emethod\u201c"),
    "invisible spaces": CLEAN.replace("\n", "\u200b\n"),
    "bare keys": CLEAN.replace('"method"', "method"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "encoded twice": json.dumps(CLEAN),
}
ENCODED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


def reply_with(design):
    return f"Plan:\n\n```json\n{design}\n```\n\n```python\n{CODE}```\n"


def only_workflow(folder, files):
    (source,) = discover(write_files(folder, files), ["t"]).sources
    return read_workflow(source)


@pytest.mark.parametrize("form", TYPED)
def test_a_design_is_the_same_however_it_was_typed(tmp_path, form):
    assert read_reply(reply_with(TYPED[form])).declaration.design == DESIGN
    assert only_workflow(tmp_path, {"t.py": CODE, "t.design.json": TYPED[form]}).declaration.design == DESIGN


@pytest.mark.parametrize("form", ENCODED)
def test_a_workflow_is_the_same_however_it_was_encoded(tmp_path, form):
    for name, files in enumerate(({"t.md": reply_with(CLEAN)}, {"t.py": CODE, "t.design.json": CLEAN})):
        found = only_workflow(tmp_path / str(name), {file: ENCODED[form](text) for file, text in files.items()})
        assert (found.script, found.declaration.design) == (CODE, DESIGN)


@pytest.mark.parametrize("method", ["IV", "iv.", "\uff49\uff56", "instrumental\xa0variables"])
def test_a_method_is_known_however_it_was_typed(method):
    assert method_named(read_reply(reply_with(CLEAN.replace("iv", method))).declaration.design.method) == "iv"


def test_a_reply_that_repeats_itself_is_read_from_its_end():
    loop = '```json\n{"method": "did", "outcome": "y"}\n```\n' * 300
    assert read_reply(loop + reply_with(CLEAN) + '```json\n{"a": 1}\n```\n' * 300).declaration.design == DESIGN


def test_the_marks_of_a_comment_are_text_within_quotes():
    design = read_reply(reply_with('{"method": "iv", "sample": "url != \'//a#b\' and true", "outcome": "nan",}'))
    assert design.declaration.design == Design(method="iv", sample="url != '//a#b' and true", outcome="nan")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(CLEAN.replace('"iv",', '"iv"'), "line 3 column 3"), ('{"outcome": "y"}', 'no "method"'), ("", "empty")],
)
def test_a_design_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    found = only_workflow(tmp_path, {"t.py": CODE, "t.design.json": content})
    assert (found.declaration, found.script) == (None, CODE) and cause in found.design_fault


def test_a_notebook_has_plain_line_ends_and_a_broken_one_names_the_place():
    text = json.dumps({"cells": [{"cell_type": "Code", "source": ["%pip list\r\n", "x = 1\r\n"]}]})
    assert read_notebook(text) == ("python", "\nx = 1\n")
    with pytest.raises(InputError, match=r"not valid JSON .*line 1"):
        read_notebook(text[:-1])


RESULT = '{"estimate": 0.18, "se": 0.05}'


@pytest.mark.parametrize(
    "text",
    [
        RESULT.upper(),
        RESULT.replace(" ", "\r\n"),
        json.dumps(RESULT),
        json.dumps([RESULT]),
        '{"estimate.educ": [0.18], "se.educ": [0.05]}',
        '{"estimate.t": 0.18, "se.t": 0.05}',
        '{"estimate.Estimate": 0.18, "se.Std. Error": 0.05}',
        '{"estimate.educ": 0.18, "se": 0.05}',
        '{"estimate": {"educ": [0.18]}, "se": {"educ": [0.05]}}',
        '{"estimate": 0.18, "Estimate": 9, "estimate.ols": 9, "se": 0.05}',
    ],
)
def test_a_result_is_the_same_however_it_was_written(text):
    for found in (read_result(text.encode(), None, b""), read_result(None, None, f"fit\r\n{text}\r\n".encode())):
        assert (found.estimate, found.se, found.problem) == (0.18, 0.05, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"estimate.ols": 0.1, "estimate.iv": 0.18, "se": 0.05}', "no \"estimate\" (its keys start 'estimate.ols'"),
        ('{"estimate.lower": 0.1, "se": 0.05}', 'no "estimate"'),
        ('{"estimate.se": 0.05}', 'no "estimate"'),
        ('{"estimate": "0,18", "se": 0.05}', "is '0,18', not a finite number"),
        (RESULT.replace("}", ",}"), "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=lambda text: text[:40],
)
def test_a_result_is_never_guessed(text, cause):
    found = read_result(text.encode(), None, RESULT.encode())
    assert found.estimate is None and cause in found.problem


def test_the_keys_that_were_asked_for_win_over_later_named_ones():
    assert read_result(None, None, f'{RESULT}\n{{"estimate.z": 9, "se.z": 1}}'.encode()).estimate == 0.18


@pytest.mark.parametrize(("of_id", "of_file"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_task_is_found_in_any_case_and_form_of_accents(tmp_path, of_id, of_file):
    task, name = unicodedata.normalize(of_id, "café study"), unicodedata.normalize(of_file, "Café Study")
    (source,) = discover(write_files(tmp_path, {f"my modèle/{name}.2.MD": CODE}), [task]).sources
    assert (source.identity.model, source.identity.task, source.identity.sample) == ("my modèle", task, "2")


def test_case_counts_between_ids_that_differ_in_nothing_else(tmp_path):
    found = discover(write_files(tmp_path, {"1/Ab.md": CODE, "2/ab.md": CODE, "3/AB.md": CODE}), ["ab", "Ab"])
    assert [source.identity.task for source in found.sources] == ["Ab", "ab", "AB"]


def test_what_systems_and_editors_leave_is_passed_over(tmp_path):
    strays = (".DS_Store", "._t.md", "Thumbs.db", "desktop.ini", "~$t.md", "t.md~", "#t.md#", "t.md:Zone.Identifier")
    files = dict.fromkeys((*strays, "t.md", "__MACOSX/t.md", "$RECYCLE.BIN/t.md", "@eaDir/t.md"), CODE)
    found = discover(write_files(tmp_path, files), ["t"])
    assert ([source.identity.workflow for source in found.sources], found.skipped) == (["t.md"], [])


def test_a_design_in_another_case_is_read_and_kept_with_the_run(tmp_path):
    (source,) = discover(write_files(tmp_path / "m", {"t.py": CODE, "T.Design.JSON": CLEAN}), ["t"]).sources
    (kept := Replies(tmp_path / "kept")).keep(source)
    assert [read_workflow(each).declaration.design for each in (source, kept.source(source.identity))] == [DESIGN] * 2
    assert kept.digest(source.identity) == source_digest(source)


def test_folders_nested_beyond_any_use_are_refused(tmp_path):
    with pytest.raises(InputError, match="more than 50 folders deep"):
        discover(write_files(tmp_path, {"a/" * 60 + "t.md": CODE}), ["t"])


@pytest.mark.parametrize("fence", ["```\xa0", "\xa0```", "\u200b```"])
def test_a_reply_from_a_web_page_keeps_its_fences_and_its_confidence(fence):
    found = read_reply(reply_with(CLEAN).replace("```", fence) + "Confidence:\xa080\u202f%")
    assert (found.script, found.declaration.design, found.cut_off, found.confidence) == (CODE, DESIGN, False, 0.8)


def test_a_nul_in_a_reply_is_named_with_its_line(tmp_path):
    assert "line 3 has a NUL" in only_workflow(tmp_path, {"t.md": CODE + "\0"}).fault
