package fitting

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// What a pile stands for. Saved fits hold these names.
const (
	code    = "missing"
	floor   = "below"
	ceiling = "above"
)

// Pile is a value that recurs in a column far more than measurements would. As
// a measurement it would have an infinite density, and so buy a group for itself.
type Pile struct {
	Column int     `json:"column"`
	Value  float64 `json:"value"`
	Rows   int     `json:"rows"`
	Means  string  `json:"means"`
	// Limit is what the truth is below or above.
	Limit float64 `json:"limit,omitempty"`
}

// String says how the pile is read.
func (p Pile) String() string {
	reading := "a code for a missing value"
	if p.Means != code {
		reading = fmt.Sprintf("a limit of measurement: as any value %s %.4g", p.Means, p.Limit)
	}
	return fmt.Sprintf("Column %d has the value %v in %d rows. It is read as %s.", p.Column, p.Value, p.Rows, reading)
}

// level is a value, and how many rows have it.
type level struct {
	value float64
	rows  int
}

func findPiles(obs *mat.Dense) (piles []Pile) {
	for i := range obs.RawMatrix().Cols {
		for _, p := range pilesAmong(levelsOf(slices.DeleteFunc(mat.Col(nil, i, obs), math.IsNaN))) {
			if p.Column = i; p.Means != code || !repeatsARow(obs, p) {
				piles = append(piles, p)
			}
		}
	}
	return piles
}

// levelsOf returns them in ascending order. It spares itself the sorting of a long column if neither a sample nor an end has ties.
func levelsOf(column []float64) (levels []level) {
	const sampled = 2000
	if len(column) > sampled {
		seen, ends, low, high := map[float64]bool{}, 0, slices.Min(column), slices.Max(column)
		for j := range sampled {
			seen[column[j*len(column)/sampled]] = true
		}
		for _, x := range column {
			if x == low || x == high {
				ends++
			}
		}
		if len(seen) == sampled && ends == 2 {
			return nil
		}
	}
	slices.Sort(column)
	for j, x := range column {
		if j == 0 || x != column[j-1] {
			levels = append(levels, level{value: x})
		}
		levels[len(levels)-1].rows++
	}
	return levels
}

// pilesAmong takes a value for a code if it is far from all others. In a finely measured column it also
// takes an end that towers over the next values, and a value that towers over all between the ends.
func pilesAmong(levels []level) (piles []Pile) {
	const leastRows, leastLevels, fineLevels, next, leastShare = 2, 3, 20, 5, 0.02
	if piles, levels = surveyCodes(levels); len(levels) < leastLevels {
		return piles
	}
	var rest []level
	reach, rows := reachOf(levels), 0
	for at, l := range levels {
		rows += l.rows
		if l.rows >= leastRows && (at == 0 || l.value-levels[at-1].value > reach) && (at == len(levels)-1 || levels[at+1].value-l.value > reach) {
			piles = append(piles, Pile{Value: l.value, Rows: l.rows, Means: code})
		} else {
			rest = append(rest, l)
		}
	}
	if len(rest) < fineLevels {
		return piles
	}
	byRows := func(a, b level) int { return a.rows - b.rows }
	towers := func(l level, others []level) bool { return l.rows >= 3*slices.MaxFunc(others, byRows).rows+2 }
	for _, means := range []string{floor, ceiling} {
		if towers(rest[0], rest[1:][:next]) {
			piles = append(piles, pileAtEnd(rest, means))
		}
		slices.Reverse(rest)
	}
	inner := slices.SortedFunc(slices.Values(rest[1:len(rest)-1]), byRows)
	if top := inner[len(inner)-1]; towers(top, inner[:len(inner)-1]) && float64(top.rows) >= leastShare*float64(rows) {
		piles = append(piles, Pile{Value: top.value, Rows: top.rows, Means: code})
	}
	return piles
}

// surveyCodes takes out codes such as 97, 98 and 99, or −998 and −999, which are far from the rest but not from each other.
func surveyCodes(levels []level) (piles []Pile, rest []level) {
	const widths = 2.5
	others := slices.DeleteFunc(slices.Clone(levels), func(l level) bool { return seriesOf(l.value) != 0 })
	if len(others) < 2 || len(levels)-len(others) < 2 {
		return nil, levels
	}
	low, high := others[0].value, others[len(others)-1].value
	for _, l := range levels {
		if max(low-l.value, l.value-high) > widths*(high-low) {
			piles = append(piles, Pile{Value: l.value, Rows: l.rows, Means: code})
		} else {
			rest = append(rest, l)
		}
	}
	return piles, rest
}

// seriesOf returns the power of ten, with the sign, that a value such as 98 falls just short of, or else 0.
func seriesOf(value float64) float64 {
	power := math.Pow(10, math.Round(math.Log10(math.Abs(value))))
	if power < 100 || !slices.Contains([]float64{1, 2, 3, 4, 5}, power-math.Abs(value)) {
		return 0
	}
	return math.Copysign(power, value)
}

// goesWith reports whether two piles are one, or codes of one series.
func (p Pile) goesWith(other Pile) bool {
	return p == other || p.Column == other.Column && seriesOf(p.Value) != 0 && seriesOf(p.Value) == seriesOf(other.Value)
}

// reachOf returns how far a value may be from the next: some times the width of the levels without their outer tenths.
func reachOf(levels []level) float64 {
	const widths, widthsOfFew, few = 2.5, 10, 5
	last := len(levels) - 1
	if len(levels) < few {
		return widthsOfFew * min(levels[last].value-levels[1].value, levels[last-1].value-levels[0].value)
	}
	outer := 1 + last/10
	return widths * (levels[last-outer].value - levels[outer].value)
}

// pileAtEnd reads the first level as a limit if the others come close to it, or break off
// as they would at a limit. If they thin out as a whole tail does, it is a code.
func pileAtEnd(levels []level, means string) Pile {
	const next, leastTail, tailShare = 5, 10, 6
	var tail []float64
	for _, l := range levels[1:] {
		tail = append(tail, slices.Repeat([]float64{l.value}, l.rows)...)
	}
	others := len(tail)
	tail = tail[:max(leastTail, others/tailShare)]
	straightness := func(beyond int) float64 { // of the tail's normal probability plot
		scores := make([]float64, len(tail))
		for j := range scores {
			scores[j] = mathext.NormalQuantile((float64(beyond+j) + 0.5) / float64(beyond+others))
		}
		return math.Abs(stat.Correlation(scores, tail, nil))
	}
	p, edge := Pile{Value: levels[0].value, Rows: levels[0].rows, Means: code}, levels[1].value
	if gap := edge - p.Value; math.Abs(gap) <= math.Abs(levels[1+next].value-edge) || straightness(p.Rows) > straightness(0) {
		p.Means, p.Limit = means, edge-math.Copysign(min(math.Abs(gap), math.Abs(levels[2].value-edge))/2, gap)
	}
	return p
}

// repeatsARow reports whether a pile amid a column's values is but copies of one row.
func repeatsARow(obs *mat.Dense, p Pile) bool {
	column := mat.Col(nil, p.Column, obs)
	first := obs.RawRowView(slices.Index(column, p.Value))
	for j, x := range column {
		if x == p.Value && !slices.Equal(obs.RawRowView(j), first) {
			return false
		}
	}
	return slices.Min(first) != slices.Max(first)
}
