"""MariaDB."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pymysql
from cases import Check
from sql import Database
from system import require, serve, server_folder


@contextmanager
def mariadb() -> Iterator[Check]:
    program = require("mariadbd", "mariadb-server-core")
    text = "text CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci"
    types = {"number": "double", "day": "date", "moment": "datetime(3)", "category": text}
    with server_folder() as folder:
        socket = folder / "socket"
        command = [program, "--no-defaults", f"--datadir={folder}", f"--socket={socket}"]
        # An empty folder has no grant tables, and InnoDB holds only about a thousand columns.
        command += ["--skip-networking", "--skip-grant-tables", "--default-storage-engine=MyISAM"]
        connect = partial(pymysql.connect, unix_socket=str(socket), user="test", charset="utf8mb4")
        with serve(command, folder, connect, pymysql.OperationalError) as connection, connection:
            cursor = connection.cursor()
            cursor.execute("CREATE DATABASE test")
            cursor.execute("USE test")
            yield Database("mariadb", cursor, types, "%s", "`", has_nan=False).check
