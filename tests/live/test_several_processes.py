import time
from contextlib import closing, suppress
from copy import copy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from socketio.exceptions import ConnectionError as SocketRefused
from sqlalchemy import select

from readroom.courses.operations import find_by_code
from readroom.db.tables import Learner as StoredLearner
from readroom.lectures.operations import new_lecture
from readroom.live.cluster import STREAM, decode, encode
from readroom.live.log import Tick
from readroom.live.room import Room
from readroom.scoring.classroom import Choice, Identity, Joined, Seen
from readroom.scoring.fold import Decided
from readroom.server_lock import RELOCK_S
from readroom.settings import Settings
from tests.support.cluster import SERVICES, Cluster
from tests.support.history import database_of
from tests.support.server import Person, run_readroom
from tests.support.sockets import Learner, pass_check
from tests.support.states import any_states
from tests.support.waiting import eventually


@pytest.fixture
def cluster(tmp_path, postgres):
    with closing(Cluster(tmp_path, postgres())) as cluster:
        yield cluster


def learner_at(server, lecture, **request):
    lecture._sockets.append(learner := Learner(server.url, lecture.course.code))
    eventually(lambda: learner.join(**request)["status"] == "joined")
    return learner


def dashboard_at(server, lecture):
    return eventually(lambda: connected(lecture, person_at(server, lecture.instructor)))


def connected(lecture, person=None):
    with suppress(SocketRefused):
        return lecture.dashboard(person)


def test_two_processes_store_what_one_would_from_the_same_readings(cluster):
    lecture, (owner, other) = cluster.admin.new_course().start(), cluster.owner_first()
    learners = [
        learner_at(server, lecture, choice="name", name=n)
        for n, server in zip("AB", (owner, other), strict=True)
    ]
    learners += [lecture.learner("name", name=name) for name in "CD"]  # wherever nginx puts them
    dashboards = [dashboard_at(server, lecture) for server in (owner, other)]
    pass_check(*learners)
    dashboards[1].until(lambda second: second["read"] == 4, meanwhile=learners)
    dashboards[1].ask("check_in")
    for learner in learners:
        learner.ask(
            "answer", {"check_in": learner.prompted(check_in=True)["check_in"], "answer": 1}
        )
        learner.ask("signal", {"signal": "lost"})
    shown = [
        d.until(lambda now: len(now["banners"]) == 2 and now["points"], meanwhile=learners)
        for d in dashboards
    ]
    assert shown[0]["banners"] == shown[1]["banners"]

    again = learner_at(
        other, lecture, **{key: learners[0].joined[key] for key in ("ticket", "identity")}
    )
    eventually(lambda: ("replaced", None) in learners[0].heard)
    assert dashboards[0].until(lambda now: now["points"], meanwhile=[again])["present"] == 4
    messages = [fields[b"items"] for _, fields in cluster.redis.xrange(STREAM)]
    assert "Mean score" in lecture.end().text
    assert max(map(len, messages)) < 3000  # no frame

    with database_of(owner) as db:
        twin = db.write(
            lambda s: s.merge(new_lecture(s, find_by_code(s, lecture.course.code), "", "m"))
        )
        twin.started_at, entries = (
            0,
            [item for data in messages for own, item in decode(data) if own],
        )
        alone = Room(db, twin)
        for entry in entries:
            if not isinstance(entry, Decided):
                alone.log.receive(Tick(entry.at) if isinstance(entry, Tick) else entry)
    expected, stored = alone.advance(), lecture.record()
    assert len(expected["points"]) >= 2
    assert list(map(list, expected["points"])) == stored["points"][: len(expected["points"])]
    assert len(stored["alerts"]) == 2
    assert {(a["kind"], a["raised_at"]): a for a in expected["alerts"]} == {
        (a["kind"], a["raised_at"]): a for a in stored["alerts"]
    }
    assert not any(server.has_crashed() for server in cluster.servers)


def test_another_process_takes_over_from_a_killed_owner_and_loses_no_bucket(cluster, pytestconfig):
    lecture, random, waits = cluster.admin.new_course().start(), Random(0), []
    survivor = None
    for _ in range(pytestconfig.getoption("--kills")):
        owner, other = cluster.owner_first()
        tokens = {"ticket": survivor.joined["ticket"]} if survivor else {}
        survivor, doomed = (
            learner_at(other, lecture, choice="none", **tokens),
            learner_at(owner, lecture, choice="none"),
        )
        for learner in (survivor, doomed):
            learner.ask("signal", {"signal": "lost"})
        dashboard = dashboard_at(other, lecture)
        dashboard.until(lambda second: second["present"] == 2 and second["signals"]["lost"] == 2)
        time.sleep(random.uniform(0, 2))
        owner.kill()
        killed_at = time.monotonic()
        time.sleep(0.3)
        dashboard.until(lambda second: True)
        waits.append(time.monotonic() - killed_at)
        eventually(lambda: connected(lecture)).until(lambda second: second["present"] == 1)
        owner.start()
        # The roll call and the signals reach it apart, and a second may end between them.
        dashboard_at(owner, lecture).until(
            lambda second: second["present"] == second["signals"]["lost"] == 1
        )
    print(f"The dashboard was live again after {min(waits):.1f} to {max(waits):.1f} s")
    lecture.close()
    starts, alerts = [point[0] for point in lecture.record()["points"]], lecture.record()["alerts"]
    assert starts == list(range(starts[0], starts[-1] + 5, 5))
    assert all((a["lapsed_at"] or 0) > 0 for a in alerts[:-1])  # one at a time, so none twice
    assert alerts


def test_without_redis_each_page_goes_on_and_says_so_and_then_they_are_one_again(cluster):
    lecture, servers = cluster.admin.new_course().start(), cluster.owner_first()
    for server in servers:
        learner_at(server, lecture, choice="none")
    dashboards = [dashboard_at(server, lecture) for server in servers]
    dashboards[1].until(lambda second: second["present"] == 2)
    cluster.stop_redis()
    for dashboard in dashboards:
        dashboard.until(lambda second: second["cut_off"] and second["present"] == 1)
    cluster.start_redis()
    for dashboard in dashboards:
        dashboard.until(lambda second: not second["cut_off"] and second["present"] == 2)
    cluster.admin.post("/account", everywhere="y")
    eventually(lambda: not any(dashboard.is_connected for dashboard in dashboards))


def person_at(server, person):
    (there := copy(person)).url = server.url
    return there


def test_without_redis_a_break_an_erasure_and_a_sign_out_still_reach_the_other_process(cluster):
    lecture, (owner, other) = cluster.admin.new_course().start(), cluster.owner_first()
    ann = learner_at(owner, lecture, choice="name", name="Ann Erased")
    there, here = (dashboard_at(server, lecture) for server in (owner, other))
    cluster.stop_redis()
    here.until(lambda second: second["cut_off"])
    here.ask("mark", {"kind": "break"})
    there.until(lambda second: second["on_break"])
    lecture.course.my_data(Person(other.url), ann.joined["identity"], "Ann Erased", erase="")
    eventually(lambda: ("erased", None) in ann.heard)
    person_at(other, cluster.admin).post("/account", everywhere="y")
    eventually(lambda: not there.is_connected)
    with database_of(owner) as db:
        assert not db.read(lambda session: session.scalars(select(StoredLearner)).all())


@pytest.mark.parametrize("has_redis", [True, False])
def test_a_lecture_that_ends_with_no_owner_is_stored(cluster, has_redis):
    lecture, (owner, other) = cluster.admin.new_course().start(), cluster.owner_first()
    learners = [learner_at(other, lecture, choice="none") for _ in range(4)]
    dashboard = dashboard_at(other, lecture)
    if not has_redis:
        cluster.stop_redis()
        owner.kill()
    dashboard.until(lambda second: second["present"] == 4 and second["cut_off"] != has_redis)
    answer_a_check_in(dashboard, learners[:3])
    if has_redis:
        owner.kill()
    lecture.instructor = person_at(other, cluster.admin)
    lecture.end()
    (check_in,) = eventually(lambda: lecture.record()["check_ins"])
    assert (check_in["answers"], check_in["mean"]) == (3, 2)
    assert lecture.record()["points"]


def answer_a_check_in(dashboard, learners):
    dashboard.ask("check_in")
    for learner in learners:
        asked_at = learner.prompted(check_in=True)["check_in"]
        learner.ask("answer", {"check_in": asked_at, "answer": 2})
    dashboard.until(lambda second: second["asking"]["answers"] == len(learners))


def test_a_rolling_restart_keeps_what_learners_said_and_lets_them_all_back(cluster):
    lecture, (first, second) = cluster.admin.new_course().start(), cluster.owner_first()
    learners = [learner_at(first, lecture, choice="none") for _ in range(4)]
    dashboard = dashboard_at(second, lecture)
    dashboard.until(lambda now: now["present"] == 4)
    for learner in learners:
        learner.ask("signal", {"signal": "lost"})
    answer_a_check_in(dashboard, learners[:3])
    for server in (first, second):
        server.stop()
        tickets = [learner.joined["ticket"] for learner in learners]
        learners = [learner_at(cluster, lecture, ticket=ticket) for ticket in tickets]
        server.start()
        now = dashboard_at(server, lecture).until(lambda now: now["present"] == 4 and now["asking"])
        assert (now["asking"]["answers"], now["signals"]["lost"]) == (3, 4)
    assert [learner.joined["answered"] for learner in learners] == [True, True, True, False]
    lecture.end()
    assert lecture.record()["check_ins"][0]["answers"] == 3


def test_a_second_process_without_redis_refuses_to_start(new_server, postgres, tmp_path):
    url = postgres()
    new_server(READROOM_DATABASE_URL=url)
    postgres.stop()  # which forgets every lock
    postgres.start()
    time.sleep(2 * RELOCK_S)
    elsewhere = {"READROOM_DATABASE_URL": url, "READROOM_DATA_DIR": str(tmp_path / "other")}
    assert "READROOM_REDIS_URL" in run_readroom("serve", "--port", 0, **elsewhere).stderr
    assert (
        "needs a PostgreSQL" in run_readroom("serve", READROOM_REDIS_URL="redis://localhost").stderr
    )


def test_the_compose_file_sets_only_settings_that_exist_and_publishes_only_nginx():
    names = {
        name.removeprefix("READROOM_").lower()
        for name in SERVICES["readroom-2"]["environment"]
        if name != "PGPASSWORD"
    }
    assert names <= set(Settings.model_fields)
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["nginx"]


times = st.floats(0, 1e5)
identities = st.builds(Identity, st.text(), st.text())


@given(
    st.builds(Seen, times, st.text(), st.none() | any_states)
    | st.builds(Joined, times, st.text(), st.sampled_from(Choice), identities)
)
def test_an_entry_crosses_redis_unchanged(entry):
    assert decode(encode([(1, entry)])) == [(1, entry)]
