"""A study that the tests split into shards."""

import csv

from support import write_notebook

PARAMETERS = """
trials := 12
label := "plain"
"""

# While the file "hold" exists, Slurm's task 2 stalls after some trials, until it is cancelled.
STUDY = """
var started atomic.Int64
study := experiment.Study{Name: label, Key: "twenty signs", At: func(x float64) experiment.Trial {
    return func(ctx context.Context, rng *rand.Rand) (experiment.Outcome, error) {
        _, err := os.Stat("hold")
        if err == nil && os.Getenv("SLURM_ARRAY_TASK_ID") == "2" && started.Add(1) > 10 {
            os.WriteFile("stalled", nil, 0o666)
            <-ctx.Done()
        }
        wrong := 0
        for range 20 {
            if x+rng.NormFloat64() < 0 {
                wrong++
            }
        }
        return experiment.Outcome{Errors: wrong, Vertices: 20}, nil
    }
}}
curve := must(experiment.Sweep{Grid: []float64{1, 2, 3}, Trials: trials, Seed: 5}.Run(ctx, study))
model := mixture.New(mat.NewDense(2, 1, []float64{1, -1}), covariance.AR1(50, 0.5, mat.NewDense(1, 1, []float64{1})))
builtIn := must(model.RecoveryCurve(ctx, experiment.Sweep{Grid: []float64{3, 5}, Trials: trials, Seed: 5}))
"""

RESULTS = """
if err := errors.Join(curve.WriteCSV("own.csv"), builtIn.WriteCSV("built-in.csv")); err != nil {
    panic(err)
}
plotting.Recovery(curve).Save("chart.svg")
"""

WHOLE_RUNS_ONLY = 'os.WriteFile("finished", nil, 0o666)'
SAVED = ["own.csv", "built-in.csv", "chart.svg", "finished"]


def write_study(folder):
    folder.mkdir(exist_ok=True)
    tags = {0: "parameters", 3: "skip-in-shards"}
    return write_notebook(folder / "study.ipynb", PARAMETERS, STUDY, RESULTS, WHOLE_RUNS_ONLY, tags=tags)


def saved(folder):
    return [name for name in SAVED if (folder / name).exists()]


def counts(folder):
    """Returns every column of the saved tables but the times."""
    rows = [row for name in SAVED[:2] for row in csv.DictReader((folder / name).read_text().splitlines())]
    return [{column: cell for column, cell in row.items() if not column.startswith("seconds")} for row in rows]
