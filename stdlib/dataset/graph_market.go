package dataset

import (
	"fmt"
	"strings"
)

// readMarket takes the entries of a Matrix Market file that are not zero as edges.
func (b *graphBuilder) readMarket(text string) error {
	if strings.HasPrefix(text, marketBanner[1:]) { // as the Network Repository writes it
		text = "%" + text
	}
	r := marketReader{scan: newScanner(text, ' '), checkShape: checkAdjacencyShape}
	if err := b.readMarketEntries(&r); err != nil {
		return atLine(r.line, "%w", err)
	}
	b.declareNumbered(r.rows)
	if r.mirror == 0 {
		b.directions = len(b.edges)
	}
	if !r.pattern {
		b.weights = len(b.edges)
	}
	return nil
}

func checkAdjacencyShape(rows, cols int) error {
	switch {
	case max(rows, cols) > MaxVertices:
		return errTooManyVertices
	case rows != cols:
		return fmt.Errorf("the matrix is %d×%d, but an adjacency matrix is square", rows, cols)
	}
	return nil
}

func (b *graphBuilder) readMarketEntries(r *marketReader) error {
	if err := r.readBanner(); err != nil {
		return err
	}
	if err := r.readSize(); err != nil {
		return err
	}
	if !r.coordinate {
		if err := r.readArray(b.addEntry); err != nil {
			return err
		}
		return r.readEnd()
	}
	for range r.entries {
		i, j, x, err := r.nextEntry()
		if err != nil {
			return err
		}
		b.addEntry(i, j, x)
	}
	if zeros := r.entries - len(b.edges); zeros > 0 {
		b.note("Entries of 0, which are no edges: %d.", zeros)
	}
	return r.readEnd()
}

// addEntry takes an entry of an adjacency matrix.
func (b *graphBuilder) addEntry(i, j int, x float64) {
	if x != 0 {
		b.edges = append(b.edges, [2]int32{int32(i), int32(j)})
	}
	if x < 0 {
		b.nonPositive++
	}
}
