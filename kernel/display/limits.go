package display

import (
	"fmt"
	"iter"
	"unicode/utf8"
)

// limits says how much of a value is shown.
type limits struct {
	rows, columns  int // of a table
	items, nested  int // of a slice or map, and of one inside it
	bytes, perCell int // of text, and of one cell of a table
}

var (
	brief = limits{rows: 50, columns: 20, items: 200, nested: 20, bytes: 10_000, perCell: 500}
	ample = limits{rows: 5000, columns: 100, items: 100_000, nested: 1000, bytes: 1_000_000, perCell: 2000}
)

// inCell returns the limits for a value in one cell of a table.
func (l limits) inCell() limits {
	l.items, l.nested, l.bytes = l.nested/2, l.nested/2, l.perCell
	return l
}

type all struct{ value any }

// All returns value with the limits on its display raised, to 5,000 rows and
// 100 columns of a table, or 100,000 elements and a megabyte of text.
func All(value any) any { return all{value} }

// skipped stands in for the indices that ends leaves out.
const skipped = -1

// ends yields the indices below count if there are at most limit of them, and
// otherwise the first and last keep of them around one that is skipped.
func ends(count, limit, keep int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < count; i++ {
			if count > limit && i == keep {
				if !yield(skipped) {
					return
				}
				i = count - keep
			}
			if !yield(i) {
				return
			}
		}
	}
}

// clip leaves out the middle of a text of more than limit bytes.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := runeStart(text, limit*3/4), runeStart(text, len(text)-limit/4)
	return fmt.Sprintf("%s … %d more bytes … %s", text[:head], tail-head, text[tail:])
}

func runeStart(text string, at int) int {
	for back := 1; back < utf8.UTFMax && at > 0 && at < len(text) && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
