"""What the SQL engines share, and SQLite. Every text column gets a loose collation."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Any

from cases import Case, Check

Result = tuple[list[str], Sequence[Sequence[Any]]]


def quote(name: str, mark: str) -> str:
    return mark + name.replace(mark, mark * 2) + mark


def check_queries(case: Case, engine: str, run: Callable[[str], Result]) -> None:
    """Runs a case's queries on its loaded table, whose first column numbers the rows."""
    for proba in [False, True][: 1 + case.has_probabilities]:
        names, rows = run(case.read(f"{engine}-proba.sql" if proba else f"{engine}.sql"))
        added = ["prediction", *(f"p_{label}" for label in case.classes if proba)]
        assert names == ["id", *case.names, *added], f"the columns are {names}"
        tails = [row[-len(added) :] for row in sorted(rows, key=lambda row: row[0])]
        case.compare([(tail[0], tail[1:]) for tail in tails], proba)


@dataclass
class Database:
    """An engine behind Python's database interface."""

    engine: str
    cursor: Any
    types: dict[str, str]
    placeholder: str = "?"
    mark: str = '"'
    has_nan: bool = True

    def run(self, query: str) -> Result:
        self.cursor.execute(query)
        return [column[0] for column in self.cursor.description], self.cursor.fetchall()

    def check(self, case: Case) -> None:
        table = quote(case.table, self.mark)
        columns = [
            f"{quote(n, self.mark)} {self.types[k]}"
            for n, k in zip(case.names, case.kinds, strict=True)
        ]
        self.cursor.execute(f"DROP TABLE IF EXISTS {table}")
        self.cursor.execute(f"CREATE TABLE {table} (id integer, {', '.join(columns)})")
        rows = case.rows(self.has_nan)
        one_row = f"({', '.join([self.placeholder] * (1 + len(columns)))})"
        cells = [cell for number, row in enumerate(rows) for cell in [number, *row]]
        if self.engine == "sqlite":
            cells = [str(cell) if isinstance(cell, date) else cell for cell in cells]
        self.cursor.execute(f"INSERT INTO {table} VALUES {', '.join([one_row] * len(rows))}", cells)
        check_queries(case, self.engine, self.run)


@contextmanager
def sqlite() -> Iterator[Check]:
    types = {"number": "real", "day": "text", "moment": "text", "category": "text COLLATE NOCASE"}
    with closing(sqlite3.connect(":memory:")) as connection:
        yield Database("sqlite", connection.cursor(), types).check
