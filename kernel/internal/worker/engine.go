package worker

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/planted/planted/kernel/jupyter"
	"github.com/planted/planted/kernel/workspace"
)

// interruptPatience is how long a cell has to obey an interrupt before the user is told.
const interruptPatience = time.Second

const stuckNotice = "The cell has not stopped: it is in compiled code that ignores interrupts.\n" +
	"Wait for it, or interrupt again to restart it by force, which loses all variables."

// Engine is a [jupyter.Engine] whose cells run in a child process.
// It starts a new child whenever the last one has ended.
type Engine struct {
	command     func() *exec.Cmd
	outlet      outlet
	outputLimit string
	unreported  string // why a child ended between cells

	mu      sync.Mutex // Close may be called while a cell runs
	process *process
	closed  bool
}

// Start starts an engine. Each command that it is given must run [Serve].
func Start(command func() *exec.Cmd) (*Engine, error) {
	e := &Engine{command: command}
	_, err := e.liveProcess()
	return e, err
}

// Close ends the child and all that it started.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	if e.process != nil {
		e.process.stop()
	}
}

func (e *Engine) liveProcess() (*process, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return nil, errors.New("the kernel is shutting down")
	}
	if e.process != nil && e.process.hasEnded() {
		e.unreported, e.process = e.process.cause(), nil
	}
	var err error
	if e.process == nil {
		e.outputLimit = os.Getenv(LimitVariable)
		e.process, err = startProcess(e.command(), &e.outlet)
	}
	return e.process, err
}

// Execute implements [jupyter.Engine].
func (e *Engine) Execute(cell jupyter.Cell, frontend jupyter.Frontend) (*jupyter.Bundle, *jupyter.Failure) {
	return e.ExecuteWith(nil, cell, frontend)
}

// ExecuteWith is Execute with new initial values for variables that the cell declares.
func (e *Engine) ExecuteWith(parameters map[string]string, cell jupyter.Cell, frontend jupyter.Frontend) (*jupyter.Bundle, *jupyter.Failure) {
	p, err := e.liveProcess()
	if err != nil {
		return nil, &jupyter.Failure{Name: "Fatal", Message: "cannot start the process that runs cells: " + err.Error()}
	}
	e.outlet.open(frontend, e.outputLimit)
	if e.unreported != "" {
		e.outlet.tell(strings.Join(explain("Before this cell, "+e.unreported), "\n"))
		e.unreported = ""
	}
	p.link.post(request{Execute: &workspace.Cell{Name: cell.Name, Code: cell.Code, Parameters: parameters}})
	answer, lost := e.supervise(p, cell.Interrupts, frontend)
	if lost != "" {
		e.forget()
		return nil, &jupyter.Failure{Name: "Fatal", Message: lost + "; all variables were lost", Traceback: explain(lost)}
	}
	p.finishOutput()
	e.outputLimit = answer.OutputLimit
	return answer.Result, answer.Failure
}

// forget drops a child whose end has been reported.
func (e *Engine) forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.process = nil
}

// supervise waits for a cell's reply, or for the reason why the child was lost.
func (e *Engine) supervise(p *process, interrupts <-chan struct{}, frontend jupyter.Frontend) (answer reply, lost string) {
	var questions sync.WaitGroup
	defer questions.Wait()
	asking, stopAsking := context.WithCancel(context.Background())
	defer stopAsking()

	var overdue <-chan time.Time
	for warned := false; ; {
		select {
		case answer = <-p.replies:
			return answer, ""
		case <-p.ended:
			return reply{}, p.cause()
		case <-p.prompts:
			questions.Go(func() { p.ask(asking, frontend) })
		case <-overdue:
			warned = true
			e.outlet.tell(stuckNotice)
		case <-interrupts:
			if warned {
				p.kill()
				<-p.ended
				return reply{}, "the cell ignored two interrupts and was stopped by force"
			}
			if overdue == nil {
				p.link.post(request{Interrupt: true})
				overdue = time.After(interruptPatience)
			}
		}
	}
}

// analyse returns the zero reply if there is no child to ask.
func (e *Engine) analyse(r request) reply {
	p, err := e.liveProcess()
	if err != nil {
		return reply{}
	}
	p.link.post(r)
	select {
	case answer := <-p.replies:
		return answer
	case <-p.ended:
		return reply{}
	}
}

// Complete implements [jupyter.Engine].
func (e *Engine) Complete(code string, cursor int) jupyter.Completion {
	completion := e.analyse(request{Complete: &query{code, cursor}}).Completion
	if len(completion.Matches) == 0 {
		return jupyter.Completion{Start: cursor, End: cursor}
	}
	return completion
}

// Inspect implements [jupyter.Engine].
func (e *Engine) Inspect(code string, cursor int) (help string, found bool) {
	answer := e.analyse(request{Inspect: &query{code, cursor}})
	return answer.Help, answer.Found
}

// Readiness implements [jupyter.Engine].
func (e *Engine) Readiness(code string) (status, indent string) {
	answer := e.analyse(request{Readiness: &query{Code: code}})
	return cmp.Or(answer.Status, "unknown"), answer.Indent
}
