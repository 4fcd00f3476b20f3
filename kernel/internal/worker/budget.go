package worker

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/planted/planted/kernel/jupyter"
)

// LimitVariable is the environment variable that holds how many megabytes of
// text one cell may print.
const LimitVariable = "PLANTED_OUTPUT_LIMIT"

const (
	defaultLimit = 5
	megabyte     = 1e6
	// Displays may take displayFactor times as much as text. Each counts at
	// least smallestDisplay bytes, because their number slows a browser too.
	displayFactor   = 10
	smallestDisplay = 10e3
)

// budget is what one cell may still show.
type budget struct {
	limit          float64 // in megabytes
	text, displays float64 // bytes left; negative once output was cut
}

// newBudget returns the default budget, with an error, if the setting is bad.
func newBudget(setting string) (budget, error) {
	limit, err := float64(defaultLimit), error(nil)
	if value, bad := strconv.ParseFloat(strings.TrimSpace(setting), 64); bad == nil && value > 0 {
		limit = value
	} else if setting != "" {
		err = fmt.Errorf("%s=%q is not a positive number of megabytes; using %d", LimitVariable, setting, defaultLimit)
	}
	return budget{limit: limit, text: limit * megabyte, displays: displayFactor * limit * megabyte}, err
}

// spendText returns the part of text that may be shown, and a notice if this is where output is cut.
func (b *budget) spendText(text string) (allowed, notice string) {
	left := b.text
	if left < 0 {
		return "", ""
	}
	if b.text -= float64(len(text)); b.text >= 0 {
		return text, ""
	}
	head := []byte(text[:int(left)])
	return string(head[:wholeCharacters(head)]), b.notice(fmt.Sprintf("has printed %g MB", b.limit))
}

// spendDisplay reports whether a display may be shown, with a notice if this is where output is cut.
func (b *budget) spendDisplay(bundle jupyter.Bundle) (allowed bool, notice string) {
	if b.displays < 0 {
		return false, ""
	}
	encoded, _ := json.Marshal(bundle) // it was decoded from JSON
	if b.displays -= max(float64(len(encoded)), smallestDisplay); b.displays >= 0 {
		return true, ""
	}
	return false, b.notice("has shown too many or too large displays")
}

func (b *budget) notice(reason string) string {
	return fmt.Sprintf("\nOutput cut: this cell %s, and runs on without showing more.\n"+
		"To raise the limit, run os.Setenv(%q, \"%g\") in an earlier cell.\n", reason, LimitVariable, 10*b.limit)
}
