import json

import pytest

from difftest.errors import InputError
from difftest.report.runs import each, read_run

PROBLEM = {"backend": "opencl", "owner": "host", "message": "no ld"}


def read(tmp_path, **more):
    data = {"format": 1, "programs": 0, "seconds": 0, "cells": [], "findings": []}
    path = tmp_path / "r.json"
    path.write_text(f"{json.dumps(data)[:-1]},\n{json.dumps(more)[1:]}")
    return read_run(path, required=True)


def test_problems_are_optional_and_unknown_keys_are_kept(tmp_path):
    old, new = read(tmp_path, later=[None]), read(tmp_path, problems=[PROBLEM])
    assert list(each([old, new], "problems")) == [PROBLEM]
    assert old.data["later"] == [None]


@pytest.mark.parametrize(
    ("more", "error"),
    [
        (
            {"problems": [{**PROBLEM, "owner": "me"}]},
            '2:45: problems.0.owner: expected backend or compiler or host, not "me"',
        ),
        ({"skipped": {"a": "why", "b.c": 1}}, "2:32: skipped.b.c: expected a string, not 1"),
        (
            {"seed": None, "unsaved": -1},
            "2:26: unsaved: expected a whole number from 0 to 1e+15, not -1",
        ),
    ],
)
def test_a_wrong_value_is_refused_with_its_place_and_key(tmp_path, more, error):
    with pytest.raises(InputError) as raised:
        read(tmp_path, **more)
    assert str(raised.value).partition("r.json:")[2] == error
