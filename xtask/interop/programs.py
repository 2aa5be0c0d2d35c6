"""The Python and JavaScript modules."""

import json
import runpy
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import TestCase

from cases import Case, Check
from system import require


@contextmanager
def python() -> Iterator[Check]:
    def check(case: Case) -> None:
        module = runpy.run_path(str(case.folder / "model.py"))
        answers = []
        for cells in case.rows(has_nan=True):
            row = dict(zip(case.names, cells, strict=True))
            shares = module["probabilities"](row) if case.has_probabilities else None
            answers.append((module["predict"](row), shares and [shares[c] for c in case.classes]))
        case.compare(answers, case.has_probabilities)
        if module["_COLUMNS"]:
            with TestCase().assertRaises(KeyError):
                module["predict"]({"misspelt": 1})

    yield check


@contextmanager
def node() -> Iterator[Check]:
    command = [require("node", "nodejs"), str(Path(__file__).with_name("score.mjs"))]

    def check(case: Case) -> None:
        answers = json.loads(subprocess.check_output([*command, str(case.folder)]))
        case.compare(answers, case.has_probabilities)

    yield check
