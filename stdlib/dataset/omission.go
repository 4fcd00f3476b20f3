package dataset

import (
	"fmt"
	"strings"
)

// omission counts the lines that were left out for one reason.
type omission struct {
	count int
	first []int
}

func (o *omission) add(line int) {
	if o.count++; o.count <= 5 {
		o.first = append(o.first, line)
	}
}

func (o omission) describe(what string) []string {
	if o.count == 0 {
		return nil
	}
	lines := strings.ReplaceAll(strings.Trim(fmt.Sprint(o.first), "[]"), " ", ", ")
	if o.count > len(o.first) {
		lines += ", …"
	}
	return []string{fmt.Sprintf("Left out %d %s: %s %s.", o.count, strings.Replace(what, "row", plural(o.count, "row"), 1), plural(o.count, "line"), lines)}
}

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}
