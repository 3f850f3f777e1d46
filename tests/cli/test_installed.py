"""readroom as a user installs it: from a wheel, outside the checkout, and without torch."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
import requests

from readroom.simulate import camera
from tests.support.server import run_readroom

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    unbuilt = shutil.ignore_patterns(".*", "node_modules", "vendor", "__pycache__")
    source = shutil.copytree(ROOT, folder / "source", ignore=unbuilt)
    shutil.copy(ROOT / ".gitignore", source)
    # By way of an sdist, as a release is built.
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source], check=True
    )
    shutil.rmtree(source)
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    pip = [
        folder / "env/bin/pip",
        "install",
        "--quiet",
        "--no-compile",
        "--constraint",
        ROOT / "constraints.txt",
    ]
    subprocess.run([*pip, *folder.glob("*.whl")], check=True)
    return [folder / "env/bin/readroom"]


def test_analyze_works(installed, tmp_path):
    cv2.imwrite(str(tmp_path / "face.jpg"), camera.portrait())
    assert json.loads(
        run_readroom("analyze", "face.jpg", "--json", program=installed, cwd=tmp_path).stdout
    )["face"]


def test_a_command_that_needs_torch_says_so(installed, tmp_path):
    result = run_readroom("bench", "frame", program=installed, cwd=tmp_path)
    assert result.returncode == 1
    assert "[train]" in result.stderr


def test_the_demo_serves_its_pages_ignores_the_users_settings_and_cleans_up(installed, tmp_path):
    variables = {"TMPDIR": str(tmp_path), "READROOM_DATABASE_URL": f"sqlite:///{tmp_path}/mine.db"}
    command = [*installed, "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as demo:
        try:
            url = re.search(r"http://127.0.0.1:\d+", demo.stdout.readline())[0]
            page = requests.Session().get(url).text
            assert "Class score" in page
            for path in [
                *re.findall(r'"(/static/[^"]+)"', page),
                "/static/vendor/uplot/uPlot.esm.js",
                "/model-card",
            ]:
                assert requests.get(url + path).status_code == 200
            assert requests.get(url, headers={"Host": "rebound.example"}).status_code == 400
        finally:
            demo.terminate()
        assert (demo.wait(30), demo.stderr.read()) == (0, "")
    assert list(tmp_path.iterdir()) == []
