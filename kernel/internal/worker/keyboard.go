package worker

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"sync/atomic"
	"time"

	"github.com/planted/planted/kernel/internal/platform"
)

// glance is how often a running cell is checked for a wait on standard input.
const glance = 25 * time.Millisecond

// keyboard makes os.Stdin a pipe, and asks the user for a line whenever a cell waits on it.
type keyboard struct {
	stdin   *os.File // keeps its address, so that a reader made in one cell works in the next
	feed    *os.File // nil once a cell has used the pipe
	prompt  func()
	entered chan typed
}

func newKeyboard(prompt func()) *keyboard {
	return &keyboard{stdin: os.Stdin, prompt: prompt, entered: make(chan typed, 1)}
}

func (k *keyboard) enter(answer typed) {
	select {
	case k.entered <- answer:
	default:
	}
}

// listen serves one cell's reads. They get EOF after an interrupt, or once stop is called.
func (k *keyboard) listen(interruptible context.Context) (stop func()) {
	if err := k.renew(); err != nil {
		fmt.Fprintln(os.Stderr, "standard input is not available:", err)
		return func() {}
	}
	ctx, cancel := context.WithCancel(interruptible)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if k.awaitReader(ctx) || interruptible.Err() != nil || k.reading() {
			k.converse(ctx)
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// renew gives a cell an open pipe with nothing left in it by an earlier one.
func (k *keyboard) renew() error {
	if k.feed != nil {
		return nil
	}
	stdin, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	*k.stdin, k.feed = *stdin, feed // the collector closes the old one
	select {
	case <-k.entered:
	default:
	}
	return nil
}

// converse uses up the pipe, and closes it when the input or ctx ends.
func (k *keyboard) converse(ctx context.Context) {
	feed := k.feed
	k.feed = nil
	defer feed.Close()
	defer context.AfterFunc(ctx, func() { feed.Close() })()
	for ctx.Err() == nil {
		k.prompt()
		select {
		case answer := <-k.entered:
			if answer.End {
				return
			}
			if _, err := fmt.Fprintln(feed, answer.Line); err != nil || !k.awaitReader(ctx) {
				return
			}
		case <-ctx.Done():
		}
	}
}

// awaitReader reports whether a read came to wait before ctx ended. It looks
// twice, because a read that has just taken the last byte looks the same.
func (k *keyboard) awaitReader(ctx context.Context) bool {
	for sightings := 0; sightings < 2; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(glance):
		}
		if k.reading() && !platform.Unread(k.stdin) {
			sightings++
		} else {
			sightings = 0
		}
	}
	return true
}

// reading reports whether a goroutine is inside a read of standard input.
// fmt.Scan and its kin go straight to the *os.File, which has no hook, so the
// only witness is the file's own read lock.
func (k *keyboard) reading() bool {
	const readLocked = 1 << 1
	state := reflect.ValueOf(k.stdin).Elem().FieldByName("pfd").FieldByName("fdmu").FieldByName("state")
	return atomic.LoadUint64((*uint64)(state.Addr().UnsafePointer()))&readLocked != 0
}
