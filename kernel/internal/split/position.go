package split

import (
	"fmt"
	"go/token"
	"strings"
	"unicode/utf8"
)

// Position is a place in a cell. The zero value is no place.
type Position struct {
	Cell         string
	Line, Column int    // from 1; Column counts characters
	Text         string // the whole line
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.Cell, p.Line, p.Column) }

// Excerpt returns the line, indented, and beneath it a mark at the column.
// Of a long line it shows the part around the column.
func (p Position) Excerpt() []string {
	if p.Line == 0 {
		return nil
	}
	const reach = 80
	line := []rune(p.Text)
	column := min(p.Column-1, len(line))
	before, after := string(line[max(column-reach, 0):column]), string(line[column:min(column+reach, len(line))])
	before = strings.ReplaceAll(strings.TrimLeft(before, " \t"), "\t", " ")
	return []string{"    " + before + after, "    " + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"}
}

// Error is a fault in a cell's source.
type Error struct {
	At      Position
	Message string
}

func (e Error) Error() string {
	if e.At.Line == 0 {
		return e.Message
	}
	return e.At.String() + ": " + e.Message
}

// Errors is the faults of one cell, in order.
type Errors []Error

func (e Errors) Error() string { return e[0].Error() }

// Sources holds the text of every cell that was split.
type Sources struct {
	Files *token.FileSet
	cells map[*token.File]source
}

// source is the cell from which a parsed file was made, by adding a first line
// and blanking the parts that belong to the cell's other files.
type source struct{ name, code string }

// NewSources returns an empty set of sources.
func NewSources() *Sources {
	return &Sources{Files: token.NewFileSet(), cells: map[*token.File]source{}}
}

// Position returns the place of pos, which is no place if pos is in no cell.
func (s *Sources) Position(pos token.Pos) Position {
	file := s.Files.File(pos)
	cell, ok := s.cells[file]
	if !ok {
		return Position{}
	}
	offset := min(max(file.Offset(pos)-len(opening), 0), len(strings.TrimRight(cell.code, "\n")))
	start := strings.LastIndexByte(cell.code[:offset], '\n') + 1
	text, _, _ := strings.Cut(cell.code[start:], "\n")
	return Position{
		Cell:   cell.name,
		Line:   file.PositionFor(file.Pos(offset+len(opening)), false).Line - 1,
		Column: utf8.RuneCountInString(cell.code[start:offset]) + 1,
		Text:   strings.TrimSuffix(text, "\r"),
	}
}

// Errorf returns an error at pos.
func (s *Sources) Errorf(pos token.Pos, format string, args ...any) Error {
	return Error{s.Position(pos), fmt.Sprintf(format, args...)}
}
