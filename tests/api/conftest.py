import subprocess
import sys

import pytest

from tests.plugins.bench import bench

__all__ = ["bench"]


@pytest.fixture(scope="module")
def site(request, tmp_path_factory):
    """The package that the test module names as EXAMPLE, installed in a folder."""
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--isolated"]
    pip = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check", *offline]
    subprocess.run([*pip, "--target", folder, request.module.EXAMPLE], check=True)
    return folder


@pytest.fixture
def installed(bench, site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    return bench
