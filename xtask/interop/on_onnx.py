"""ONNX Runtime."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import onnxruntime
from cases import Case, Check
from onnx import checker


def tensor(column: dict[str, Any]) -> Any:
    if column["kind"] == "category":
        return np.array([cell or "" for cell in column["cells"]], dtype=object)
    return np.array(column["cells"], dtype=np.float64)


@contextmanager
def onnx() -> Iterator[Check]:
    def check(case: Case) -> None:
        path = case.folder / "model.onnx"
        checker.check_model(path, full_check=True)
        session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
        assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == case.classes
        labels, *rest = session.run(None, {it["name"]: tensor(it) for it in case.columns})
        shares = rest[0].tolist() if rest else [None] * len(labels)
        case.compare(
            [(a or None, b) for a, b in zip(labels, shares, strict=True)], case.has_probabilities
        )

    yield check
