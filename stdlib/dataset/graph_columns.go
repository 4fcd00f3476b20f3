package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// edgeColumns says what the cells of an edge list's rows mean.
type edgeColumns struct {
	header record // no cells if there is none
	ends   [2]int
	weight int // −1 if there is none
	width  int // the most cells in a row
}

const headerAdvice = "settle it with dataset.WithHeader(true) or dataset.WithHeader(false)"

// maxUnnamedColumns allows for two ends, a weight and a time.
const maxUnnamedColumns = 4

// findEdgeColumns judges an edge list by its first rows.
func findEdgeColumns(rows []record, header *bool) (edgeColumns, error) {
	if len(rows) == 0 {
		return edgeColumns{}, errors.New("it has no edges")
	}
	first := rows[0]
	if header != nil && *header || header == nil && isEdgeHeader(first.cells, rows[1:]) {
		return namedEdgeColumns(first, rows[1:])
	}
	if len(first.cells) > maxUnnamedColumns || isAdjacencyMatrix(rows) {
		return edgeColumns{}, errNotEdges(first)
	}
	return edgeColumns{ends: [2]int{0, 1}, weight: 2, width: max(3, len(first.cells))}, nil
}

func errNotEdges(first record) error {
	return atLine(first.line, `its %d cells do not look like an edge. Name the columns of an edge list "source" and "target"; `+
		`pass over a title with dataset.WithSkipLines; read an adjacency matrix with dataset.ReadMatrix and network.FromAdjacency`, len(first.cells))
}

// isAdjacencyMatrix reports whether the rows are a square of zeros and ones.
func isAdjacencyMatrix(rows []record) bool {
	return len(rows) > 2 && !slices.ContainsFunc(rows, func(r record) bool {
		return len(r.cells) != len(rows) || slices.ContainsFunc(r.cells, func(cell string) bool {
			x, ok := parsePlain(cell)
			return !ok || x != 0 && x != 1
		})
	})
}

func isEdgeHeader(cells []string, below []record) bool {
	if len(cells) < 2 {
		return false
	}
	namesNumbers := func(j int) bool {
		return j < len(cells) && !isNumber(cells[j]) && !isDictionary(cells[j]) && len(below) > 0 &&
			!slices.ContainsFunc(below, func(r record) bool { return j >= len(r.cells) || !isNumber(r.cells[j]) })
	}
	// A name that occurs below is a vertex's, and so is node1 beside node3.
	recurs := func(name string) bool {
		stem := strings.TrimRight(name, "0123456789")
		return slices.ContainsFunc(below, func(r record) bool {
			return !slices.Equal(r.cells, cells) &&
				slices.ContainsFunc(r.cells, func(cell string) bool { return strings.TrimRight(cell, "0123456789") == stem })
		})
	}
	if ends, named := findEnds(cells); named && !recurs(cells[ends[0]]) && !recurs(cells[ends[1]]) {
		return true
	}
	return namesNumbers(0) && namesNumbers(1) && !recurs(cells[0]) || namesNumbers(2) && !isNumber(cells[0]) && !isNumber(cells[1]) && !isMissing(cells[2])
}

var (
	sourceName = regexp.MustCompile(`(?i)^:?(source|src|from|start|origin|sender|tail)([ _.]?(node|vertex|name))?([ _.]?id)?$`)
	targetName = regexp.MustCompile(`(?i)^:?(target|tgt|dst|dest|destination|to|end|receiver|recipient|head)([ _.]?(node|vertex|name))?([ _.]?id)?$`)
	firstName  = regexp.MustCompile(`(?i)^(\pL{2,}[ _.]?)1$|^(\pL{2,}[ _.])a$`)
	indexName  = regexp.MustCompile(`(?i)^(|id|index|edge|edge[ _.]?id|row)$`)
)

// findEnds looks for the names that the two ends of an edge commonly have, or for a pair such as node1 and node2.
func findEnds(cells []string) (ends [2]int, found bool) {
	ends = [2]int{slices.IndexFunc(cells, sourceName.MatchString), slices.IndexFunc(cells, targetName.MatchString)}
	if min(ends[0], ends[1]) >= 0 {
		return ends, true
	}
	for j, cell := range cells[:len(cells)-1] {
		if match := firstName.FindStringSubmatch(cell); match != nil {
			if next := cells[j+1]; match[1] != "" && next == match[1]+"2" || match[2] != "" && strings.EqualFold(next, match[2]+"b") {
				return [2]int{j, j + 1}, true
			}
		}
	}
	return ends, false
}

func namedEdgeColumns(header record, below []record) (edgeColumns, error) {
	if len(header.cells) < 2 {
		return edgeColumns{}, errNotEdges(header)
	}
	if hasRowNames(header, below) {
		header.cells = append([]string{""}, header.cells...)
	}
	c := edgeColumns{header: header, width: len(header.cells), weight: slices.IndexFunc(header.cells, isWeightName)}
	var named bool
	if c.ends, named = findEnds(header.cells); !named {
		if c.ends = [2]int{0, 1}; c.width > 2 && indexName.MatchString(header.cells[0]) {
			c.ends = [2]int{1, 2}
		}
		if c.width > c.ends[0]+3 || isLabelledMatrix(header, below) {
			return c, errNotEdges(header)
		}
	}
	if slices.Contains(c.ends[:], c.weight) {
		c.weight = -1
	}
	return c, nil
}

// hasRowNames reports whether the header is one cell short because, as R writes it, each row starts with its number in quotes.
func hasRowNames(header record, below []record) bool {
	var numbers []string
	for _, r := range below {
		if len(r.cells) != len(header.cells)+1 || !r.quoted || !isNumber(r.cells[0]) {
			return false
		}
		numbers = append(numbers, r.cells[0])
	}
	_, repeats := firstRepeat(numbers)
	return len(below) > 0 && header.quoted && !repeats
}

// isLabelledMatrix reports whether the rows start with the names of the columns.
func isLabelledMatrix(header record, below []record) bool {
	return slices.EqualFunc(header.cells[1:], below, func(name string, r record) bool { return r.cells[0] == name })
}

func isDictionary(cell string) bool { return strings.HasPrefix(cell, "{") }

// describe says which columns were used.
func (c edgeColumns) describe() string {
	text := fmt.Sprintf("Line %d is a header: edges join %q and %q.", c.header.line, shorten(c.header.cells[c.ends[0]]), shorten(c.header.cells[c.ends[1]]))
	var unused []column
	for j, name := range c.header.cells {
		if name != "" && !slices.Contains(c.ends[:], j) {
			unused = append(unused, column{name: name})
		}
	}
	if len(unused) > 0 {
		text += " Left out: " + listNames(unused) + "."
	}
	return text
}
