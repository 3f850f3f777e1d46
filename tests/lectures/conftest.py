import pytest

from readroom.accounts.operations import NewUser, create_user
from readroom.courses.operations import create_course
from readroom.db.database import Database
from readroom.lectures.operations import start_lecture
from readroom.settings import Settings


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    url = request.getfixturevalue("postgres")() if request.param == "postgresql" else None
    return Settings(data_dir=tmp_path, database_url=url)


@pytest.fixture
def db(settings):
    db = Database(settings)
    db.migrate()
    yield db
    db.close()


@pytest.fixture
def stored_lecture(db):
    user = db.write(create_user, NewUser("Pat", "pat@example.edu", "hash"), is_admin=False)
    return db.write(start_lecture, db.write(create_course, user.id, "Statistics"), "", "model@1")
