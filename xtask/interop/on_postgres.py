"""PostgreSQL."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psycopg
from cases import Check
from sql import Database
from system import SERVER_USER, require, serve, server_folder

LOOSE = "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"


@contextmanager
def postgres() -> Iterator[Check]:
    initdb = Path(require("initdb", "postgresql")).resolve()
    text = "text COLLATE loose"
    types = {"number": "float8", "day": "date", "moment": "timestamp", "category": text}
    with server_folder() as folder:
        create = [str(initdb), "-D", "data", "-U", "test", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.check_output([*create, "--auth=trust"], cwd=folder, **SERVER_USER)
        command = [str(initdb.with_name("postgres")), "-D", "data", "-k", str(folder), "-h", ""]
        address = f"host={folder} user=test dbname=postgres"
        connect = partial(psycopg.connect, address, autocommit=True)
        with serve(command, folder, connect, psycopg.OperationalError) as connection, connection:
            connection.execute(f"{LOOSE}; SET jit = off")
            yield Database("postgres", connection.cursor(), types, "%s").check
