import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def scripts(tmp_path_factory):
    """A copy of this folder with its libraries installed."""
    if not (shutil.which("node") and (npm := shutil.which("npm"))):
        pytest.skip("Node is not installed")
    folder = tmp_path_factory.mktemp("node") / "scripts"
    shutil.copytree(Path(__file__).parent, folder, ignore=shutil.ignore_patterns("node_modules"))
    install = [npm, "ci", "--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(install, cwd=folder, check=True, capture_output=True)
    return folder
