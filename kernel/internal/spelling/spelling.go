// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name closest to word, the earliest if several are as
// close. It is empty if none is within about one slip for every three letters.
func Nearest(word string, names []string) string {
	length := utf8.RuneCountInString(word)
	nearest, least := "", min(length/3, 3)+1
	for _, name := range names {
		if difference := utf8.RuneCountInString(name) - length; name == word || max(difference, -difference) >= least {
			continue
		}
		if count := slips(strings.ToLower(word), strings.ToLower(name)); count < least {
			nearest, least = name, count
		}
	}
	return nearest
}

// slips is the edit distance, except that two swapped letters count once.
func slips(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}
