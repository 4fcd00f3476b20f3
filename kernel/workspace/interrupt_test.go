package workspace_test

import (
	"context"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/planted/planted/kernel/internal/cell/enginetest"
	"github.com/planted/planted/kernel/workspace"
)

// interrupt runs code, and interrupts it once it has sent on the channel started.
func (n *notebook) interrupt(code string) outcome {
	n.Helper()
	result, err := n.Execute(n.Context(), workspace.Cell{Code: "started := make(chan bool, 100); started"})
	if err != nil {
		n.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		reflect.ValueOf(result.Values[0]).Recv()
		time.Sleep(20 * time.Millisecond)
		cancel()
	}()
	defer time.AfterFunc(time.Minute, func() { panic("the interrupt was not heard: " + code) }).Stop()
	return n.execute(ctx, workspace.Cell{Code: code})
}

func TestInterruptStopsTheCellAndKeepsVariables(t *testing.T) { enginetest.Each(t, testInterrupts) }

func testInterrupts(t *testing.T) {
	const trial = `experiment.Study{At: func(float64) experiment.Trial {
		return func(context.Context, *rand.Rand) (experiment.Outcome, error) { started <- true; for {} } }}`
	for name, code := range map[string]string{
		"loop":                   `started <- true; for {}`,
		"equal":                  `func spin(p *int) { for p != nil {} }; started <- true; spin(new(int))`,
		"after a deferred panic": `func fail() { defer func() { panic(1) }() }; func guard() { defer func() { recover() }(); fail() }; guard(); started <- true; for {}`,
		"goto":                   `started <- true; again: goto again`,
		"recursion":              `func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }; started <- true; fib(90)`,
		"recover":                `started <- true; for { func() { defer func() { recover() }(); for {} }() }`,
		"sleep":                  `started <- true; time.Sleep(time.Hour)`,
		"receive":                `started <- true; <-make(chan int)`,
		"send":                   `started <- true; make(chan int) <- 1`,
		"range":                  `started <- true; for range make(chan int) {}`,
		"select":                 `started <- true; select {}`,
		"wait group":             `var wg sync.WaitGroup; wg.Go(func() { for {} }); wg.Add(1); started <- true; wg.Wait()`,
		"mutex":                  `var mu sync.Mutex; mu.Lock(); started <- true; mu.Lock()`,
		"Locker":                 `var l sync.Locker = new(sync.Mutex); l.Lock(); started <- true; l.Lock()`,
		"RLocker":                `var mu sync.RWMutex; mu.Lock(); started <- true; mu.RLocker().Lock()`,
		"Cond":                   `c := sync.NewCond(new(sync.Mutex)); c.L.Lock(); defer c.L.Unlock(); started <- true; c.Wait(); fmt.Print("woken")`,
		"command":                `started <- true; exec.Command("sleep", "3600").Run(); fmt.Print("ended")`,
		"output":                 `started <- true; must(exec.Command("sleep", "3600").Output())`,
		"String":                 `type T int; func (T) String() string { started <- true; for {} }; fmt.Println(T(1))`,
		"display":                `type T int; func (T) String() string { started <- true; for {} }; T(1)`,
		"pull":                   `next, _ := iter.Pull(func(func(int) bool) { started <- true; for {} }); next()`,
		"ctx":                    `started <- true; context.AfterFunc(ctx, func() {}); <-ctx.Done(); fmt.Print("too late")`,
		"optimizer":              `optimize.Minimize(optimize.Problem{Func: func([]float64) float64 { started <- true; for {} }}, []float64{1}, nil, nil)`,
		"sweep":                  `must(experiment.Sweep{Grid: []float64{1}, Trials: 9}.Run(ctx, ` + trial + `))`,
	} {
		t.Run(name, func(t *testing.T) {
			n := newNotebook(t)
			got := n.interrupt("kept := 7\n" + code)
			if got.err == nil || got.err.Name != "Interrupted" || got.stdout != "" {
				t.Errorf("printed %q\n%s", got.stdout, got.report())
			}
			n.expect(`for i := range 3 { kept += i }; fmt.Print(kept, ctx.Err())`, "10 <nil>")
		})
	}
}

func TestInterruptRunsDeferredCalls(t *testing.T) {
	n := newNotebook(t)
	got := n.interrupt(`var mu sync.Mutex
func locked() { mu.Lock(); defer func() { mu.Unlock() }(); started <- true; for {} }
locked()`)
	if !strings.Contains(got.report(), "in locked") {
		t.Errorf("the report does not say where the cell was:\n%s", got.report())
	}
	n.expect(`fmt.Print(mu.TryLock())`, "true")
}

func TestDeferredCallsRunOnAfterAnInterrupt(t *testing.T) {
	const save = `saved := 0
func save() {
	var wg sync.WaitGroup
	wg.Go(func() { time.Sleep(400 * time.Millisecond); for range 3 { saved++ } })
	wg.Wait()
}
`
	for name, code := range map[string]string{
		"aborted":          `defer save(); started <- true; for {}`,
		"failed":           `defer save(); started <- true; <-ctx.Done(); must(ctx.Err())`,
		"returned":         `func work() { defer save(); started <- true; for ctx.Err() == nil {} }; work()`,
		"own, aborted":     `func work() { defer func() { save() }(); started <- true; for {} }; for range 1 { work() }`,
		"own, in progress": `func work() { defer func() { save() }(); started <- true }; for range 1 { work() }`,
		"in progress":      `defer save(); started <- true`,
		"in goroutine":     `go func() { defer save(); started <- true; select {} }(); select {}`,
	} {
		t.Run(name, func(t *testing.T) {
			n := newNotebook(t)
			if got := n.interrupt(save + code); got.err == nil || got.err.Name != "Interrupted" || strings.Contains(got.report(), "were stopped") {
				t.Errorf("got %s", got.report())
			}
			n.expect(`fmt.Print(saved)`, "3")
		})
	}
}

// interruptTwice forces the cell once it has printed a notice.
func (n *notebook) interruptTwice(code string) outcome {
	n.Helper()
	n.onStderr = n.Force
	defer func() { n.onStderr = nil }()
	return n.interrupt(code)
}

func TestASecondInterruptStopsDeferredCalls(t *testing.T) {
	n := newNotebook(t)
	got := n.interruptTwice(`var mu sync.Mutex; mu.Lock(); defer mu.Unlock(); defer func() { for {} }(); started <- true; for {}`)
	if !strings.Contains(got.stderr, "Deferred calls are still running") || !strings.Contains(got.report(), "stopped before they had finished") {
		t.Errorf("got %s%s", got.stderr, got.report())
	}
	n.expect(`fmt.Print(mu.TryLock())`, "true")
}

func TestASecondInterruptLeavesCompiledCodeBehind(t *testing.T) {
	n := newNotebook(t)
	n.expect(`r, w := io.Pipe(); count := -1; ended := make(chan bool)`, "")
	got := n.interruptTwice(`defer close(ended); started <- true; count, _ = r.Read(make([]byte, 9)); fmt.Print("too late")`)
	if !strings.Contains(got.stderr, "has not stopped") || !strings.Contains(got.report(), "goes on in the background") {
		t.Errorf("got %s%s", got.stderr, got.report())
	}
	n.expect(`w.Write([]byte("a")); <-ended; fmt.Print(count)`, "-1")
}

func TestInterruptSparesTheContextAndTrialsOfEarlierCells(t *testing.T) {
	n := newNotebook(t)
	n.expect(`var ended atomic.Bool
go func() { for ctx.Err() == nil { runtime.Gosched() }; ended.Store(true) }()
begun, finish, outcome := make(chan bool), make(chan bool), make(chan error)
go func() {
	_, err := experiment.Sweep{Grid: []float64{1}, Trials: 1}.Run(ctx, experiment.Study{At: func(float64) experiment.Trial {
		return func(context.Context, *rand.Rand) (experiment.Outcome, error) {
			for close(begun); ; runtime.Gosched() {
				select { case <-finish: return experiment.Outcome{}, nil; default: }
			}
		}
	}})
	outcome <- err
}()
<-begun;`, "")
	n.interrupt(`defer time.Sleep(50 * time.Millisecond); started <- true; select {}`)
	n.expect(`close(finish); fmt.Println(ended.Load(), <-outcome)`, "false <nil>\n")
}

func TestInterruptStopsOnlyTheGoroutinesOfItsCell(t *testing.T) {
	n := newNotebook(t)
	n.expect(`requests := make(chan int); go func() { for i := 0; ; i++ { requests <- i } }()`, "")
	n.interrupt(`stopped := make(chan bool); go func() { defer close(stopped); started <- true; for {} }(); select {}`)
	n.expect(`fmt.Print(<-stopped, <-requests, <-requests)`, "false 0 1")
}

func TestInterruptedSweepSaysWhatWasKept(t *testing.T) {
	got := newNotebook(t).interrupt(`study := experiment.Study{At: func(float64) experiment.Trial {
		return func(context.Context, *rand.Rand) (experiment.Outcome, error) { started <- true; select {} } }}
	must(experiment.Sweep{Grid: []float64{1}, Trials: 9}.Run(ctx, study))`)
	if !strings.Contains(got.report(), "0 of 9 trials") {
		t.Errorf("got %s", got.report())
	}
}

func TestAWaitGroupWorksAfterAnAbandonedWait(t *testing.T) {
	n := newNotebook(t)
	n.expect(`var wg sync.WaitGroup`, "")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // so the abandoned wait is still asleep when the next begins
	for range 20 {
		n.interrupt(`wg.Add(1); started <- true; wg.Wait()`)
		n.expect(`wg.Done()
			finished := false
			wg.Go(func() { time.Sleep(time.Millisecond); finished = true })
			wg.Wait()
			fmt.Print(finished)`, "true")
	}
}
