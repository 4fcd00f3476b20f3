package solve

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// maxCountTrials limits the sizes that are tried against equations on the counts.
const maxCountTrials = 1 << 24

// onCounts returns the equation's terms if they are the same for all m vertices,
// as those of centred noise are. It then depends only on the counts of the labels.
func (e equation) onCounts(m int) ([]float64, bool) {
	if len(e.vertex) != m {
		return nil, false
	}
	drift := 0.0
	for at := range e.vertex {
		if drift += floats.Distance(e.row(at), e.row(0), math.Inf(1)); drift > e.tolerance/8 {
			return nil, false
		}
	}
	return e.row(0), true
}

// bySizes solves a problem whose equations all concern the counts, as one with
// known sizes for each set of counts that satisfies them.
func (s *search) bySizes(p *problem, cutoff float64) (outcome, bool) {
	candidates, ok := p.possibleSizes()
	if !ok {
		return outcome{}, false
	}
	s.use(elimination)
	here := p.surplus(p.labels)
	distance := func(sizes []int) (sum int) {
		for a, size := range sizes {
			sum += int(math.Abs(here[a] - float64(size)))
		}
		return sum
	}
	slices.SortStableFunc(candidates, func(x, y []int) int { return distance(x) - distance(y) })
	best := nothingFound(math.Inf(1))
	for at, sizes := range candidates {
		if at > 0 && s.stopped() {
			best.bound = math.Inf(-1)
			break
		}
		q := p.clone()
		q.sizes, q.equations = sizes, nil
		found := s.minimise(q, min(cutoff, best.value))
		best.offer(found)
		best.bound = min(best.bound, found.bound)
	}
	return best, true
}

// possibleSizes lists the counts that satisfy the equations. It reports false if
// they concern more than the counts, or leave too many to try.
func (p *problem) possibleSizes() (candidates [][]int, ok bool) {
	if len(p.equations) == 0 {
		return nil, false
	}
	// Each row holds K coefficients, then the target and the tolerance.
	rows := [][]float64{append(slices.Repeat([]float64{1}, p.K), float64(p.len()), 0)}
	for _, e := range p.equations {
		terms, ok := e.onCounts(p.len())
		if !ok {
			return nil, false
		}
		rows = append(rows, append(slices.Clone(terms), e.target, e.tolerance))
	}
	try := func(sizes []int) {
		if slices.Min(sizes) >= 0 && !slices.ContainsFunc(rows, func(row []float64) bool { return math.Abs(remainder(row, sizes)) > row[p.K+1] }) {
			candidates = append(candidates, slices.Clone(sizes))
		}
	}
	if p.sizes != nil {
		try(p.sizes)
		return candidates, true
	}
	solved, free := eliminate(rows, p.K)
	trials := math.Pow(float64(p.len()+1), float64(len(free)))
	if trials > maxCountTrials {
		return nil, false
	}
	p.scratch.work += int(trials) * p.K * p.K
	eachCount(make([]int, p.K), free, p.len(), func(sizes []int) {
		for a, row := range solved {
			if row != nil {
				sizes[a] += int(math.Round(remainder(row, sizes)))
			}
		}
		try(sizes)
	})
	return candidates, true
}

// remainder returns a row's target less its sum at the given counts.
func remainder(row []float64, counts []int) float64 {
	rest := row[len(counts)]
	for a, count := range counts {
		rest -= row[a] * float64(count)
	}
	return rest
}

// eliminate solves for as many counts as the rows determine to well within one.
// It returns a row for each of those, in terms of the free ones.
func eliminate(given [][]float64, k int) (solved [][]float64, free []int) {
	rows, solved := make([][]float64, len(given)), make([][]float64, k)
	for r, row := range given {
		rows[r] = slices.Clone(row)
	}
	pending := slices.Clone(rows)
	for a := range k {
		if len(pending) == 0 {
			free = append(free, a)
			continue
		}
		sharpness := make([]float64, len(pending))
		for r, row := range pending {
			sharpness[r] = math.Abs(row[a]) / (row[k+1] + 1e-300)
		}
		r := floats.MaxIdx(sharpness)
		if sharpness[r] < 1e3 {
			free = append(free, a)
			continue
		}
		pivot := pending[r]
		solved[a], pending = pivot, slices.Delete(pending, r, r+1)
		pivot[k+1] /= math.Abs(pivot[a])
		floats.Scale(1/pivot[a], pivot[:k+1])
		for _, row := range rows {
			if &row[0] != &pivot[0] {
				row[k+1] += math.Abs(row[a]) * pivot[k+1]
				floats.AddScaled(row[:k+1], -row[a], pivot[:k+1])
			}
		}
	}
	for a, row := range solved {
		if row != nil && row[k+1] > 0.25 { // too blurred to round
			solved[a], free = nil, append(free, a)
		}
	}
	return solved, free
}

// eachCount visits every choice of the free counts that adds up to at most total.
func eachCount(counts, free []int, total int, visit func([]int)) {
	if len(free) == 0 {
		visit(counts)
		return
	}
	for count := range total + 1 {
		counts[free[0]] = count
		eachCount(counts, free[1:], total-count, visit)
	}
}
