"""Splitting a run with no scheduler."""

import pytest
from split_study import PARAMETERS, RESULTS, STUDY, counts, saved, write_study
from support import call, path_without


@pytest.mark.parametrize("name", ["study.ipynb", "study.go"])
def test_merged_shards_equal_one_run(planted, tmp_path, name):
    whole, split = tmp_path / "whole", tmp_path / "split"
    for folder in whole, split:
        write_study(folder)
        (folder / "study.go").write_text(PARAMETERS + STUDY + RESULTS)
    call(planted, "run", name, "-p", "trials=3", cwd=whole)

    # There are more shards than trials, so the last has nothing to plot.
    for shard in "1/4", "3/4", "3/4", "4/4":
        call(planted, "run", name, "-p", "trials=3", "--shard", shard, cwd=split)
    assert "2 of 4" in call(planted, "merge", name, "-p", "trials=3", cwd=split, status=1).stderr
    assert "study-trials=3.shares" in call(planted, "merge", name, cwd=split, status=1).stderr
    assert saved(split) == []

    call(planted, "run", name, "-p", "trials=3", "--shard", "2/4", cwd=split)
    call(planted, "merge", name, "-p", "trials=3", cwd=split)
    assert counts(split) == counts(whole)
    assert saved(split) == saved(whole)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["run", "--shard", "0/4"], 2, "must be I/N"),
        (["run", "--shard", ""], 2, "must be I/N"),
        (["run", "--shares", "here"], 2, "needs --shard"),
        (["merge"], 1, "no task has stored a share"),
        (["submit"], 2, "--tasks is 0"),
        (["submit", "--tasks", "4", "--only", "2,5"], 2, "from 1 to 4"),
        (["submit", "--tasks", "4", "extra"], 2, "follow --"),
        (["submit", "--tasks", "4"], 1, "sbatch is not on PATH"),
    ],
)
def test_mistakes_are_named_and_leave_nothing_behind(planted, tmp_path, arguments, status, cause):
    notebook = write_study(tmp_path)
    command, *flags = arguments
    done = call(planted, command, notebook, *flags, cwd=tmp_path, status=status, env={"PATH": path_without("sbatch")})
    assert cause in done.stderr
    assert list(tmp_path.iterdir()) == [notebook]
