package socket

import (
	"errors"
	"net"
	"slices"
	"sync"
	"time"
)

const (
	// maxBacklog is how many bytes a peer may be behind before senders wait for it.
	maxBacklog = 64 << 20
	// patience is how long a peer that far behind may take nothing.
	patience   = 3 * time.Second
	writeChunk = 64 << 10
	retryPause = 2 * time.Millisecond
)

var errStalled = errors.New("the peer has stopped reading")

// outbox queues bytes for one peer and writes them in the background.
type outbox struct {
	conn net.Conn

	mu        sync.Mutex
	queued    []byte
	backlog   int       // bytes queued or being written
	lastTaken time.Time // when the peer last took something, or had nothing to take
	closed    bool
}

func newOutbox(conn net.Conn) *outbox { return &outbox{conn: conn} }

func (o *outbox) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.backlog > maxBacklog && !o.closed {
		if time.Since(o.lastTaken) > patience {
			return 0, errStalled
		}
		o.pause()
	}
	if o.closed {
		return 0, net.ErrClosed
	}
	if o.backlog == 0 && len(p) > 0 {
		o.lastTaken = time.Now()
		go o.flush()
	}
	o.queued = append(o.queued, p...)
	o.backlog += len(p)
	return len(p), nil
}

// flush runs for as long as there is a backlog.
func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.backlog > 0 {
		batch := o.queued
		o.queued = nil
		for chunk := range slices.Chunk(batch, writeChunk) {
			o.mu.Unlock()
			_, err := o.conn.Write(chunk)
			o.mu.Lock()
			if err != nil {
				o.closed, o.queued = true, nil
				return
			}
			o.backlog -= len(chunk)
			o.lastTaken = time.Now()
		}
	}
}

func (o *outbox) awaitEmpty(deadline time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.backlog > 0 && !o.closed && time.Now().Before(deadline) {
		o.pause()
	}
}

// pause releases the lock for a moment, so that flush can advance.
func (o *outbox) pause() {
	o.mu.Unlock()
	time.Sleep(retryPause)
	o.mu.Lock()
}

func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
}
