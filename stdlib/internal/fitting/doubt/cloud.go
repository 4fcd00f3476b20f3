package doubt

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/planted/planted/stdlib/internal/fitting/spread"
)

// cloud is what some rows say about a group. Rows come and go.
type cloud struct {
	count, mass float64
	mean        []float64
	*scatter    // which groups may share
}

// scatter is a sum of squares and products, with its degrees of freedom.
type scatter struct {
	freedom float64
	sum     spread.Matrix
	// inverse and logDet are those of a full sum, which they stand for once they are set.
	inverse spread.Matrix
	logDet  float64
	ratios  map[float64]float64 // those that gammaRatio has found
	e, pull []float64           // scratch
}

func newScatter(covariance spread.Matrix, freedom float64) *scatter {
	r := covariance.Order
	return &scatter{freedom: freedom, sum: covariance.Times(freedom), ratios: map[float64]float64{}, e: make([]float64, r), pull: make([]float64, r)}
}

func (s *scatter) invert() bool {
	factored, ok := s.sum.Factor()
	s.inverse, s.logDet = factored.Inverse, factored.LogDet
	return ok
}

// add takes in a share of a row, or gives it back if that is negative. The row's variance is the group's over its weight.
func (c *cloud) add(y []float64, weight, share float64) {
	weight *= share
	floats.SubTo(c.e, y, c.mean)
	floats.AddScaled(c.mean, weight/(c.mass+weight), c.e)
	gain := weight * c.mass / (c.mass + weight)
	c.count, c.mass, c.freedom = c.count+share, c.mass+weight, c.freedom+share
	if c.inverse.Order == 0 || c.sum.IsDiagonal() {
		c.sum.AddOuter(gain, c.e)
		return
	}
	clear(c.pull)
	growth := 1 + gain*floats.Dot(c.inverse.AddProduct(c.pull, c.e), c.e)
	c.inverse.AddOuter(-gain/growth, c.pull) // Sherman and Morrison
	c.logDet += math.Log(growth)
}

// estimate returns the log-probability of the group and a row, up to a constant, if the estimates are the truth.
func (c *cloud) estimate(y []float64, weight float64) float64 {
	precision := weight * c.freedom
	return math.Log(c.count) + (float64(len(y))*math.Log(precision/2)-c.logDet-precision*c.inverse.Quadratic(floats.SubTo(c.e, y, c.mean)))/2
}

// approach returns y moved along the line from another centre to this one, so as to add gain to its estimate, or as much as can be.
func (c *cloud) approach(y []float64, weight float64, other []float64, gain float64) []float64 {
	line := floats.SubTo(make([]float64, len(y)), c.mean, other)
	pull := c.inverse.AddProduct(nil, line)
	length := floats.Dot(pull, line)
	if length <= 0 {
		return y
	}
	away := floats.Dot(pull, floats.SubTo(c.e, y, c.mean)) / length
	left := math.Sqrt(max(0, away*away-2*gain/(weight*c.freedom*length)))
	return floats.AddScaledTo(line, y, math.Copysign(left, away)-away, line)
}

// predict returns the same, averaged over all that the share, the centre and the covariance may be. That is Student's density.
func (c *cloud) predict(y []float64, weight float64) float64 {
	r, variance := float64(len(y)), 1/weight+1/c.mass
	floats.SubTo(c.e, y, c.mean)
	value := math.Log(c.count) - r*math.Log(variance)/2
	if !c.sum.IsDiagonal() {
		power := max(c.freedom+1, r+2) / 2
		return value + c.gammaRatio(power, r/2) - c.logDet/2 - power*math.Log1p(c.inverse.Quadratic(c.e)/variance)
	}
	power := (c.freedom + 1) / 2
	for i, sum := range c.sum.Entries {
		value -= math.Log(sum)/2 + power*math.Log1p(c.e[i]*c.e[i]/(variance*sum))
	}
	return value + r*c.gammaRatio(power, 0.5)
}

// gammaRatio returns log Γ(x) − log Γ(x−less), where less is always the same.
func (s *scatter) gammaRatio(x, less float64) float64 {
	ratio, known := s.ratios[x]
	if !known {
		above, _ := math.Lgamma(x)
		below, _ := math.Lgamma(x - less)
		ratio, s.ratios[x] = above-below, above-below
	}
	return ratio
}
