import pytest

from difftest_backends.mlir.toolchain import find_tools


@pytest.fixture
def own_build(tmp_path):
    """Makes a bin folder whose mlir-opt runs some shell first, with its input in $text."""

    def make(prelude=""):
        stock, folder = find_tools(None), tmp_path / "bin"
        folder.mkdir()
        (tmp_path / "lib").symlink_to(stock.runtime.parent)
        for name in ("mlir-translate", "mlir-runner"):
            (folder / name).symlink_to(stock.opt.with_name(name))
        script = folder / "mlir-opt"
        script.write_text(
            "#!/bin/sh\n"
            f'case "$1" in --version|*.mlir) exec {stock.opt} "$@";; esac\n'
            f'text=$(cat)\n{prelude}\nprintf "%s\\n" "$text" | {stock.opt} "$@"\n'
        )
        script.chmod(0o755)
        return folder

    return make
