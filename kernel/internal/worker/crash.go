package worker

import (
	"os"
	"regexp"
	"strings"
	"sync"
)

// maxReport is more than the start of a crash report, where its cause is.
const maxReport = 64 << 10

// crashCause matches the line with which Go's runtime gives up.
var crashCause = regexp.MustCompile(`(?m)(?:fatal error: |^panic: |^SIG[A-Z]+: ).*`)

var advice = []struct{ cause, advice string }{
	{"concurrent map", "A map that goroutines share needs a sync.Mutex; a sweep runs its trials in several goroutines."},
	{"stack overflow", "Compiled code recursed without end, as it does when it prints a value that contains itself."},
	{"out of memory", "The cell asked for more memory than the system would give."},
	{"signal: killed", "The system does that when it runs out of memory."},
}

// crashLog collects what the child's runtime writes to descriptor 2.
type crashLog struct {
	mu   sync.Mutex
	text string
}

func (l *crashLog) write(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text += text[:min(len(text), maxReport-len(l.text))]
}

// takeHarmless returns and forgets the log unless it reports a crash.
// Compiled code can write to it with println.
func (l *crashLog) takeHarmless() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := l.text
	if crashCause.MatchString(text) {
		return ""
	}
	l.text = ""
	return text
}

// cause says in a line why a process ended.
func (l *crashLog) cause(state *os.ProcessState) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if cause := crashCause.FindString(l.text); cause != "" {
		return strings.TrimSpace(cause)
	}
	return "the process that runs cells ended (" + state.String() + ")"
}

// explain returns the lines that tell the user about a lost worker.
func explain(cause string) []string {
	lines := []string{cause}
	for _, known := range advice {
		if strings.Contains(cause, known.cause) {
			lines = append(lines, known.advice)
		}
	}
	return append(lines, "All variables and definitions were lost. Run the earlier cells again to get them back.")
}
