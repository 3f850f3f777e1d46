"""The build hook: fetch the browser's libraries from npm, and bundle what the package reads."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = ("templates", "static", "migrations", "models_store")
VENDORED = {
    "@picocss/pico": ("css/pico.min.css", "LICENSE.md"),
    "socket.io-client": ("dist/socket.io.esm.min.js", "LICENSE"),
    "uplot": ("dist/uPlot.esm.js", "dist/uPlot.min.css", "LICENSE"),
}


class Bundle(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        _vendor(root)
        if version != "editable":  # an editable install reads them from the checkout
            build_data["force_include"] |= {name: f"readroom/_bundled/{name}" for name in BUNDLED}


def _vendor(root: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise SystemExit("Building readroom needs Node.js and npm, to fetch the pages' libraries.")
    subprocess.run(
        [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit"], cwd=root, check=True
    )
    for package, files in VENDORED.items():
        folder = root / "static" / "vendor" / package.rpartition("/")[2]
        folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            shutil.copy(root / "node_modules" / package / file, folder)
