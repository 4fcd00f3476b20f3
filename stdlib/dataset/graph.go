package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/planted/planted/stdlib/network"
)

// Limits on a graph file, beside [MaxFileBytes].
const (
	MaxVertices = 20_000_000
	MaxNesting  = 100 // of GML lists and GraphML elements
)

// ReadGraph reads an edge list, or a GML, GraphML, Matrix Market or Pajek file,
// which it tells apart by their contents. Every vertex is kept, with its name
// and attributes. Directions, weights, loops and repeated edges are dropped,
// and counted in the graph's summary and its Dropped.
//
// If all vertices of an edge list are integers, they come in ascending order;
// otherwise vertices come in the file's order. Of the options, [WithEncoding]
// applies to all formats, and those that describe rows apply to edge lists.
func ReadGraph(path string, options ...Option) (*network.Graph, error) {
	s := newSettings(options)
	text, err := readText(path, s.encoding)
	if err != nil {
		return nil, err
	}
	g, err := parseGraph(text, filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz")), s)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

var (
	gmlStart     = regexp.MustCompile(`^(graph\s*\[|Creator\s+"|Version\s+\S+\s+(graph\s*\[|Creator\s))`)
	xmlStart     = regexp.MustCompile(`^<(\?xml|!|graphml|gexf)`)
	pajekStart   = regexp.MustCompile(`(?i)^\*(network|vertices|edges|arcs)\b`)
	foreignStart = regexp.MustCompile(`^(/\*|\{\s*"|\[\s*[\[{]|(strict\s+)?(di)?graph\s*(\S+\s*)?\{)`)
)

func parseGraph(text, extension string, s settings) (*network.Graph, error) {
	var b graphBuilder
	var err error
	switch start := afterComments(text); {
	case isMarket(text) || extension == ".mtx":
		err = b.readMarket(text)
	case xmlStart.MatchString(start) || extension == ".graphml":
		err = b.readGraphML(text)
	case gmlStart.MatchString(start) || extension == ".gml":
		err = b.readGML(text)
	case pajekStart.MatchString(start):
		err = b.readPajek(text)
	case foreignStart.MatchString(start):
		err = errors.New("this looks like JSON or DOT; save the graph as an edge list, GML, GraphML, Matrix Market or Pajek")
	default:
		err = b.readEdgeList(text, s)
	}
	if err != nil {
		return nil, err
	}
	return b.build()
}

// afterComments returns the first characters that follow any blank and comment lines.
func afterComments(text string) string {
	for text = strings.TrimSpace(text); isComment(text); text = strings.TrimSpace(text) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text[:min(len(text), 1000)]
}

func isComment(line string) bool { return line != "" && (line[0] == '#' || line[0] == '%') }

// atLine returns an error that names a line.
func atLine(line int, format string, arguments ...any) error {
	return fmt.Errorf("line %d: "+format, append([]any{line}, arguments...)...)
}
