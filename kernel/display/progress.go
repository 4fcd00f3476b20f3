package display

import (
	"context"
	"fmt"
	"html"
	"sync"
	"time"

	"github.com/planted/planted/stdlib/progress"
)

const (
	// refresh is the least time between two drawings of a bar. It is also how
	// long a task runs before it gets one, unless it is a cell's first.
	refresh = 250 * time.Millisecond
	// keptBars is how many finished bars stay; later tasks reuse their outputs.
	keptBars = 8
)

// WithProgressBars returns a context whose progress reports are shown as bars
// that update in place. They need a sink: see [SetSink].
func WithProgressBars(ctx context.Context) context.Context {
	bars := &progressBars{running: map[uint64]*bar{}}
	return progress.Watch(ctx, bars.report)
}

// progressBars is the bars of one cell.
type progressBars struct {
	mu       sync.Mutex
	running  map[uint64]*bar
	started  bool
	finished int
	spare    []string // outputs to reuse
}

type bar struct {
	latest progress.Report
	output string      // empty until the bar is drawn
	redraw *time.Timer // nil unless a drawing is due
}

func (p *progressBars) report(r progress.Report) {
	if sink.Load() == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	b := p.running[r.Task]
	if b == nil {
		b = &bar{}
		p.running[r.Task] = b
	}
	b.latest = r
	switch {
	case r.Finished:
		p.finish(b)
	case !p.started && r.Total > 0:
		p.draw(b)
	case b.redraw == nil:
		b.redraw = time.AfterFunc(refresh, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			if b.redraw = nil; !b.latest.Finished {
				p.draw(b)
			}
		})
	}
	p.started = true
}

func (p *progressBars) finish(b *bar) {
	delete(p.running, b.latest.Task)
	if b.redraw != nil {
		b.redraw.Stop()
	}
	if b.output == "" {
		return
	}
	p.draw(b)
	if p.finished++; p.finished >= keptBars {
		p.spare = append(p.spare, b.output)
	}
}

func (p *progressBars) draw(b *bar) {
	if last := len(p.spare) - 1; b.output == "" && last >= 0 {
		b.output, p.spare = p.spare[last], p.spare[:last]
	}
	update := b.output != ""
	if !update {
		b.output = newID()
	}
	emit(Output{Bundle: progressBundle(b.latest), ID: b.output, Update: update})
}

func progressBundle(r progress.Report) Bundle {
	text := progressText(r)
	amount := "" // a bar with no value is in constant motion
	if r.Total > 0 {
		amount = fmt.Sprintf(` value="%d" max="%d"`, r.Done, r.Total)
	} else if r.Finished {
		amount = ` value="1" max="1"`
	}
	return textBundle(text).with(mimeHTML, fmt.Sprintf(
		`%s<progress%s style="width:16em;vertical-align:middle"></progress> %s</div>`, plainBox, amount, html.EscapeString(text)))
}

func progressText(r progress.Report) string {
	text := fmt.Sprint(r.Done)
	if r.Total > 0 {
		text += fmt.Sprint(" of ", r.Total)
	}
	if r.Label != "" {
		text = clip(r.Label, brief.perCell) + ": " + text
	}
	left, known := r.Remaining()
	switch {
	case r.Finished && r.Done < r.Total:
		return text + ", stopped after " + roughly(r.Elapsed)
	case r.Finished:
		return text + " in " + roughly(r.Elapsed)
	case known:
		return text + ", " + roughly(r.Elapsed) + " so far, about " + roughly(left) + " left"
	}
	return text
}

func roughly(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < 10*time.Second:
		return d.Round(100 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}
