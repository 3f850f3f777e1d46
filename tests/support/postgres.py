import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from tempfile import TemporaryDirectory

import psycopg

from readroom.launching import usable_port


@contextmanager
def running_postgres(programs):
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    port, numbers = usable_port("127.0.0.1", 0), count()
    # As hosts hand it out, in the spelling that SQLAlchemy itself refuses.
    url = f"postgres://readroom@127.0.0.1:{port}"

    def new_database():
        name = f"test_{next(numbers)}"
        with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{url}/{name}"

    with TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "readroom", "-A", "trust", "-E", "UTF8", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -F"
        new_database.start = lambda: run("pg_ctl", "start", "-l", "log", "-o", options)
        new_database.stop = lambda: run("pg_ctl", "stop", "-m", "immediate")
        new_database.start()
        try:
            yield new_database
        finally:
            new_database.stop()
