package magic

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd")
	// cmd does not undo the quoting that package exec would give an argument.
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /S /C "` + line + `"`}
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command
}

// killDescendants has nothing left to do after taskkill.
func killDescendants(*os.Process) {}

// CPUTime returns the processor time that this process has used.
func CPUTime() time.Duration {
	var usage syscall.Rusage
	self, _ := syscall.GetCurrentProcess() // cannot fail
	_ = syscall.GetProcessTimes(self, &usage.CreationTime, &usage.ExitTime, &usage.KernelTime, &usage.UserTime)
	ticks := func(t syscall.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return (ticks(usage.KernelTime) + ticks(usage.UserTime)) * 100 * time.Nanosecond
}
