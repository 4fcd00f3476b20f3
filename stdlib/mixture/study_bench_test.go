package mixture_test

import (
	"testing"

	"github.com/planted/planted/stdlib/covariance"
	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/mixture"
)

const benchedVertices = 10_000

// BenchmarkTrial times one trial of each kind, beside the normal draws that it needs.
func BenchmarkTrial(b *testing.B) {
	rng, independent := experiment.Rand(1), mixture.New(twoOnALine, covariance.Independent(benchedVertices, unitNoise))
	b.Run("normals", func(b *testing.B) {
		for b.Loop() {
			for range benchedVertices {
				rng.NormFloat64()
			}
		}
	})
	factor := mixture.CommonFactorExample(benchedVertices, 0.5, 1)
	for name, m := range map[string]*mixture.Model{
		"independent": independent, "sizes": independent.WithSizes(benchedVertices/2, benchedVertices/2),
		"factor": factor, "AR1": mixture.New(twoOnALine, covariance.AR1(benchedVertices, 0.5, unitNoise)),
	} {
		trial := m.WithSeparation(m.SeparationFor(0.5)).Trial()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				succeed(trial(b.Context(), rng))
			}
		})
	}
	for name, study := range map[string]experiment.Study{"curve": factor.Study(), "pointwise": factor.StudyOf(mixture.ByMLE())} {
		trial, outcomes := study.Across(experiment.Linspace(3, 11, 17)), make([]experiment.Outcome, 17)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				succeed(0, trial(b.Context(), rng, outcomes))
			}
		})
	}
}
