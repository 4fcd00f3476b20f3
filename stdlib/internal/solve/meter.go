package solve

import (
	"context"

	"github.com/planted/planted/stdlib/progress"
)

const (
	workBetweenLooks = 1 << 20
	workBeforeReport = 1 << 26 // quicker searches are not worth a progress bar
)

// meter counts a search's work against its budget, and watches its context.
type meter struct {
	ctx    context.Context
	total  int // the whole budget
	limit  int // the work at which the current step must stop
	used   int
	looked int  // the work at the last look at the context
	ranOut bool // some step was cut short
	err    error

	task    *progress.Task
	percent int
}

func (m *meter) spend(work int) {
	if m.used += work; m.used-m.looked >= workBetweenLooks {
		m.look()
	}
}

func (m *meter) look() {
	m.looked, m.err = m.used, m.ctx.Err()
	if m.used < workBeforeReport {
		return
	}
	if m.task == nil {
		m.task = progress.Start(m.ctx, "Search budget used (%)", 100)
	}
	if percent := int(min(100, 100*float64(m.used)/float64(m.total))); percent > m.percent {
		m.task.Add(percent - m.percent)
		m.percent = percent
	}
}

// cancelled reports whether even the steps that need no budget must stop. Their outcome is then discarded.
func (m *meter) cancelled() bool { return m.err != nil }

// stopped reports whether the search must make do with the bounds that it has.
func (m *meter) stopped() bool {
	over := m.used >= m.limit
	m.ranOut = m.ranOut || over
	return over || m.cancelled()
}

func (m *meter) left() int { return max(0, m.limit-m.used) }

// within runs step with a share of the work that is left.
func (m *meter) within(share float64, step func()) {
	limit := m.limit
	if share < 1 {
		m.limit = m.used + int(share*float64(m.left()))
	}
	step()
	m.limit = limit
}

func (m *meter) finish() {
	if m.task != nil {
		m.task.Finish()
	}
}
