import pickle
from urllib.parse import quote

import pytest

from difftest.errors import MissingBackendError, UserError
from difftest.kit.pass_lists import read_pass_lists, recorded_pass_list, spell_pass_list
from difftest.kit.settings import BackendTable, FileTable


def lists(folder, **pipelines):
    values = pickle.loads(pickle.dumps(FileTable({"pipelines": pipelines}, folder / "my.toml")))
    return read_pass_lists(BackendTable("llvm", values, ["pipelines"]), ["O2"])


def test_a_tool_runs_beside_the_settings_and_is_named_for_its_script(tmp_path):
    (tmp_path / "swap.sh").write_text("sed s/ashr/lshr/")
    (tool,) = lists(tmp_path, mine={"command": ["sh", "swap.sh"]})["mine"]
    assert (tool.name, tool.stage().run(["ashr\n"])) == ("swap.sh", ["lshr\n"])


@pytest.mark.parametrize(
    ("script", "kind"),
    [("kill -SEGV $$", "crash"), ("echo 'error: no' >&2; exit 1", "rejected"), (":", "rejected")],
)
def test_a_tool_that_fails(tmp_path, script, kind):
    (tool,) = lists(tmp_path, mine={"command": ["sh", "-c", script]})["mine"]
    assert tool.apply("ir").kind == kind


@pytest.mark.parametrize("value", ["", [], 3, {"command": "opt"}, {"cmd": ["opt"]}, [["cse"]]])
def test_a_bad_list_names_its_file_and_place(tmp_path, value):
    with pytest.raises(UserError, match=r"my.toml: \[backend.llvm\] pipelines.mine: "):
        lists(tmp_path, mine=value)


def test_a_list_is_recorded_readably_and_only_the_settings_give_its_commands(tmp_path):
    own = lists(tmp_path, both=["a<b;c>,d{e=+f g}", {"command": ["./my-opt", "-S"]}, "h"])["both"]
    spelled = spell_pass_list(own)
    assert spelled == "a<b;c>+d{e=%2Bf g}++tool:my-opt++h"
    assert recorded_pass_list(spelled, own) == own
    assert recorded_pass_list(quote(own[0], safe="")) == own[:1]
    with pytest.raises(MissingBackendError, match="only the settings"):
        recorded_pass_list("tool:rm", own)
