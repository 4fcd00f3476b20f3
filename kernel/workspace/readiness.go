package workspace

import (
	"strings"

	"github.com/planted/planted/kernel/internal/assist"
	"github.com/planted/planted/kernel/internal/magic"
)

// Readiness says whether a console should run code or wait for more: status is
// "complete", "incomplete" or "invalid". The indent is for the next line.
func Readiness(code string) (status, indent string) {
	// A negation that is complete as Go is so as a command too.
	steps := magic.Split(code, func(string) bool { return false })
	if len(steps) > 0 {
		last := steps[len(steps)-1]
		if last.Kind == magic.Shell && strings.HasSuffix(code, `\`) || last.Name == magic.Time && strings.TrimLeft(last.Argument, " ") == "" {
			return assist.Incomplete, ""
		}
	}
	return assist.Readiness(magic.Blank(code, steps))
}
