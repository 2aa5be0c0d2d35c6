"""DuckDB."""

from collections.abc import Iterator
from contextlib import contextmanager

from cases import Check
from duckdb import connect
from sql import Database


@contextmanager
def duckdb() -> Iterator[Check]:
    text = "text COLLATE NOCASE.NOACCENT"
    types = {"number": "double", "day": "date", "moment": "timestamp", "category": text}
    with connect(config={"autoinstall_known_extensions": False}) as connection:
        connection.execute("SET default_collation = NOCASE; SET enable_progress_bar = false")
        yield Database("duckdb", connection, types).check
