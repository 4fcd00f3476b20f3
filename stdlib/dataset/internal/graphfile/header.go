package graphfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planted/planted/stdlib/dataset/internal/delimited"
	"github.com/planted/planted/stdlib/dataset/internal/message"
	"github.com/planted/planted/stdlib/dataset/internal/number"
	"github.com/planted/planted/stdlib/internal/spelling"
)

const headerAdvice = "settle it with dataset.WithHeader(true) or dataset.WithHeader(false)"

// skipTitles passes over lone cells above a header that names both ends, and returns the rows after them.
func (b *graphBuilder) skipTitles(rows *graphRows, first []delimited.Record) []delimited.Record {
	at := slices.IndexFunc(first, func(r delimited.Record) bool { return len(r.Cells) > 1 })
	if at <= 0 {
		return first
	}
	if _, named := findEnds(first[at].Cells); !named {
		return first
	}
	var titles message.Omission
	for _, title := range first[:at] {
		titles.Add(title.Line)
	}
	b.notes = append(b.notes, titles.Describe("row above the header")...)
	rows.settings.SkipLines = &first[at-1].Line
	return first[at:]
}

// withCommentedHeader puts before the first rows a comment that names their columns, as numpy.savetxt and SNAP write it.
func withCommentedHeader(rows *graphRows, first []delimited.Record) ([]delimited.Record, error) {
	if len(first) == 0 || rows.settings.Header != nil || rows.settings.Comments != nil {
		return first, nil
	}
	comment, cells := rows.commentAbove(first[0].Line), first[0].Cells
	if len(cells) < 3 || len(comment.Cells) != len(cells) || isDictionary(cells[len(cells)-1]) || isEdgeHeader(cells, first[1:]) {
		return first, nil
	}
	switch ends, named := findEnds(comment.Cells); {
	case !named:
		return first, nil
	case max(ends[0], ends[1]) > 1:
		return nil, message.AtLine(comment.Line, "it could be a comment, or put the ends of the edges in columns %d and %d; "+
			"use dataset.WithComments(true) if it is a comment, and otherwise remove its first character", ends[0]+1, ends[1]+1)
	}
	return slices.Insert(first, 0, comment), nil
}

// isPandasHeader reports whether a row is the 0, 1, 2 of pandas, after an unnamed index or over cells of another kind.
func isPandasHeader(first delimited.Record, below []delimited.Record) bool {
	return slices.Equal(first.Cells, []string{"", "0", "1"}) || slices.Equal(first.Cells, []string{"", "0", "1", "2"}) ||
		len(first.Cells) > 1 && delimited.NumbersColumns(first, below)
}

func isEdgeHeader(cells []string, below []delimited.Record) bool {
	if len(cells) < 2 {
		return false
	}
	namesNumbers := func(j int) bool {
		return j < len(cells) && !number.Valid(cells[j]) && !isDictionary(cells[j]) && len(below) > 0 &&
			!slices.ContainsFunc(below, func(r delimited.Record) bool { return j >= len(r.Cells) || !number.Valid(r.Cells[j]) })
	}
	// A name that occurs below is a vertex's, and so is node1 beside node3.
	recurs := func(name string) bool {
		stem := strings.TrimRight(name, "0123456789")
		return slices.ContainsFunc(below, func(r delimited.Record) bool {
			return !slices.Equal(r.Cells, cells) &&
				slices.ContainsFunc(r.Cells, func(cell string) bool { return strings.TrimRight(cell, "0123456789") == stem })
		})
	}
	if ends, named := findEnds(cells); named && !recurs(cells[ends[0]]) && !recurs(cells[ends[1]]) {
		return true
	}
	return namesNumbers(0) && namesNumbers(1) && !recurs(cells[0]) || namesNumbers(2) && !number.Valid(cells[0]) && !number.Valid(cells[1]) && !spelling.IsMissing(cells[2])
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

// hasRowNames reports whether the header is one cell short because, as R writes it, each row starts with its number in quotes.
func hasRowNames(header delimited.Record, below []delimited.Record) bool {
	var numbers []string
	for _, r := range below {
		if len(r.Cells) != len(header.Cells)+1 || !r.Quoted || !number.Valid(r.Cells[0]) {
			return false
		}
		numbers = append(numbers, r.Cells[0])
	}
	_, repeats := firstRepeat(numbers)
	return len(below) > 0 && header.Quoted && !repeats
}

// reviewFirstRow doubts, in the light of the whole file, what the first row was taken for.
func (r *edgeListReader) reviewFirstRow(first delimited.Record) error {
	if r.byPandas {
		return nil
	}
	if r.header.Cells != nil {
		for _, j := range r.ends {
			if _, isVertex := r.numbers[r.header.Cells[j]]; isVertex {
				return fmt.Errorf("%q could name a column or a vertex", message.Shorten(r.header.Cells[j]))
			}
		}
		return nil
	}
	if r.rows.delimiter != ' ' && slices.Equal(first.Cells, []string{"0", "1", "2"}) {
		return errors.New("it could be an edge of weight 2, or the header that pandas writes")
	}
	if r.rows.delimiter != ' ' && slices.Equal(first.Cells, []string{"0", "1"}) {
		return r.reviewZeroOne(first.Line)
	}
	if r.couldBeCounts(first.Cells) {
		return errors.New("it could be an edge or the numbers of vertices and edges")
	}
	recurs := slices.ContainsFunc(r.edges[1:], func(e [2]int32) bool { return min(e[0], e[1]) <= r.edges[0][1] })
	if !recurs && slices.ContainsFunc(first.Cells[:2], func(cell string) bool { return sourceName.MatchString(cell) || targetName.MatchString(cell) }) {
		return errors.New("it could be an edge, or a header that names only one end")
	}
	// Where most names occur only once, these two are nothing special.
	if recurs || first.HasNumber() || len(r.names) > len(r.edges)+2 || len(r.edges) < 3 {
		return nil
	}
	if r.rows.delimiter != ' ' {
		return errors.New("its names occur nowhere else, so it could be an edge or a header")
	}
	r.note("Line %d was read as an edge, though its names occur nowhere else. If it is a header, use dataset.WithHeader(true).", first.Line)
	return nil
}

// reviewZeroOne judges a first row 0, 1, which is both the header of pandas and the commonest first edge.
// The vertices are still numbered as they first occurred, so its ends are 0 and 1.
func (r *edgeListReader) reviewZeroOne(line int) error {
	if slices.Contains(r.edges[1:], r.edges[0]) {
		r.edges = r.edges[1:]
		r.note("Line %d comes again below, and was taken for the header that pandas writes.", line)
		return nil
	}
	inTurn := true // the numbers were given out as the vertices occurred
	for v, name := range r.names {
		inTurn = inTurn && name == strconv.Itoa(v)
	}
	linked := make([][2]bool, len(r.names))
	for _, e := range r.edges[1:] {
		for i, v := range e {
			if v < 2 {
				linked[e[1-i]][v] = true
			}
		}
	}
	triangle := len(r.edges) > 1 && r.edges[1][0] == 0 && slices.Contains(linked, [2]bool{true, true})
	switch {
	case linked[0][1]: // listed the other way round too
	case r.rows.delimiter == '\t' || inTurn || triangle:
		r.note("Line %d was read as an edge. If it is the header that pandas writes, use dataset.WithHeader(true).", line)
	default:
		return errors.New("it could be an edge, or the header that pandas writes")
	}
	return nil
}

// couldBeCounts reports whether the first row gives the number of the other rows, and a bound on their vertices.
func (r *edgeListReader) couldBeCounts(cells []string) bool {
	n, isInteger := integerName(cells[0])
	if !isInteger || cells[len(cells)-1] != strconv.Itoa(len(r.edges)-1) || len(r.edges) < 4 {
		return false
	}
	return !slices.ContainsFunc(r.edges[1:], func(e [2]int32) bool {
		u, okU := integerName(r.names[e[0]])
		v, okV := integerName(r.names[e[1]])
		return !okU || !okV || max(u, v) > n
	})
}
