package dataset

import (
	"fmt"

	"golang.org/x/text/unicode/norm"

	"github.com/planted/planted/stdlib/network"
	"github.com/planted/planted/stdlib/partition"
)

// ReadVertexLabels reads a file whose rows hold a vertex's name and its group,
// and returns the label of each vertex of g, numbered as [partition.FromNames]
// does. Rows for other names, such as a header, are passed over. It fails
// unless every vertex has exactly one group.
func ReadVertexLabels(path string, g *network.Graph, options ...Option) ([]int, error) {
	if g == nil {
		return nil, errNoGraph
	}
	s := newSettings(options)
	text, err := readText(path, s.encoding)
	if err != nil {
		return nil, err
	}
	groups, err := parseVertexLabels(text, g.Names(), s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return partition.FromNames(groups), nil
}

func parseVertexLabels(text string, names []string, s settings) ([]string, error) {
	for v, name := range names {
		names[v] = norm.NFC.String(name)
	}
	if name, repeats := firstRepeat(names); repeats {
		return nil, fmt.Errorf("several vertices are named %q, so rows cannot be matched to them", shorten(name))
	}
	numbers := make(map[string]int, len(names))
	for v, name := range names {
		numbers[name] = v
	}
	rows, err := newGraphRows(text, s)
	if err != nil {
		return nil, err
	}
	groups := make([]string, len(names))
	header := s.header != nil && *s.header
	err = rows.each(func(row record) (bool, error) {
		v, isVertex := numbers[rows.name(row.cells[0])]
		switch {
		case header || !isVertex:
			header = false
		case len(row.cells) != 2 || s.isMissing(row.cells[1]):
			return false, atLine(row.line, "a row must hold a name and one group, split at %q", rows.delimiter)
		case groups[v] != "" && groups[v] != row.cells[1]:
			return false, atLine(row.line, "the vertex %q is already in the group %q", shorten(names[v]), shorten(groups[v]))
		default:
			groups[v] = row.cells[1]
		}
		return true, nil
	})
	for v := 0; v < len(groups) && err == nil; v++ {
		if groups[v] == "" {
			err = fmt.Errorf("no row starts with the vertex %q", shorten(names[v]))
		}
	}
	return groups, err
}
