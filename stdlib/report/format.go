package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Format returns the text of one cell. Floats keep six significant digits, and
// more where fewer would hide their units or pass them off as whole numbers.
func Format(cell any) string {
	switch v := cell.(type) {
	case float64:
		return formatFloat(v)
	case []float64:
		texts := make([]string, len(v))
		for i, x := range v {
			texts[i] = formatFloat(x)
		}
		return "[" + strings.Join(texts, " ") + "]"
	}
	return fmt.Sprint(cell)
}

func formatFloat(x float64) string {
	const noise = 1e-15 // what a few operations on round numbers leave
	size := math.Abs(x)
	switch {
	case !(size < 1e15):
		return strconv.FormatFloat(x, 'g', 6, 64)
	case math.Abs(x-math.Round(x)) <= min(noise*size, 1e-6):
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	for digits := 6; ; digits++ {
		text := strconv.FormatFloat(x, 'g', digits, 64)
		if rounded, _ := strconv.ParseFloat(text, 64); rounded != math.Round(rounded) {
			if size >= 1 {
				return strconv.FormatFloat(rounded, 'f', -1, 64)
			}
			return text
		}
	}
}
