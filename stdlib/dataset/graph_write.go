package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planted/planted/internal/atomicfile"
	"github.com/planted/planted/internal/spreadsheet"
	"github.com/planted/planted/stdlib/network"
)

var errNoGraph = errors.New("dataset: g is nil, want a graph")

// WriteGraph writes g in the format that the path's extension names:
//
//	.graphml                         everything: vertices, names and attributes
//	.edges, .edgelist, .ncol, .txt   two names and a space for each edge
//	.csv, .tsv                       the same under the header source, target
//
// An edge list holds no attributes. It is refused if it would lose or merge
// vertices: if one is isolated, or a name repeats or cannot be spelled.
func WriteGraph(path string, g *network.Graph) error {
	if g == nil {
		return errNoGraph
	}
	var write func(*bufio.Writer)
	var err error
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".graphml":
		write, err = graphMLWriter(g)
	case ".edges", ".edgelist", ".ncol", ".txt":
		write, err = edgeListWriter(g, "", " ", bareName)
	case ".csv":
		write, err = edgeListWriter(g, "source,target\n", ",", cellName)
	case ".tsv":
		write, err = edgeListWriter(g, "source\ttarget\n", "\t", cellName)
	default:
		err = fmt.Errorf("the extension is %q, but must be .graphml, .edges, .edgelist, .ncol, .txt, .csv or .tsv", extension)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		buffered := bufio.NewWriter(w) // keeps the first error for Flush
		write(buffered)
		return buffered.Flush()
	})
}

func edgeListWriter(g *network.Graph, header, delimiter string, spell func(string) (string, bool)) (func(*bufio.Writer), error) {
	const advice = "write a .graphml file instead"
	names := g.Names()
	if v := slices.Index(g.Degrees(), 0); v >= 0 {
		return nil, fmt.Errorf("an edge list would lose isolated vertices, such as %q; %s, or write g.WithoutIsolated()", shorten(names[v]), advice)
	}
	if name, repeats := firstRepeat(names); repeats {
		return nil, fmt.Errorf("an edge list would merge the vertices named %q; %s", shorten(name), advice)
	}
	for v, name := range names {
		var ok bool
		if names[v], ok = spell(name); !ok || name == "" || !isPlainText(name) {
			return nil, fmt.Errorf("this kind of edge list cannot hold the name %q; %s", shorten(name), advice)
		}
	}
	return func(w *bufio.Writer) {
		_, _ = w.WriteString(header)
		writeEdges(w, g, names, "", delimiter, "\n")
	}, nil
}

// writeEdges writes each edge as the spellings of its ends amid three fixed strings.
func writeEdges(w *bufio.Writer, g *network.Graph, spellings []string, before, between, after string) {
	var neighbors []int
	for u := range g.Order() {
		neighbors = g.AppendNeighbors(neighbors[:0], u)
		for _, v := range neighbors {
			if u < v {
				for _, part := range [...]string{before, spellings[u], between, spellings[v], after} {
					_, _ = w.WriteString(part)
				}
			}
		}
	}
}

// bareName accepts a name that no reader takes for a delimiter, a comment or the start of another format.
func bareName(name string) (string, bool) {
	return name, !strings.ContainsFunc(name, unicode.IsSpace) && !strings.ContainsAny(name, `#",;|`) && strings.IndexAny(name, "%*<[{") != 0
}

func cellName(name string) (string, bool) {
	if _, ok := integerName(name); ok {
		return name, true
	}
	return `"` + strings.ReplaceAll(spreadsheet.Text(name), `"`, `""`) + `"`, name == strings.TrimSpace(name) && !strings.Contains(name, "\r")
}

// isPlainText reports whether XML, and so any of the formats, can hold a string.
func isPlainText(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == utf8.RuneError || r == 0xFFFE || r == 0xFFFF
	})
}
