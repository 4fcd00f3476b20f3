package sbm_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/stdlib/experiment"
	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
	"github.com/planted/planted/stdlib/sbm"
)

func equal(k, size int) []int { return slices.Repeat([]int{size}, k) }

func twoByTwo(first, across, second float64) *mat.Dense {
	return mat.NewDense(2, 2, []float64{first, across, across, second})
}

// withHubs gives the degrees a power law.
func withHubs(m *sbm.BlockModel, exponent float64, rng *rand.Rand) *sbm.BlockModel {
	theta := make([]float64, m.Order())
	for v := range theta {
		theta[v] = math.Pow(1-rng.Float64(), -1/(exponent-1))
	}
	return m.WithPropensities(theta)
}

func TestUnequalGroupsAreRecoveredAboveTheThreshold(t *testing.T) {
	rng, unit := experiment.Rand(1), math.Log(2000)/2000
	for _, m := range []*sbm.BlockModel{
		sbm.Partition([]int{1800, 200}, 12*unit, 2*unit),
		sbm.Blocks([]int{60, 440}, twoByTwo(.7, .2, .04)), // a core and its periphery
	} {
		for range 3 {
			g, truth := m.Sample(rng)
			e := must(sbm.Communities(t.Context(), g, 2, rng))
			if wrong := partition.Errors(e.Labels, truth); wrong > 0 || e.NoStructure || e.Model.Propensities() != nil {
				t.Errorf("%d errors on\n%v\n%v\n%v", wrong, m, e, e.Model)
			}
		}
	}
}

// The degrees, 19.5 against 6.6 on average, leave about 2% of the vertices in doubt.
func TestABlurredCoreIsFound(t *testing.T) {
	rng := experiment.Rand(2)
	for range 3 {
		g, truth := sbm.Blocks([]int{300, 700}, twoByTwo(.03, .015, .003)).Sample(rng)
		if e := must(sbm.Communities(t.Context(), g, 2, rng)); partition.Errors(e.Labels, truth) > 40 {
			t.Errorf("%d errors\n%v", partition.Errors(e.Labels, truth), e)
		}
	}
}

func TestSparseGroupsAreFoundAsWellWithADirectionAsWithout(t *testing.T) {
	rng := experiment.Rand(3)
	m := sbm.PartitionWithSignal(equal(2, 1500), 3, 2)
	g, truth := m.Sample(rng)
	best := partition.Overlap(must(sbm.BeliefPropagation(t.Context(), g, 2, rng, sbm.WithModel(m))).Labels, truth)
	for _, options := range [][]sbm.Option{nil, {sbm.WithDirection(sbm.Assortative)}} {
		if e := must(sbm.Communities(t.Context(), g, 2, rng, options...)); partition.Overlap(e.Labels, truth) < best-0.03 || e.NoStructure {
			t.Errorf("overlap %v, against %v with the model known\n%v", partition.Overlap(e.Labels, truth), best, e)
		}
	}
}

func TestChooseKFindsThePlantedNumber(t *testing.T) {
	rng := experiment.Rand(6)
	for _, m := range []*sbm.BlockModel{
		sbm.PartitionWithSignal(equal(2, 500), 6, 2), // too faint for any one labeling to save
		sbm.PartitionWithSignal(equal(12, 40), 16, 8),
		withHubs(sbm.PartitionWithSignal(equal(4, 150), 12, 6), 3, rng),
		sbm.Partition([]int{120, 60, 30}, .3, .02),
		sbm.Partition(equal(3, 50), .02, .3),
		sbm.Partition(equal(2, 50), .9, .1),
		sbm.Partition(equal(2, 60), 1, .7),
		sbm.Partition(equal(2, 30), 1, 1).WithWeights(twoByTwo(3, 1, 3), 1),
	} {
		g, _ := m.Sample(rng)
		choice := must(sbm.ChooseK(t.Context(), g, 20, rng))
		if choice.K != len(m.Sizes()) || len(partition.Sizes(choice.Estimate.Labels)) != choice.K {
			t.Errorf("%v\n%v", m, choice)
		}
	}
}

func TestWeightsAreUsedOrRefused(t *testing.T) {
	rng := experiment.Rand(7)
	for _, unit := range []float64{1e-60, 1, 1e60} {
		g, truth := sbm.Partition(equal(2, 30), 1, 1).WithWeights(twoByTwo(.9*unit, .01*unit, .9*unit), 0).Sample(rng)
		for name, estimate := range map[string]estimator{
			"Communities": withK(2, sbm.Communities), "BetheHessian": withK(2, sbm.BetheHessian), "ChooseK": withK(5, chosen), "Bisect": sbm.Bisect,
			"Leiden": withoutOptions(sbm.Leiden), "ThreeStages": sbm.ThreeStages, "Semidefinite": sbm.Semidefinite, "Louvain": withoutOptions(sbm.Louvain),
		} {
			if e := must(estimate(t.Context(), g, rng)); partition.Errors(e.Labels, truth) > 0 || e.NoStructure {
				t.Errorf("%s, unit %v: %d errors\n%v", name, unit, partition.Errors(e.Labels, truth), e)
			}
		}
		for _, estimate := range []estimator{sbm.Bisection(30, .9, .1).MLE, withK(2, sbm.BeliefPropagation)} {
			if _, err := estimate(t.Context(), g, rng); err == nil || !strings.Contains(err.Error(), "Unweighted()") {
				t.Errorf("the error is %v", err)
			}
		}
	}
}

func TestAFewHeavyEdgesDoNotHideTheGroups(t *testing.T) {
	rng := experiment.Rand(8)
	g, truth := sbm.Partition(equal(3, 60), .4, .03).WithWeights(mat.NewDense(3, 3, slices.Repeat([]float64{1}, 9)), 0).Sample(rng)
	weights := g.Weights()
	for i := range weights {
		weights[i] = math.Exp(3 * rng.NormFloat64())
	}
	e := must(sbm.Communities(t.Context(), network.FromWeightedEdges(g.Order(), g.EdgeList(), weights), 3, rng))
	if wrong := partition.Errors(e.Labels, truth); wrong > 3 || !strings.Contains(e.String(), "raised to the power") {
		t.Errorf("%d errors\n%v", wrong, e)
	}
}

func TestLoneHeavyEdgesMakeNoGroup(t *testing.T) {
	rng := experiment.Rand(15)
	for _, heavy := range []float64{20, 1e9} {
		g, truth := sbm.Partition(equal(4, 150), .06, .006).Sample(rng)
		weights := g.Weights()
		weights[0], weights[1], weights[1000] = heavy, heavy, heavy
		g = network.FromWeightedEdges(g.Order(), g.EdgeList(), weights)
		for name, estimate := range map[string]estimator{"ChooseK": withK(10, chosen), "BetheHessian": withK(4, sbm.BetheHessian)} {
			if e := must(estimate(t.Context(), g, rng)); slices.Max(e.Labels) != 3 || partition.Errors(e.Labels, truth) > 20 || !strings.Contains(e.String(), "lowered: 3") {
				t.Errorf("%s: %d errors\n%v", name, partition.Errors(e.Labels, truth), e)
			}
		}
	}
}

func TestGroupsInNoisyWeightsAloneAreFound(t *testing.T) {
	rng := experiment.Rand(16)
	for _, means := range []*mat.Dense{twoByTwo(4, 1, 4), twoByTwo(1, 4, 1)} {
		g, truth := sbm.Partition(equal(2, 250), .016, .016).WithWeights(means, 1).Sample(rng)
		if e := must(sbm.ChooseK(t.Context(), g, 3, rng)).Estimate; slices.Max(e.Labels) != 1 || partition.Overlap(e.Labels, truth) < .7 {
			t.Errorf("overlap %v\n%v", partition.Overlap(e.Labels, truth), e)
		}
	}
}

func TestTheFittedModelIsNearThePlantedOne(t *testing.T) {
	rng := experiment.Rand(9)
	theta := make([]float64, 600)
	for v := range theta {
		theta[v] = float64(1 + v%3)
	}
	g, _ := sbm.Partition(equal(2, 300), .12, .02).WithPropensities(theta).WithWeights(twoByTwo(4, 1, 4), .5).Sample(rng)
	fitted := must(sbm.Communities(t.Context(), g, 2, rng)).Model
	means, spread := fitted.Weights()
	if !mat.EqualApprox(fitted.Probabilities(), twoByTwo(.12, .02, .12), .007) || !mat.EqualApprox(means, twoByTwo(4, 1, 4), .06) || math.Abs(spread-.5) > .03 {
		t.Errorf("the model is\n%v", fitted)
	}
	again, _ := fitted.Sample(rng)
	if ratio := float64(slices.Max(again.Degrees())) / float64(slices.Max(g.Degrees())); math.Abs(float64(again.Size()-g.Size())) > 500 || ratio < .85 || !again.IsWeighted() {
		t.Errorf("a draw from it is\n%v\nand the graph was\n%v", again, g)
	}
}

func TestAnyGraphGetsAnEstimate(t *testing.T) {
	rng := experiment.Rand(10)
	for i := range 60 {
		g := randomGraph(1+rng.IntN(10), rng.Float64(), rng)
		k := 1 + rng.IntN(g.Order())
		all := map[string]estimator{"BetheHessian": withK(k, sbm.BetheHessian), "ChooseK": withK(k, chosen), "Leiden": withoutOptions(sbm.Leiden)}
		if weights := g.Weights(); i%2 == 0 {
			all["BeliefPropagation"] = withK(k, sbm.BeliefPropagation)
		} else {
			for j := range weights {
				weights[j] = math.Exp(20 * rng.NormFloat64())
			}
			g, all["Communities"], all["Bisect"] = network.FromWeightedEdges(g.Order(), g.EdgeList(), weights), withK(k, sbm.Communities), sbm.Bisect
		}
		for name, estimate := range all {
			e := must(estimate(t.Context(), g, rng))
			if len(e.Labels) != g.Order() || e.Cut != g.Cut(e.Labels) || strings.Contains(e.String(), "NaN") || e.Probabilities != nil && math.IsNaN(mat.Sum(e.Probabilities)) {
				t.Fatalf("%s, k = %d on %v:\n%v", name, k, g.EdgeList(), e)
			}
			if e.Model != nil {
				if again, _ := e.Model.Sample(rng); again.Order() != g.Order() || strings.Contains(e.Model.String(), "NaN") {
					t.Fatalf("%s, k = %d on %v:\n%v", name, k, g.EdgeList(), e.Model)
				}
			}
		}
	}
}

func TestCommunitiesDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	g := randomGraph(150, .04, experiment.Rand(11))
	first := must(sbm.Communities(t.Context(), g, 5, experiment.Rand(12)))
	runtime.GOMAXPROCS(4)
	if second := must(sbm.Communities(t.Context(), g, 5, experiment.Rand(12))); !slices.Equal(first.Labels, second.Labels) || first.Saving != second.Saving {
		t.Error("two runs differ")
	}
}

func TestAnEstimateNamesItsMembersAndWhatWasDropped(t *testing.T) {
	g := network.FromNamedEdges([][2]string{{"a", "b"}, {"b", "a"}, {"b", "c"}, {"a", "c"}, {"c", "x"}, {"x", "y"}, {"y", "z"}, {"x", "z"}, {"p", "q"}})
	e := must(sbm.Communities(t.Context(), g.LargestComponent(), 2, experiment.Rand(13)))
	if members := e.Members(); !slices.Equal(members[0], []string{"a", "b", "c"}) || !strings.Contains(e.String(), "reciprocal edges merged") {
		t.Errorf("%v\n%v", members, e)
	}
}
