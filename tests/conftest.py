import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from readroom.datasets.choices import CropBy
from readroom.datasets.daisee import list_daisee
from readroom.datasets.preparing import prepare
from readroom.vision.models import load_model
from readroom.vision.reader import Reader
from tests.support import daisee as simulated_daisee
from tests.support.postgres import running_postgres
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

FACES = Path(__file__).parents[2] / "shared" / "faces"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")
    parser.addoption("--kills", type=int, default=1, help="Of a server, in each test of that.")
    parser.addoption("--outage", type=int, default=7, help="Seconds, of the database.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def own_settings_only(tmp_path_factory):
    """So that no test can reach the developer's own data."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.upper().startswith("READROOM_")]:
            patch.delenv(name)
        patch.setenv("READROOM_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def faces():
    if not FACES.is_dir():
        pytest.skip("needs the face corpus in ../shared/faces (see docs/training.md)")
    return FACES


@pytest.fixture(scope="session")
def reader():
    return Reader(load_model())


@pytest.fixture(scope="session")
def daisee(tmp_path_factory):
    return simulated_daisee.build(tmp_path_factory.mktemp("daisee"))


@pytest.fixture(scope="session")
def prepared(daisee, tmp_path_factory):
    prepare(list_daisee(daisee), out := tmp_path_factory.mktemp("prepared"), CropBy.FINDER)
    return out


@pytest.fixture(scope="session")
def postgres():
    """A function that returns the URL of a new, empty database."""
    initdb = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    if not initdb:
        pytest.skip("needs PostgreSQL's initdb")
    with running_postgres(Path(initdb).resolve().parent) as new_database:
        yield new_database


@pytest.fixture
def new_server(tmp_path):
    servers = []

    def start(*options, **variables):
        servers.append(Server(tmp_path / f"data-{len(servers)}", *options, **variables))
        return servers[-1].start()

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real server for the tests that need no restart. Each makes its own course on it."""
    server = Server(tmp_path_factory.mktemp("server") / "data").start()
    server.set_up_admin()
    yield server
    server.stop()
    assert not server.has_crashed()


@pytest.fixture
def lecture(server):
    lecture = server.admin.new_course().start()
    yield lecture
    lecture.close()
