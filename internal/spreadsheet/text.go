// Package spreadsheet keeps text from being run as a formula when a CSV file
// is opened in a spreadsheet.
package spreadsheet

import (
	"strconv"
	"strings"
	"unicode"
)

// Text returns s as a CSV cell. Text that a spreadsheet would evaluate gets a
// leading apostrophe; numbers such as -1.5 stay as they are. Quoting is left
// to encoding/csv.
func Text(s string) string {
	if needsGuard(s) {
		return "'" + s
	}
	return s
}

// Unguard undoes [Text].
func Unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && needsGuard(rest) {
		return rest
	}
	return cell
}

// needsGuard looks past apostrophes, so that guarding can always be undone.
func needsGuard(s string) bool {
	s = strings.TrimLeftFunc(s, func(r rune) bool { return r == '\'' || unicode.IsSpace(r) })
	if len(s) < 2 || !strings.Contains("=+-@", s[:1]) {
		return false
	}
	_, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	return err != nil || !strings.ContainsAny(s, "0123456789") // -Inf is a formula to a spreadsheet
}
