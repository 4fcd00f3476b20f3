package dataset_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/planted/planted/stdlib/dataset"
	"github.com/planted/planted/stdlib/network"
)

func spellGraph(g *network.Graph) string {
	var edges []string
	for i, e := range g.EdgeList() {
		if edges = append(edges, fmt.Sprintf("%d-%d", e[0], e[1])); g.IsWeighted() {
			edges[i] += fmt.Sprint("=", g.Weights()[i])
		}
	}
	return strings.Join(g.Names(), "|") + ": " + strings.Join(edges, " ")
}

const (
	numberedPath = "1|2|10: 0-1 1-2"
	namedPath    = "Ann|Bob|Cy: 0-1 1-2"
)

var graphFiles = []struct {
	text, want string
	dropped    network.Dropped
}{
	{text: "10 2\n1 2\n", want: numberedPath},
	{text: "\ufeff10\t2\r\r\n\r\r\n1\t2", want: numberedPath},
	{text: "# Nodes: 3, Edges: 2\n% sym\n#from to\n 10   2 # a remark\n#3 4\n1 2\n", want: numberedPath},
	{text: "u,v\n10,2\n1,2\n,\n", want: numberedPath},
	{text: "1.0e+01 2.0e+00\n1.0e+00 2.0e+00\n", want: numberedPath},
	{text: "1E+01 2\n1 2E+00\n", want: numberedPath},
	{text: ",Target,Source,Type\n0,10,2,x\n1,1,2,y\n", want: numberedPath},
	{text: "\"from\" \"to\"\n\"1\" 10 2\n\"2\" 1 2\n", want: numberedPath},
	{text: "sep=;\na;b;weight\n10;2;0,5\n1;2;1,250\n", want: "1|2|10: 0-1=1.25 1-2=0.5"},
	{text: "10 2 0,5\n1 2 1,5\n", want: "1|2|10: 0-1=1.5 1-2=0.5"},
	{text: "10 2 1 1700000000\n1 2 1 1700000001\n", want: numberedPath},
	{text: "1 2\n2 1\n1 2\n2 10\n10 10\n", want: numberedPath, dropped: network.Dropped{Loops: 1, Duplicates: 1, Reciprocal: 1}},
	{text: "Ann Bob {'weight': 2, 'kind': 'x'}\nBob Cy {}\n", want: "Ann|Bob|Cy: 0-1=2 1-2=1"},
	{text: "Ann Bob 0\nBob Cy 2.5\nCy Bob 1\n", want: "Ann|Bob|Cy: 1-2=3.5", dropped: network.Dropped{Zeros: 1, Reciprocal: 1}},
	{text: "0,1,2\nAnn,Bob,3\nBob,Cy,4\n", want: "Ann|Bob|Cy: 0-1=3 1-2=4"},
	{text: "value,from,to,Weight\n9,Ann,Bob,3\n9,Bob,Cy,4\n", want: "Ann|Bob|Cy: 0-1=3 1-2=4"},
	{text: ",0,1\n0,10,2\n1,1,2\n2,2,1\n", want: numberedPath, dropped: network.Dropped{Reciprocal: 1}},
	{text: ",0,1,2\n0,0,2,5\n1,1,2,3\n", want: "0|1|2: 0-2=5 1-2=3"},
	{text: "0,1,2\n0,2,5.0\n1,2,3.5\n", want: "0|1|2: 0-2=5 1-2=3.5"},
	{text: "0,1\n1,2\n0,1\n", want: "0|1|2: 0-1 1-2"},
	{text: "0,1\n1,2\n2,0\n", want: "0|1|2: 0-1 0-2 1-2"},
	{text: "0,1\n0,3\n1,3\n", want: "0|1|3: 0-1 0-2 1-2"},
	{text: "a b 1999\nb c 12\n", want: "a|b|c: 0-1=1999 1-2=12"},
	{text: "0 1 2\n1 2 3\n", want: "0|1|2: 0-1=2 1-2=3"},
	{text: "# source target year\n10 2 1999\n1 2 2004\n", want: numberedPath},
	{text: "#from,to,year,weight\n10,2,1999,3\n1,2,2004,4\n", want: "1|2|10: 0-1=4 1-2=3"},
	{text: "# my small graph\n10 2 3\n1 2 4\n", want: "1|2|10: 0-1=4 1-2=3"},
	{text: "# Bipartite projection\n1 2\n2 10\n", want: numberedPath},
	{text: "Ann Bob {'weight': np.float64(2.5)}\n", want: "Ann|Bob: 0-1=2.5"},
	{text: "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 weight NP.FLOAT64(4.0) ] ]", want: "1|2: 0-1=4"},
	{text: "% asym\n10 2\n1 2\n", want: numberedPath, dropped: network.Dropped{Directions: 2}},
	{text: "% bip\nAnn x\nBob x\n", want: "Ann|Bob|x: 0-2 1-2"},
	{text: "*Vertices 2\n1 \"a \\\"b\\\"\"\n", want: `a "b"|2: `},
	{text: `<graphml><key id="w" for="edge" attr.name="weight"><default>3</default></key><graph><node id="a"/><node id="b"/><edge source="a" target="b"/></graph></graphml>`, want: "a|b: 0-1=3"},
	{text: "source target\nAnn Bob\nBob Cy\n", want: namedPath},
	{text: "Person A,Person B\nAnn, Bob\nBob, Cy\n", want: namedPath},
	{text: "who\twhom\tweight\nAnn\tBob\t1\nBob\tCy\t2\n", want: "Ann|Bob|Cy: 0-1=1 1-2=2"},
	{text: "node1 node2\nnode3 node4\n", want: "node1|node2|node3|node4: 0-1 2-3"},
	{text: "\"Lee, A\",New York\nNew York,007\n007,7\n", want: "Lee, A|New York|007|7: 0-1 1-2 2-3"},
	{text: "Jos\u00e9 a\nJose\u0301 b\n", want: "José|a|b: 0-1 0-2"},
	{text: "source,,target\nAnn,,Bob\nBob,,Cy\n", want: namedPath},
	{text: `graph [ node [ id 0 name "Ann" ] ]`, want: "Ann: "},
	{text: "1 2\n3 3\n", want: "1|2|3: 0-1", dropped: network.Dropped{Loops: 1}},
	{
		text: "Creator \"x\"\n# note\ngraph\n[ edge [ source 7 target 5 value 2 ] node [ id 5 label \"A &amp; [B]\" graphics [ x 1 ] ]\nnode[id 7] node [ id 9 ] directed 1 ]",
		want: "A & [B]|7|9: 0-1=2", dropped: network.Dropped{Directions: 1},
	},
	{
		text: `<?xml version="1.0" encoding="ISO-8859-1"?><graphml><key id="w" for="edge" attr.name="weight"/><graph edgedefault="directed">
		<edge source="a" target="c"><data key="w">2</data></edge><edge source="a" target="b" directed="false"/>
		<node id="a"/><node id="b"><graph><node id="c"/></graph></node></graph></graphml>`,
		want: "a|b|c: 0-1=1 0-2=2", dropped: network.Dropped{Directions: 1},
	},
	{text: `<graphml><key id="k" attr.name="name"/><graph><node id="n0"><data key="k">Ann</data></node></graph></graphml>`, want: "Ann: "},
	{text: "%%MatrixMarket matrix coordinate pattern symmetric\n%\n3 3 1\n2 1\n", want: "1|2|3: 0-1"},
	{
		text: "%%MatrixMarket matrix coordinate real general\n3 3 3\n2 1 .5\n1 2 .5\n1 3 0\n",
		want: "1|2|3: 0-1=0.5", dropped: network.Dropped{Directions: 2, Reciprocal: 1},
	},
	{text: "%%MatrixMarket matrix array integer symmetric\n2 2\n0\n1\n0\n", want: "1|2: 0-1"},
	{
		text: "% note\n*Network x\n*Vertices 4\n1 \"A b\" 0.1 0.2\n2 \"A b\"\n*Arcs\n1 2 3.0\n*edgeslist\n3 1 2\n",
		want: "A b|A b|3|4: 0-1=3 0-2=1 1-2=1", dropped: network.Dropped{Directions: 1},
	},
	{text: "*vertices 2\n*matrix\n0 1\n0 0\n", want: "1|2: 0-1", dropped: network.Dropped{Directions: 1}},
}

func TestGraphFilesAsPeopleSaveThem(t *testing.T) {
	for _, c := range graphFiles {
		g, err := dataset.ReadGraph(saved(t, "graph", c.text))
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if spellGraph(g) != c.want || g.Dropped() != c.dropped {
			t.Errorf("%q gives %q with %+v, want %q with %+v", c.text, spellGraph(g), g.Dropped(), c.want, c.dropped)
		}
	}
}

func listOf(n int, row func(i int) string) (text string) {
	for i := range n {
		text += row(i) + "\n"
	}
	return text
}

var brokenGraphFiles = map[string]string{
	"":                              "it has no edges",
	"1 2\n2 3\n3\n":                 "line 3: an edge needs two vertices",
	"a,b\n,c\n":                     "line 2: an edge needs two vertices",
	"1 2\n2 3 4 5\n":                "line 2: it has 4 cells",
	"a pp b\nb pp c\n":              `line 1: its third cell, "b", is not a weight`,
	"0,1,1\n1,0,0\n1,0,0\n":         "network.FromAdjacency",
	",a,b\na,0,1\nb,1,0\n":          "network.FromAdjacency",
	"3 3\n1 2\n2 3\n1 3\n":          "line 1: it could be an edge or the numbers",
	"user,friend\na,b\nb,c\nc,a\n":  "line 1: its names occur nowhere else",
	"from,to\n1,2\nfrom,to\n2,3\n":  "line 3: it repeats the header",
	"target,weight\na,1\nb,2\n":     "line 1: it could be an edge, or a header",
	"source,target\n1,2,5\n2,3,5\n": "line 2: it has 3 cells",
	"go #go\n#go #rust\n":           "line 2: it starts with #",
	"1 2 3\n2 3\n":                  "line 2: it has 2 cells and the first row has 3",
	"from,to,weight\na,b,\n":        "line 2: its weight is missing",
	"a;b;1.234\nb;c;2\n":            "WithDecimal",
	"a b 1e999\n":                   "line 1: its third cell",
	"1 2 1700000000\n":              "could be a time",
	"user,film\n1,1\n2,1\n":         "WithTwoSides",
	"# a\nb 2\n# b\nc 3\n":          "could be LGL",
	"c note\np edge 2 1\ne 1 2\n":   "DIMACS",
	"#x.py\n# GMT Mon Jan  1 00:00:00 2024\n# \n0 1\n":               "an adjacency list",
	"*Vertices 2\n*Edges\n1 2 -1":                                    "line 3: the weight is -1",
	"graph [ node [ id 1 ]\nedge [ source 1 target 1 weight NAN ] ]": `line 2: the weight "NAN"`,
	"Ann Bob\nann Bob\n":                                             `"Ann" and "ann" could be one name or two`,
	"0 2 .5\n2 0 3\n.5 3 0\n":                                        "network.FromAdjacency",
	"digraph G {\na -> b\n}":                                         "JSON or DOT",
	"graph [\nnode [ id 1 ]\n":                                       "the [ of line 1 is closed",
	"graph [\nnode [ label \"a ]\n":                                  "line 2: a quotation mark",
	"graph [\nnode [ x 1 ]\n]":                                       "line 2: a node has no id",
	"graph [ ]\nnode [ id 1 ]":                                       "line 2: this node stands outside",
	"graph [ ]\ngraph [ ]":                                           "line 2: a second graph",

	"0,1,2\n0,1,4\n1,2,3\n":        "the header that pandas writes",
	"0,1\n0,4\n1,2\n2,4\n":         "the header that pandas writes",
	"a b 1999\nb c 2004\n":         "could be a time",
	"a,b,20240131\nb,c,20250101\n": "could be a time",
	"0,1,2\na,b,1700000000.5\n":    `WithWeights("2")`,
	listOf(40, func(i int) string { return fmt.Sprint("a b ", 7*i) }):  "could be a time",
	listOf(40, func(i int) string { return fmt.Sprint(1+i/2, 1+i%7) }): "WithTwoSides",
	"# time source target\n20 1 2\n40 2 3\n":                           "line 1: it could be a comment",
	"# a bipartite graph\n1 1\n2 1\n":                                  "WithTwoSides",
	",Al,Kid1,Kid2\nAl,0,2,3\nKid1,2,0,1\nKid2,3,1,0\n":                "network.FromAdjacency",
	"a,b,c,Kid1,Kid2\n" + strings.Repeat("0,1,0,1,0\n", 5):             "network.FromAdjacency",

	"graph [ node [ id 1\nnode [ id 2 ] ] ]":                 "line 2: the node of line 1 is not closed",
	"graph [ node [ id 1 ]\nnode [ id 1 ] ]":                 `line 2: a second vertex has the id "1"`,
	"graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]":    `line 2: an edge ends at "2"`,
	"graph [" + strings.Repeat("a [ ", 1000):                 "line 1: the nesting is deeper",
	"<graphml>" + strings.Repeat("<a>", 1000):                "line 1: the nesting is deeper",
	"<graphml><graph>\n<node id='a'>\n</graph>":              "line 3: element <node> closed by </graph>",
	"<graphml><graph>\n<node id='a'/>":                       "line 2: unexpected EOF",
	"<graphml><graph>\n<hyperedge/></graph></graphml>":       "line 2: a <hyperedge>",
	"<!DOCTYPE g [<!ENTITY a 'b'>]>\n<graphml>&a;</graphml>": "line 2: invalid character entity",
	"<?xml version='1.0'?><gexf/>":                           "not <graphml>",

	"%%MatrixMarket matrix coordinate pattern general\n4000000000 4000000000 1\n1 2": "line 2: there are more vertices than the limit",
	"%%MatrixMarket matrix coordinate pattern general\n3 3 4000000000\n1 2":          "line 2: 4000000000 entries are declared",
	"%%MatrixMarket matrix coordinate pattern general\n3 4 1\n1 2":                   "line 2: the matrix is 3×4",
	"%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 4":                   `line 3: "4" is not an integer from 1 to 3`,

	"*Vertices 99999999999999999999999": "line 1: there are more vertices than the limit",
	"*Vertices 2\n*Edges\n0 1":          `line 3: "0" is not a vertex`,
	"*Vertices 2\n1 \"a\n2 b\"\n":       "line 2: a quotation mark",
	"*Vertices 2\n*Matrix\n0 1":         "line 3: the matrix ends",
	"*Edges\n1 2":                       "line 1: *Vertices must come",
}

func TestBrokenGraphFilesNameTheCause(t *testing.T) {
	for text, want := range brokenGraphFiles {
		path := saved(t, "graph", text)
		if _, err := dataset.ReadGraph(path); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%.80q: error is %v, want %q", text, err, want)
		}
	}
}

func TestOptionsSettleEdgeLists(t *testing.T) {
	for _, c := range []struct {
		text, want string
		option     dataset.Option
	}{
		{"user,friend\na,b\nb,c\nc,a\n", "a|b|c: 0-1 0-2 1-2", dataset.WithHeader(true)},
		{"3 3\n1 2\n2 3\n1 3\n", "1|2|3: 0-1 0-2 1-2", dataset.WithHeader(true)},
		{"0,1,2\n0,1,4\n1,2,3\n", "0|1|2: 0-1=4 1-2=3", dataset.WithHeader(true)},
		{"# edges from to\n1 2 3\n", "1|2: 0-1=3", dataset.WithComments(true)},
		{"from to\na b\n", "from|to|a|b: 0-1 2-3", dataset.WithHeader(false)},
		{"#go #rust\ngo #go\n", "#go|#rust|go: 0-1 0-2", dataset.WithComments(false)},
		{"a b -1\nb c 0\nc a\n", "a|b|c: 0-1 0-2 1-2", dataset.WithoutWeights()},
		{"from,to,km\na,b,3\n", "a|b: 0-1=3", dataset.WithWeights("KM")},
		{"1 2 1700000000\n", "1|2: 0-1=1.7e+09", dataset.WithWeights("V3")},
		{"a;b;1.234\n", "a|b: 0-1=1234", dataset.WithDecimal(',')},
		{"user,film\n1,1\n2,1\n", "user:1|user:2|film:1: 0-2 1-2", dataset.WithTwoSides(true)},
		{"user,film\n1,1\n2,1\n", "1|2: 0-1", dataset.WithTwoSides(false)},
		{"# a\nb 2\n# b\nb 3\n", "b|2|3: 0-1 0-2", dataset.WithComments(true)},
		{"Ann Bob\nCy ann\n", "Ann|Bob|Cy: 0-1 0-2", dataset.WithSpellingsMerged(true)},
		{"Ann ann\n", "Ann|ann: 0-1", dataset.WithSpellingsMerged(false)},
		{"My own little graph here\n1 2\n", "1|2: 0-1", dataset.WithSkipLines(1)},
		{"Jos\xe9 Ann\n", "José|Ann: 0-1", dataset.WithEncoding("windows-1252")},
	} {
		if g, err := dataset.ReadGraph(saved(t, "graph", c.text), c.option); err != nil || spellGraph(g) != c.want {
			t.Errorf("%q: got %v, error %v", c.text, g, err)
		}
	}
}

func TestDoubtfulGraphsSaySo(t *testing.T) {
	for text, want := range map[string]string{
		"Friends\n\nfrom,to\nAnn,Bob\n": "1 row above the header",
		"1 2\n2 3\n3 4x\n":              `but not "4x"`,
		"1 2\n2 5\n":                    "the 3 numbers from 1 to 5",
		"a b {'weight': 2}\nb c {}\n":   "which got the weight 1: 1",
		"a b {'km': 2, 'kind': 'x'}\n":  `left out: "km". dataset.WithWeights`,
		"from,to,km\na,b,3\n":           "dataset.WithWeights names",
		"0,1\n1,2\n":                    "If it is the header that pandas writes",
		"x y\na b\nb c\nc a\n":          "Line 1 was read as an edge",
	} {
		if g, err := dataset.ReadGraph(saved(t, "graph", text)); err != nil || !strings.Contains(g.String(), want) {
			t.Errorf("%q: got %v, error %v, want a note with %q", text, g, err, want)
		}
	}
}

func TestGraphAttributes(t *testing.T) {
	for _, text := range []string{
		`graph [ node [ id 1 side "x" ] node [ id 2 side " y" ] ]`,
		`<graphml><key id="d" for="node" attr.name="side"><default>x</default></key><graph><node id="1"/><node id="2"><data key="d"> y</data></node></graph></graphml>`,
	} {
		if g, err := dataset.ReadGraph(saved(t, "graph", text)); err != nil || !slices.Equal(g.Attribute("side"), []string{"x", " y"}) {
			t.Errorf("%q: got %v, error %v", text, g, err)
		}
	}
}

// FuzzReadGraph checks that whatever is read survives being written as GraphML.
func FuzzReadGraph(f *testing.F) {
	for _, c := range graphFiles {
		f.Add(c.text)
	}
	for text := range brokenGraphFiles {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := dataset.ReadGraph(saved(t, "graph", text))
		if err != nil || g.Order() > 1000 {
			return
		}
		if d := g.Dropped(); max(d.Directions, d.Weights) > g.Size()+d.Loops+d.Duplicates+d.Reciprocal+d.Zeros {
			t.Fatalf("more was dropped than there were edges:\n%v", g)
		}
		path := filepath.Join(t.TempDir(), "g.graphml")
		if dataset.WriteGraph(path, g) != nil {
			return
		}
		if again, err := dataset.ReadGraph(path); err != nil || again.Order() != g.Order() || !slices.Equal(again.EdgeList(), g.EdgeList()) || !slices.Equal(again.Weights(), g.Weights()) {
			t.Fatalf("read back %v, error %v", again, err)
		}
	})
}
