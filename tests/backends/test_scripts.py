import subprocess

from difftest_backends.scripts import run_script


def test_a_variable_stays_text_and_the_scratch_folder_goes(tmp_path):
    text = 'it\'s "$(echo run)" `echo run` \\\n; exit 9'
    script, scratch = tmp_path / "run.sh", tmp_path / "scratch"
    scratch.mkdir()
    script.write_text(run_script('touch "$work/file" && printf %s "$said"\n', {"said": text}))
    ran = subprocess.run(["env", f"TMPDIR={scratch}", "sh", script], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (0, text)
    assert list(scratch.iterdir()) == []
