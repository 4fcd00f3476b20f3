package worker

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/planted/planted/kernel/jupyter"
	"github.com/planted/planted/kernel/workspace"
)

func TestAlternatingStreamsMakeFewMessages(t *testing.T) {
	var out outlet // with no frontend, nothing is sent
	for range 1000 {
		out.printer(jupyter.Stdout)("o")
		out.printer(jupyter.Stderr)("e")
	}
	u := &user{}
	out.open(u, "")
	out.flush()
	if len(u.stdout) > maxPieces || strings.Join(u.stdout, "") != strings.Repeat("o", 1000) || len(u.String()) != 2000 {
		t.Errorf("stdout came as %q", u.stdout)
	}
}

func TestDisplaysAreLimitedAndTheLastUpdateArrives(t *testing.T) {
	var out outlet
	u := &user{}
	out.open(u, "0.003") // three small displays
	for i := range 5 {
		out.show(jupyter.Display{Bundle: jupyter.Bundle(plain(fmt.Sprint(i))), ID: "bar"})
	}
	for i := range 10 * promptUpdates {
		out.show(jupyter.Display{Bundle: jupyter.Bundle(plain(fmt.Sprint(" ", i+1))), ID: "bar", Update: true})
	}
	out.flush()
	shown := u.String()
	if !strings.HasPrefix(shown, "012\nOutput cut") || !strings.HasSuffix(shown, fmt.Sprint(" ", 10*promptUpdates)) {
		t.Errorf("showed %q", shown)
	}
}

func TestABadLimitIsReported(t *testing.T) {
	for _, setting := range []string{"lots", "0", "-1", "NaN"} {
		if b, err := newBudget(setting); err == nil || b.limit != defaultLimit {
			t.Errorf("%s gave %v, %v", setting, b, err)
		}
	}
}

func TestAHugeErrorIsShortened(t *testing.T) {
	huge := "x" + strings.Repeat("é", 1e6)
	failure := asFailure(&workspace.Error{Message: huge, Traceback: []string{huge, "at In[1]"}})
	if !strings.HasSuffix(failure.Message, "é… (1900002 more bytes)") || !slices.Equal(failure.Traceback, []string{failure.Message, "at In[1]"}) {
		t.Errorf("got %d bytes and %d lines", len(failure.Message), len(failure.Traceback))
	}
}
