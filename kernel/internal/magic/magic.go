// Package magic finds the lines of a cell that are not Go: %magics, !commands
// and ?questions. Such a line begins where a top-level statement could.
package magic

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
)

// Kind is the sort of a step.
type Kind int

// The kinds of step.
const (
	Go       Kind = iota
	Magic         // %name argument
	Shell         // !argument
	Question      // ?argument or argument?
)

// Time is the magic whose argument is Go code: the statement that starts on its
// line, or else all the code up to the next command.
const Time = "time"

// Step is a command or a stretch of Go code.
type Step struct {
	Kind       Kind
	Name       string // of a magic
	Argument   string
	Start, End int // the bytes of the cell that the step covers
}

var (
	magicName        = regexp.MustCompile(`^%%?([\pL\d_]*)`)
	trailingQuestion = regexp.MustCompile(`^([\pL_][\pL\d_./]*)\?\??[ \t\r]*(\n|$)`)
)

// Split cuts a cell into steps. A line that starts with ! may be a negation:
// isGo decides, given the cell up to the end of that line, with no commands.
func Split(cell string, isGo func(code string) bool) []Step {
	s := splitter{cell: cell, source: []byte(cell), isGo: isGo}
	for s.offset < len(cell) {
		s.next()
	}
	return s.steps
}

// Blank returns the cell with spaces in the place of its commands.
func Blank(cell string, steps []Step) string {
	text := []byte(cell)
	for _, step := range steps {
		end := step.End
		if step.Kind == Magic && step.Name == Time {
			end -= len(step.Argument)
		}
		for i := step.Start; step.Kind != Go && i < end; i++ {
			if text[i] != '\n' {
				text[i] = ' '
			}
		}
	}
	return string(text)
}

// Code returns the Go code of a step of the cell, at its own line and column.
func (s Step) Code(cell string) string {
	before := cell[:s.End-len(s.Argument)]
	column := len(before) - strings.LastIndexByte(before, '\n') - 1
	return strings.Repeat("\n", strings.Count(before, "\n")) + strings.Repeat(" ", column) + s.Argument
}

type splitter struct {
	cell   string
	source []byte
	isGo   func(string) bool
	offset int
	steps  []Step
}

// next consumes the Go code up to a command, and that command.
func (s *splitter) next() {
	command, hasCode := s.findCommand(s.offset)
	if hasCode {
		s.steps = append(s.steps, Step{Kind: Go, Argument: s.cell[s.offset:command], Start: s.offset, End: command})
	}
	if s.offset = command; command < len(s.cell) {
		s.steps = append(s.steps, s.command(command))
		s.offset = s.steps[len(s.steps)-1].End
	}
}

func (s *splitter) findCommand(from int) (offset int, afterCode bool) {
	for start := range s.statements(from) {
		if s.isCommand(start) {
			return start, afterCode
		}
		afterCode = true
	}
	// An unfinished comment is no statement, but the checker has to see it.
	return len(s.cell), afterCode || strings.Contains(s.cell[from:], "/*")
}

// statements yields the offset of each top-level statement that begins a line.
func (s *splitter) statements(from int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		var tokens scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(s.cell)-from)
		tokens.Init(file, s.source[from:], nil, 0)
		depth, atStart := 0, true
		for {
			position, kind, text := tokens.Scan()
			if kind == token.EOF || atStart && !yield(from+file.Offset(position)) {
				return
			}
			switch kind {
			case token.LPAREN, token.LBRACK, token.LBRACE:
				depth++
			case token.RPAREN, token.RBRACK, token.RBRACE:
				depth--
			}
			atStart = depth == 0 && kind == token.SEMICOLON && text == "\n"
		}
	}
}

func (s *splitter) isCommand(start int) bool {
	switch s.cell[start] {
	case '%', '?':
		return true
	case '!':
		return !s.isGo(Blank(s.cell[:s.lineEnd(start)], s.steps))
	}
	return trailingQuestion.MatchString(s.cell[start:s.lineEnd(start)])
}

func (s *splitter) lineEnd(from int) int {
	line, _, _ := strings.Cut(s.cell[from:], "\n")
	return from + len(line)
}

func (s *splitter) command(start int) Step {
	step := Step{Start: start, End: s.lineEnd(start)}
	line := s.cell[start:step.End]
	switch line[0] {
	case '!':
		for strings.HasSuffix(s.cell[:step.End], `\`) && step.End < len(s.cell) {
			step.End = s.lineEnd(step.End + 1)
		}
		step.Kind, step.Argument = Shell, strings.TrimSpace(s.cell[start+1:step.End])
	case '%':
		name := magicName.FindStringSubmatch(line)
		step.Kind, step.Name, step.Argument = Magic, name[1], strings.TrimSpace(line[len(name[0]):])
		if step.Name == Time {
			code := start + len(name[0])
			step.End = s.endOfTimed(code, step.Argument == "" || strings.HasPrefix(step.Argument, "//"))
			step.Argument = s.cell[code:step.End]
		}
	default:
		step.Kind, step.Argument = Question, strings.Trim(line, "? \t\r")
	}
	return step
}

func (s *splitter) endOfTimed(from int, wholeStretch bool) int {
	if wholeStretch {
		end, _ := s.findCommand(from)
		return end
	}
	for start := range s.statements(from) {
		if start > s.lineEnd(from) {
			return start
		}
	}
	return len(s.cell)
}
