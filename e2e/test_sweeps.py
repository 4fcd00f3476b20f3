"""Sweeps of trials that are written in cells."""

import pytest

STUDY = """
var started atomic.Int64
func failing(eleventh func()) experiment.Study {
    return experiment.Study{Key: "never exact", At: func(float64) experiment.Trial {
        return func(context.Context, *rand.Rand) (experiment.Outcome, error) {
            if started.Add(1) == 11 {
                eleventh()
            }
            return experiment.Outcome{Errors: 1}, nil
        }
    }}
}
sweep := experiment.Sweep{Grid: []float64{1}, Trials: 50, Workers: 1}
"""

KEPT = 'p := experiment.PartialCurve().Points[0]\nfmt.Print(p.Trials, " trials, ", p.Exact, " exact")'


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("var empty []int; empty[3]++", "index out of range"),
        ('must(os.Open("absent"))', "absent"),
        ("runtime.Goexit()", "without returning"),
    ],
)
def test_a_failed_trial_is_named_and_not_counted(kernel, code, cause):
    kernel.run(STUDY)
    report = kernel.run(f"must(sweep.Run(ctx, failing(func() {{ {code} }})))").traceback
    assert cause in report
    assert "sweep.Replay(ctx, study, 1, 10)" in report
    assert kernel.run(KEPT).stream("stdout") == "10 trials, 0 exact"


def test_a_trial_that_ends_the_whole_cell_is_not_counted(kernel):
    kernel.run(STUDY)
    assert "os.Exit(3)" in kernel.run("must(sweep.Run(ctx, failing(func() { os.Exit(3) })))").traceback
    assert kernel.run(KEPT).stream("stdout") == "10 trials, 0 exact"


@pytest.mark.parametrize("stall", ["for {}", "time.Sleep(time.Hour)", "<-ctx.Done()"])
def test_an_interrupt_leaves_a_curve_that_can_be_plotted(kernel, stall):
    kernel.run(STUDY)
    code = f'curve := must(sweep.Run(ctx, failing(func() {{ fmt.Println("stalled"); {stall} }})))'
    report = kernel.run(code, on_text=lambda _: kernel.manager.interrupt_kernel()).traceback
    assert "experiment.PartialCurve()" in report
    assert kernel.run(KEPT).stream("stdout") == "10 trials, 0 exact"
    assert "figure" in kernel.run("plotting.Recovery(experiment.PartialCurve())").value
