package rows

import (
	"context"
	"runtime"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
)

func init() {
	register(Row{
		Name: "sweep-cores", Work: "sweep on two cores: AR(1), n = 1,000, 9 points × 2,000 trials, point by point", Peer: "the same on one core",
		Goal: 1.8, Size: 2000,
		Ours: sweepOn(2), Baseline: sweepOn(1),
		Agree: within(0),
	})
}

func sweepOn(cores int) func(Inputs) Work {
	return func(in Inputs) Work {
		runtime.GOMAXPROCS(cores)
		model := mixture.New(mat.NewDense(2, 1, []float64{1, -1}), covariance.AR1(1000, 0.5, mat.NewDense(1, 1, []float64{1})))
		study := model.StudyOf(mixture.ByMLE())
		sweep := experiment.Sweep{Grid: experiment.Linspace(3, 7, 9), Trials: in.Size, Seed: 1}
		return func() any {
			var answer []float64
			for _, p := range must(sweep.Run(context.Background(), study)).Points {
				answer = append(answer, float64(p.Exact), p.Errors.Value)
			}
			return answer
		}
	}
}
