package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"time"

	"github.com/planted/planted/bench/internal/rows"
	"github.com/planted/planted/internal/headroom"
)

// A side is a process that prepares one row and then obeys lines on its
// standard input, answering each with a number on its standard output: "run"
// does the work and gives its cost, and "answer" stores the last result as an
// array named after the side's role. Go sides are this program with
// roleVariable set, and Python sides are peers/harness.py.
type side struct {
	cmd     *exec.Cmd
	role    string
	orders  io.WriteCloser
	replies *bufio.Reader
}

const (
	roleVariable = "PLANTED_BENCH_ROLE"

	roleOurs     = "ours"
	rolePeer     = "peer"
	roleCompiled = "compiled"
)

// start returns once the side has prepared its work.
func (t tools) start(row rows.Row, role string, in rows.Inputs) (*side, error) {
	size := strconv.Itoa(in.Size)
	s := &side{role: role, cmd: exec.Command(t.self, row.Name, in.Dir, size)}
	if goSide(row, role) == nil {
		s.cmd = exec.Command(cmp.Or(t.pythonOf[row.Name], t.python), filepath.Join(t.dir, "peers", "harness.py"), row.ScriptName(), in.Dir, size, t.kernel)
	}
	s.cmd.Env, s.cmd.Stderr = append(os.Environ(), roleVariable+"="+role), os.Stderr
	replies, err := s.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s.replies = bufio.NewReader(replies)
	if s.orders, err = s.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	if _, err := s.ask("ready"); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func goSide(row rows.Row, role string) func(rows.Inputs) rows.Work {
	return map[string]func(rows.Inputs) rows.Work{roleOurs: row.Ours, rolePeer: row.Baseline, roleCompiled: row.Compiled}[role]
}

func (s *side) ask(order string) (reply float64, err error) {
	if _, err = fmt.Fprintln(s.orders, order); err == nil {
		_, err = fmt.Fscanln(s.replies, &reply)
	}
	if err != nil {
		return 0, fmt.Errorf("the side %q gave no reply to %q: %w", s.role, order, err)
	}
	return reply, nil
}

func (s *side) stop() {
	_ = s.orders.Close()
	_ = s.cmd.Wait() // a failure has shown as a missing reply
}

// peakBytes returns the most memory that the side has held, or 0 if the system does not say.
func (s *side) peakBytes() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kilobytes, _ := strconv.ParseFloat(string(match[1]), 64)
	return 1024 * kilobytes
}

// serve is the Go side. Its arguments are the row's name, its folder and its size.
func serve(role string, args []string) error {
	size, err := strconv.Atoi(args[2])
	if err != nil {
		return err
	}
	headroom.Keep() // as the planted program does
	in := rows.Inputs{Dir: args[1], Size: size}
	work := goSide(rows.Named(args[0]), role)(in)
	var answer any
	for orders := bufio.NewScanner(os.Stdin); orders.Scan(); {
		var cost time.Duration
		switch orders.Text() {
		case "run":
			runtime.GC() // Python, too, frees the last answer before the next run
			start := time.Now()
			answer = work()
			cost = time.Since(start)
		case "answer":
			in.Save(role, answer)
		}
		fmt.Println(cost.Seconds())
	}
	return nil
}
