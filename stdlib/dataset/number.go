package dataset

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// isMissing reports whether a cell is one of the usual spellings of no value.
func isMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "NULL", ".", "?":
		return true
	}
	return false
}

// notation is a way of writing numbers.
type notation struct {
	decimal byte
	grouped bool // whether the other mark may group thousands
}

func (n notation) groupMark() string {
	if n.decimal == ',' {
		return "."
	}
	return ","
}

var typography = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "\u2019", " ")

// parse reads a finite decimal number.
func (n notation) parse(cell string) (float64, bool) {
	if n.decimal == '.' {
		if x, ok := parsePlain(cell); ok {
			return x, true
		}
	}
	if !strings.ContainsAny(cell, "0123456789") {
		return 0, false
	}
	whole, fraction, hasFraction := strings.Cut(typography.Replace(cell), string(n.decimal))
	if n.grouped {
		whole = ungroup(whole, n.groupMark())
	}
	whole = ungroup(whole, " ")
	if strings.Contains(whole, ".") || (hasFraction && fraction == "") {
		return 0, false
	}
	if hasFraction {
		whole += "." + fraction
	}
	return parsePlain(whole)
}

// parsePlain is strconv.ParseFloat without hexadecimal, underscores, Inf and NaN.
func parsePlain(cell string) (float64, bool) {
	for i := range len(cell) {
		if c := cell[i]; (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	x, err := strconv.ParseFloat(cell, 64)
	return x, err == nil && !math.IsInf(x, 0)
}

// ungroup removes mark from digits if it stands between groups of three.
func ungroup(digits, mark string) string {
	first, rest, found := strings.Cut(strings.TrimLeft(digits, "+-"), mark)
	if !found || !isDigits(first) || len(first) > 3 || first[0] == '0' {
		return digits
	}
	for group := range strings.SplitSeq(rest, mark) {
		if len(group) != 3 || !isDigits(group) {
			return digits
		}
	}
	return strings.ReplaceAll(digits, mark, "")
}

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isNumber reports whether a cell is a number in some notation.
func isNumber(cell string) bool {
	_, ok := notation{'.', true}.parse(cell)
	if !ok {
		_, ok = notation{',', true}.parse(cell)
	}
	return ok
}

// marks is what some cells show about their notation.
type marks uint8

const (
	sawPoint   marks = 1 << iota // as in 1.5
	sawComma                     // as in 1,5
	sawGroups                    // as in 1,234.5 or 1.234.567
	sawUnclear                   // as in 1.234 or 1,234
)

func marksOf(cell string) marks {
	if !strings.ContainsAny(cell, ".,") {
		return 0
	}
	_, point := notation{'.', true}.parse(cell)
	_, comma := notation{',', true}.parse(cell)
	switch {
	case point && comma:
		return sawUnclear
	case point && strings.Contains(cell, ","):
		return sawPoint | sawGroups
	case comma && strings.Contains(cell, "."):
		return sawComma | sawGroups
	case point:
		return sawPoint
	case comma:
		return sawComma
	}
	return 0
}

// notation returns the one notation that the marks allow.
func (m marks) notation() (notation, bool) {
	switch m & (sawPoint | sawComma) {
	case sawPoint:
		return notation{'.', m&sawGroups != 0}, true
	case sawComma:
		return notation{',', m&sawGroups != 0}, true
	}
	return notation{}, false
}

// settled reports whether further cells could only contradict the marks.
func (m marks) settled() bool { return m&(sawPoint|sawComma) != 0 }

var errUnclearMark = errors.New("its mark could be decimal or could group thousands; settle it with dataset.WithDecimal('.') or dataset.WithDecimal(',')")
