"""Spark in local mode."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from cases import Case, Check
from pyspark.sql import SparkSession
from pyspark.sql import types as t
from sql import Result, check_queries, quote
from system import require

TYPES = {
    "number": t.DoubleType(),
    "day": t.DateType(),
    "moment": t.TimestampNTZType(),
    "category": t.StringType("UNICODE_CI_AI"),
}


@contextmanager
def session() -> Iterator[SparkSession]:
    require("java", "default-jre-headless")
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    with tempfile.TemporaryDirectory(prefix="bayleaf-") as folder:
        settings: dict[str, bool | float | int | str | None] = {
            "spark.driver.host": "127.0.0.1",
            "spark.driver.memory": "4g",
            "spark.log.level": "OFF",
            "spark.sql.warehouse.dir": folder,
            "spark.ui.enabled": False,
            "spark.ui.showConsoleProgress": False,
        }
        with SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as started:
            yield started


@contextmanager
def spark() -> Iterator[Check]:
    with session() as engine:

        def run(query: str) -> Result:
            scored = engine.sql(query)
            return scored.columns, scored.collect()

        def check(case: Case) -> None:
            fields = [
                t.StructField(n, TYPES[kind])
                for n, kind in zip(case.names, case.kinds, strict=True)
            ]
            schema = t.StructType([t.StructField("id", t.IntegerType()), *fields])
            rows = [[number, *row] for number, row in enumerate(case.rows(has_nan=True))]
            engine.createDataFrame(rows, schema).createOrReplaceTempView(quote(case.table, "`"))
            check_queries(case, "spark", run)

        yield check
