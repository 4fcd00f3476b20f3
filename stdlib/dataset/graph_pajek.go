package dataset

import (
	"errors"
	"fmt"
	"html"
	"strconv"
	"strings"
)

// pajekReader reads a Pajek network: sections that start with a line such as *Edges.
type pajekReader struct {
	*graphBuilder
	section  string
	declared bool
	labelled bool
	entries  int // read so far in a *Matrix section
}

func (b *graphBuilder) readPajek(text string) error {
	r := pajekReader{graphBuilder: b}
	var row record
	for scan := newScanner(text, ' '); !scan.done(); {
		line := scan.peekLine()
		if line == "" || isComment(line) {
			scan.skipLine()
			continue
		}
		var err error
		if row.line = scan.line; line[0] == '*' {
			err = r.startSection(strings.Fields(fmt.Sprintf("%.200s", line)))
			scan.skipLine()
		} else if row, err = scan.next(row.cells); err != nil {
			return err
		} else if scan.line > row.line+1 {
			err = errOpenQuote
		} else {
			err = r.readRow(row.cells)
		}
		if err != nil {
			return atLine(row.line, "%w", err)
		}
	}
	if err := r.startSection([]string{"*edges"}); err != nil { // to check that the last one is whole
		return atLine(row.line, "%w", err)
	}
	if r.labelled {
		b.noteRepeatedNames()
	}
	return nil
}

func (r *pajekReader) startSection(words []string) error {
	if n := len(r.names); r.section == "*matrix" && r.entries != n*n {
		return fmt.Errorf("the matrix ends after %d of its %d entries", r.entries, n*n)
	}
	r.section, r.entries = strings.ToLower(words[0]), 0
	switch r.section {
	case "*network", "*vertices":
		if r.declared {
			return errors.New("a second network starts here; save each in a file of its own")
		}
		if r.section == "*vertices" {
			return r.declareVertices(words[1:])
		}
	case "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix":
		if !r.declared {
			return errors.New("*Vertices must come before the edges")
		}
	default:
		return fmt.Errorf("the section %q cannot be read; save the network alone as a .net file", shorten(words[0]))
	}
	return nil
}

func (r *pajekReader) declareVertices(words []string) error {
	if len(words) == 0 {
		return errors.New("*Vertices needs their number")
	}
	n, err := strconv.ParseUint(words[0], 10, 64)
	if n > MaxVertices {
		return errTooManyVertices
	}
	if err != nil {
		return fmt.Errorf("%q is not a number of vertices", shorten(words[0]))
	}
	r.declareNumbered(int(n))
	r.declared = true
	return nil
}

func (r *pajekReader) readRow(cells []string) error {
	if r.section == "*matrix" {
		return r.readMatrixRow(cells)
	}
	first, err := r.number(cells[0])
	if err != nil {
		return err
	}
	ends := cells[1:]
	switch r.section {
	case "*vertices":
		if len(cells) > 1 {
			r.names[first], r.labelled = strings.Clone(html.UnescapeString(cells[1])), true
		}
		return nil
	case "*edges", "*arcs":
		if len(ends) == 0 {
			return errors.New("an edge needs two vertices")
		}
		if len(ends) > 1 && isNumber(ends[1]) {
			r.dropWeight(ends[1])
		}
		ends = ends[:1]
	}
	for _, end := range ends {
		second, err := r.number(end)
		if err != nil {
			return err
		}
		r.edges = append(r.edges, [2]int32{first, second})
	}
	if strings.HasPrefix(r.section, "*arcs") {
		r.directions += len(ends)
	}
	return nil
}

func (r *pajekReader) readMatrixRow(cells []string) error {
	n := len(r.names)
	for _, cell := range cells {
		x, ok := parsePlain(cell)
		if !ok {
			return fmt.Errorf("%q is not a finite number", shorten(cell))
		}
		if r.entries == n*n {
			return fmt.Errorf("the matrix has more than %d×%[1]d entries", n)
		}
		r.addEntry(r.entries/n, r.entries%n, x)
		if r.entries++; x != 0 {
			r.directions++
		}
		if x != 0 && x != 1 {
			r.weights++
		}
	}
	return nil
}

func (r *pajekReader) number(cell string) (int32, error) {
	v, err := strconv.Atoi(cell)
	if err != nil || v < 1 || v > len(r.names) {
		return 0, fmt.Errorf("%q is not a vertex: *Vertices declares 1 to %d", shorten(cell), len(r.names))
	}
	return int32(v - 1), nil
}
