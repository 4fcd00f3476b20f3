// Package ticks places an axis's ticks at round numbers.
package ticks

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
)

const defaultMost = 9

// Linear puts ticks at the multiples of 1, 2 or 5 times a power of ten.
type Linear struct {
	Most  int  // how many ticks there is room for; 0 for a default
	Whole bool // only at whole numbers
}

// Ticks returns the ticks between low and high, and none if that is no range.
func (l Linear) Ticks(low, high float64) []plot.Tick {
	span := high - low
	if !(span > 1e-305 && span < 1e305 && span > 1e-14*max(math.Abs(low), math.Abs(high))) {
		return nil
	}
	most := l.Most
	if most == 0 {
		most = defaultMost
	}
	power := int(math.Floor(math.Log10(span / float64(most))))
	if l.Whole {
		power = max(power, 0)
	}
	var finer []plot.Tick
	for ; ; power++ {
		for _, step := range []int64{1, 2, 5} {
			ticks := multiples(low, high, step, power)
			if len(ticks) < 2 && finer != nil {
				return finer // one tick would not give the scale
			}
			if len(ticks) <= most {
				return ticks
			}
			finer = ticks
		}
	}
}

// multiples returns the multiples of step×10^power between low and high.
func multiples(low, high float64, step int64, power int) []plot.Tick {
	size := decimal(step, power)
	largest := max(math.Abs(low), math.Abs(high))
	scientific := largest >= 1e6 && power >= 3 || largest < 1e-3
	var ticks []plot.Tick
	for i := int64(math.Floor(low / size)); i <= int64(math.Ceil(high/size)); i++ {
		value := decimal(i*step, power)
		if value < low || value > high {
			continue
		}
		label := strconv.FormatFloat(value, 'f', max(0, -power), 64)
		if scientific && value != 0 {
			label = withExponent(value)
		} else if scientific {
			label = "0"
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: strings.Replace(label, "-", "−", 1)})
	}
	return ticks
}

// decimal returns the float nearest to digits×10^power, which multiplying would miss.
func decimal(digits int64, power int) float64 {
	value, _ := strconv.ParseFloat(strconv.FormatInt(digits, 10)+"e"+strconv.Itoa(power), 64) // ±Inf on overflow
	return value
}

func withExponent(value float64) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return mantissa + "×" + powerOfTen(power)
}

var superscripts = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴",
	"5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

func powerOfTen(power int) string { return "10" + superscripts.Replace(strconv.Itoa(power)) }

// Log puts ticks at powers of ten, and between them when the range is short.
type Log struct {
	Most int // how many labels there is room for; 0 for a default
}

// Ticks returns the ticks between low and high, and none if that is no positive range.
func (l Log) Ticks(low, high float64) []plot.Tick {
	if !(low > 0 && low < high && high <= math.MaxFloat64) {
		return nil
	}
	if high < 10*low {
		return Linear{Most: min(l.Most, 6)}.Ticks(low, high)
	}
	most := l.Most
	if most == 0 {
		most = defaultMost
	}
	first, last := int(math.Floor(math.Log10(low))), int(math.Ceil(math.Log10(high)))
	stride := 1
	for _, wider := range []int{2, 5, 10, 20, 50, 100, 200} {
		if inside := last - first - 1; inside/stride > most && inside/wider >= 2 {
			stride = wider
		}
	}
	var ticks []plot.Tick
	for power := first; power <= last; power++ {
		for digit := int64(1); digit <= 9; digit++ {
			tick := plot.Tick{Value: decimal(digit, power)}
			switch {
			case tick.Value < low || tick.Value > high:
				continue
			case high < 100*low && (digit <= 2 || digit == 5):
				tick.Label = shortLabel(tick.Value, low, high)
			case digit == 1 && power%stride == 0:
				tick.Label = powerOfTen(power)
			case last-first > 8:
				continue
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

// shortLabel writes all the labels of one range in the same notation.
func shortLabel(value, low, high float64) string {
	if low < 1e-4 || high >= 1e6 {
		return withExponent(value)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Cover returns evenly spaced round numbers, about most of them at most, from
// low or below to above high. The range must be one that Linear gives ticks for.
func Cover(low, high float64, most int, whole bool) []float64 {
	margin := 5 * (high - low) / float64(most) // more than a step
	var edges []float64
	for _, tick := range (Linear{Most: most + 10, Whole: whole}).Ticks(low-margin, high+margin) {
		if tick.Value <= low {
			edges = edges[:0]
		}
		if edges = append(edges, tick.Value); tick.Value > high {
			break
		}
	}
	return edges
}
