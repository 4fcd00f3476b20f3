package assist

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// An ending is the state of the scanner where some code ends.
type ending struct {
	levels     []level // the top level, then each open bracket
	last       token.Token
	lastStart  int
	inText     bool // in a string, a rune or a comment
	mismatched bool
	continues  bool // a newline here would not end the statement
}

// A level is the inside of a bracket.
type level struct {
	closer     string
	start      int
	header     token.Token // the keyword that still waits for its brace, colon or call
	semicolons int         // in that header
}

func (l level) isCall() bool { return l.header == token.GO || l.header == token.DEFER }

var closers = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}

func endingOf(code string) ending {
	e := ending{levels: []level{{}}}
	var tokens scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(code))
	unterminated := -1
	tokens.Init(file, []byte(code), func(at token.Position, message string) {
		if strings.HasSuffix(message, "not terminated") {
			unterminated = at.Offset
		}
	}, scanner.ScanComments)
	for {
		position, kind, text := tokens.Scan()
		start := file.Offset(position)
		switch {
		case kind == token.EOF:
			return e
		case kind == token.SEMICOLON && start == len(code):
			e.continues = false
			continue
		}
		e.last, e.lastStart = kind, start
		lastLine := !strings.Contains(code[start:min(len(code), start+len(text)+2)], "\n")
		e.inText = start == unterminated && (lastLine || text[0] == '`' || kind == token.COMMENT) || strings.HasPrefix(text, "//") && lastLine
		if kind != token.COMMENT {
			e.follow(kind, start)
		}
	}
}

func (e *ending) follow(kind token.Token, start int) {
	inner := &e.levels[len(e.levels)-1]
	startsStatement := !e.continues
	e.continues = kind != token.SEMICOLON
	switch kind {
	case token.FUNC:
		if startsStatement && len(e.levels) == 1 {
			inner.header = kind
		}
	case token.IF, token.FOR, token.SWITCH, token.CASE, token.GO, token.DEFER:
		inner.header, inner.semicolons = kind, 0
	case token.SEMICOLON:
		if inner.semicolons++; inner.isCall() {
			inner.header = token.ILLEGAL
		}
	case token.COLON:
		inner.header = token.ILLEGAL
	case token.LPAREN, token.LBRACK, token.LBRACE:
		if kind == token.LBRACE && inner.header != token.CASE && !inner.isCall() {
			inner.header = token.ILLEGAL
		}
		e.levels = append(e.levels, level{closer: closers[kind], start: start})
	case token.RPAREN, token.RBRACK, token.RBRACE:
		if inner.closer == kind.String() {
			e.levels = e.levels[:len(e.levels)-1]
		} else {
			e.mismatched = true
		}
	}
}

// closing returns the text that finishes every open header and bracket.
func (e ending) closing() string {
	var text strings.Builder
	for _, l := range slices.Backward(e.levels) {
		switch {
		case l.header == token.CASE:
			text.WriteString(":")
		case l.isCall():
			text.WriteString("()")
		case l.header == token.FOR && l.semicolons == 1:
			text.WriteString("; {}")
		case l.header != token.ILLEGAL:
			text.WriteString(" {}")
		}
		text.WriteString(l.closer)
	}
	return text.String()
}
