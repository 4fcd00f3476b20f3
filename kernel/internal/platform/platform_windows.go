package platform

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Isolate makes a command's process lead a family of its own, which the
// terminal's signals miss. It returns the handles by which the process can
// [Inherit] the files.
func Isolate(cmd *exec.Cmd, files ...*os.File) ([]uintptr, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	var handles []uintptr
	for _, file := range files {
		handle := syscall.Handle(file.Fd())
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, handle)
		handles = append(handles, uintptr(handle))
	}
	return handles, nil
}

// Inherit opens a file given to [Isolate], and keeps it from this process's children.
func Inherit(handle uintptr, name string) *os.File {
	syscall.CloseOnExec(syscall.Handle(handle))
	return os.NewFile(handle, name)
}

// LeadFamily is called by an isolated process before it starts any other.
// It joins a job that Windows ends when this process does.
func LeadFamily() error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	limits := new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinner runtime.Pinner
	pinner.Pin(limits)
	defer pinner.Unpin()
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(limits)), uint32(unsafe.Sizeof(*limits))); err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(job, windows.CurrentProcess())
}

// KillFamily kills an isolated process and all that it started.
func KillFamily(leader int) {
	if process, err := os.FindProcess(leader); err == nil {
		_ = process.Kill() // it may have ended since
		_ = process.Release()
	}
}

// AwaitLauncher returns when the process that Jupyter names in JPY_PARENT_PID,
// which on Windows is a handle, has ended. It never returns if that is no process.
func AwaitLauncher(handle int) {
	if _, err := windows.WaitForSingleObject(windows.Handle(handle), windows.INFINITE); err != nil {
		select {}
	}
}

var peekNamedPipe = windows.NewLazySystemDLL("kernel32.dll").NewProc("PeekNamedPipe")

// Readable reports whether a read of a pipe would return at once.
func Readable(pipe *os.File) bool {
	var available uint32
	ok, _, _ := peekNamedPipe.Call(pipe.Fd(), 0, 0, 0, uintptr(unsafe.Pointer(&available)), 0)
	return ok == 0 || available > 0
}

// AwaitReadable waits until a read of a pipe would return at once.
func AwaitReadable(pipe *os.File) {
	for pause := 100 * time.Microsecond; !Readable(pipe); pause = min(2*pause, 20*time.Millisecond) {
		time.Sleep(pause)
	}
}

// Unread reports whether a pipe that another goroutine is reading is known to
// hold data. On Windows a look into it would wait for that read to end.
func Unread(*os.File) bool { return false }
