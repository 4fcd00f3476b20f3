package forecast

import "math"

// binsPerUnit is the number of bins in which distances differ by a factor e.
// A bin keeps its mean distance, so the error is of second order.
const binsPerUnit = 256

// Changes is a histogram of the distances of changes. Its zero value is empty.
type Changes struct {
	bins  []bin
	index map[int]int

	// Neighbouring vertices mostly have equal distances.
	lastDistance float64
	lastBin      int
}

type bin struct{ distance, count float64 }

// Add records count changes at the given distance. A change that only some
// truths allow has a fractional count. Infinite distances threaten nothing.
func (c *Changes) Add(distance, count float64) {
	if math.IsInf(distance, 1) || distance <= 0 || count <= 0 {
		return
	}
	if distance != c.lastDistance {
		c.lastDistance, c.lastBin = distance, c.binOf(distance)
	}
	b := &c.bins[c.lastBin]
	b.count += count
	if distance != b.distance {
		b.distance += (distance - b.distance) * (count / b.count)
	}
}

func (c *Changes) binOf(distance float64) int {
	key := int(math.Floor(math.Log(distance) * binsPerUnit))
	i, known := c.index[key]
	if !known {
		if c.index == nil {
			c.index = map[int]int{}
		}
		i = len(c.bins)
		c.index[key] = i
		c.bins = append(c.bins, bin{distance: distance})
	}
	return i
}

// Empty reports whether no change was recorded.
func (c *Changes) Empty() bool { return len(c.bins) == 0 }

// Count returns the number of changes.
func (c *Changes) Count() float64 {
	count := 0.0
	for _, b := range c.bins {
		count += b.count
	}
	return count
}

func (c *Changes) least() float64 {
	least := math.Inf(1)
	for _, b := range c.bins {
		least = min(least, b.distance)
	}
	return least
}

// logAllAbove returns the log probability that every change costs more than t.
func (c *Changes) logAllAbove(t, gain float64) float64 {
	sum := 0.0
	for _, b := range c.bins {
		d := gain * b.distance
		if d == 0 {
			sum -= b.count * math.Ln2
			continue
		}
		sum += b.count * logNormalCDF((d-t)/(2*math.Sqrt(d)))
	}
	return sum
}

// leastDensity returns the density at t of the least cost of any change.
func (c *Changes) leastDensity(t, gain float64) float64 {
	var logAbove, hazard float64
	for _, b := range c.bins {
		d := gain * b.distance
		spread := 2 * math.Sqrt(d)
		z := (d - t) / spread
		logCDF := logNormalCDF(z)
		logAbove += b.count * logCDF
		hazard += b.count * math.Exp(logNormalDensity(z)-logCDF) / spread
	}
	return hazard * math.Exp(logAbove)
}

// Merge adds the changes of other.
func (c *Changes) Merge(other *Changes) {
	for _, b := range other.bins {
		c.Add(b.distance, b.count)
	}
}
