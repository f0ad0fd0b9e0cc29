import subprocess

from difftest_backends.scripts import Control, branches, run_script


def test_a_variable_stays_text_and_the_scratch_folder_goes(tmp_path):
    text = 'it\'s "$(echo run)" `echo run` \\\n; exit 9'
    script, scratch = tmp_path / "run.sh", tmp_path / "scratch"
    scratch.mkdir()
    script.write_text(run_script('touch "$work/file" && printf %s "$said"\n', {"said": text}))
    ran = subprocess.run(["env", f"TMPDIR={scratch}", "sh", script], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, text)
    assert list(scratch.iterdir()) == []


def status_and_output(tmp_path, control, *arguments):
    script = tmp_path / "run.sh"
    script.write_text(run_script(branches(control, "exit 1")))
    ran = subprocess.run(["sh", script, *arguments], capture_output=True, text=True)
    return ran.returncode, ran.stdout


def test_a_control_says_what_it_shows(tmp_path):
    control = Control("it's $(echo run) \\n", "exit 0")
    assert status_and_output(tmp_path, control, "control") == (0, f"control: {control.shows}\n")
    assert status_and_output(tmp_path, control) == (1, "")


def test_a_control_that_is_absent_or_misspelt_is_not_the_fault(tmp_path):
    assert status_and_output(tmp_path, None, "control") == (2, "")
    assert status_and_output(tmp_path, Control("", "exit 0"), "contrl") == (2, "")
