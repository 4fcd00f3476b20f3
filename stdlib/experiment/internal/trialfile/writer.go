package trialfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

// syncEvery bounds the work that a power cut can take.
const syncEvery = 10 * time.Second

var errLocked = errors.New("another sweep is writing to it")

// Writer appends to a file that it has locked. The system frees the lock when
// the process ends, however it does.
type Writer struct {
	file    *os.File
	size    int64  // where the next line goes
	pending []byte // lines not yet written
	started bool   // whether the file has been changed
	synced  time.Time
	err     error // nothing may follow a failed write, which can leave half a line
}

// Open locks the file at path, creating it if need be, and passes its records
// to visit. It refuses the file of another sweep. Nothing in the file changes
// before the first Flush.
func Open(path string, header Header, visit func(Record) error) (*Writer, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the path
	}
	w := &Writer{file: file, synced: time.Now()}
	if err = lock(file); err == nil {
		err = w.load(header, visit)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

func (w *Writer) load(header Header, visit func(Record) error) error {
	opening := header.Encode()
	found, err := io.ReadAll(io.NewSectionReader(w.file, 0, int64(len(opening))))
	if err != nil {
		return err
	}
	if len(found) < len(opening) && bytes.HasPrefix(opening, found) {
		w.pending = opening // a new file, or ours cut short within its header
		return nil
	}
	r, err := NewReader(w.file)
	if err != nil {
		return err
	}
	if difference := r.Header.Difference(header); difference != "" {
		return fmt.Errorf("it belongs to another sweep (%s); choose another file, or delete this one to start afresh", difference)
	}
	err = r.Each(visit)
	w.size = r.size
	return err
}

// Add queues a record for the next Flush.
func (w *Writer) Add(r Record) { w.pending = r.appendTo(w.pending) }

// Flush hands the queued records to the system, where they outlive the process.
func (w *Writer) Flush() error {
	if w.err == nil && len(w.pending) > 0 {
		w.err = w.write()
	}
	w.pending = w.pending[:0]
	return w.err
}

func (w *Writer) write() error {
	if !w.started {
		if err := w.file.Truncate(w.size); err != nil { // drops an unfinished last line
			return err
		}
		w.started = true
	}
	n, err := w.file.WriteAt(w.pending, w.size)
	w.size += int64(n)
	if err != nil || time.Since(w.synced) < syncEvery {
		return err
	}
	w.synced = time.Now()
	return w.file.Sync()
}

// Close puts what was flushed on the disk and frees the lock.
func (w *Writer) Close() error {
	var err error
	if w.started {
		err = w.file.Sync()
	}
	return errors.Join(err, w.file.Close())
}
