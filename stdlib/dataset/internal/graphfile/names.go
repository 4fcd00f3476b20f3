package graphfile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/planted/planted/internal/spreadsheet"
	"github.com/planted/planted/stdlib/dataset/internal/lookalike"
	"github.com/planted/planted/stdlib/dataset/internal/message"
	"github.com/planted/planted/stdlib/dataset/internal/number"
)

// name spells accents in one way, and undoes the guard that keeps a name from being a spreadsheet's formula.
func (r *graphRows) name(cell string) string {
	if r.delimiter != ' ' {
		cell = spreadsheet.Unguard(cell)
	}
	return norm.NFC.String(cell)
}

// integerName accepts 12, and the 12.0 and 1.2e+01 that pandas and NumPy write, but not a code such as 012.
func integerName(name string) (int64, bool) {
	if n, err := strconv.ParseInt(name, 10, 64); err == nil {
		return n, strconv.FormatInt(n, 10) == name
	}
	x, ok := number.ParsePlain(name)
	return int64(x), ok && x == math.Trunc(x) && math.Abs(x) < 1<<53 && (strings.Contains(name, ".") || strings.Contains(strings.ToLower(name), "e+"))
}

// settleNames numbers the vertices in ascending order if all are integers, and otherwise looks for two spellings of one.
func (b *graphBuilder) settleNames() error {
	values := integersOf(b.names)
	if len(values) < len(b.names) {
		if 2*len(values) > len(b.names) {
			other := slices.IndexFunc(b.names, func(name string) bool { _, ok := integerName(name); return !ok })
			b.note("Most vertices are integers, but not %q, so all come in the file's order.", message.Shorten(b.names[other]))
		}
		merged, err := lookalike.Merge(b.names, b.Merge, func(int) string { return "" })
		if err == nil {
			b.renumber(merged)
		}
		return err
	}
	sorted, ranks := slices.Compact(slices.Sorted(slices.Values(values))), make([]int, len(values))
	for v, value := range values {
		ranks[v], _ = slices.BinarySearch(sorted, value)
		b.names[v] = strconv.FormatInt(value, 10)
	}
	b.renumber(ranks)
	if least, greatest := sorted[0], sorted[len(sorted)-1]; least < 0 || least > 1 || greatest-least >= int64(len(sorted)) {
		b.note("The vertices have the %d numbers from %d to %d that occur in an edge; Names gives them.", len(sorted), least, greatest)
	}
	return nil
}

// renumber gives each vertex a new number. Of several with the same one, the first keeps its name.
func (b *graphBuilder) renumber(numbers []int) {
	names := make([]string, slices.Max(numbers)+1)
	for v, name := range slices.Backward(b.names) {
		names[numbers[v]] = name
	}
	for i, e := range b.edges {
		b.edges[i] = [2]int32{int32(numbers[e[0]]), int32(numbers[e[1]])}
	}
	b.names = names
}

func firstRepeat(names []string) (name string, repeats bool) {
	seen := map[string]struct{}{}
	for i, name := range names {
		if seen[name] = struct{}{}; len(seen) <= i {
			return name, true
		}
	}
	return "", false
}

func integersOf(names []string) (integers []int64) {
	for _, name := range names {
		if n, ok := integerName(name); ok {
			integers = append(integers, n)
		}
	}
	return integers
}
