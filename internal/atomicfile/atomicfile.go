// Package atomicfile writes files so that a reader, or a crash, finds the old
// contents or the new ones and never a part.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what fill writes to a buffered writer.
// If fill or the disk fails, the old file stays as it was. An existing file
// keeps its permissions, and a symbolic link to one keeps pointing at it.
func Write(path string, fill func(w io.Writer) error) error {
	if err := write(path, fill); err != nil {
		var failed *fs.PathError
		if errors.As(err, &failed) && isTemporary(failed.Path) {
			err = failed.Err // the user has never heard of that file
		}
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// WriteBytes is [Write] for contents that are already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

const temporarySuffix = ".planted-tmp"

func isTemporary(path string) bool { return filepath.Ext(path) == temporarySuffix }

func write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	replacing := err == nil
	if replacing && !old.Mode().IsRegular() {
		return errors.New("it exists and is not a regular file")
	}
	mode := fs.FileMode(0o666)
	if replacing {
		mode = old.Mode().Perm()
	}
	// os.CreateTemp would ignore the umask and make every new file private.
	name := filepath.Join(filepath.Dir(path), "."+rand.Text()+temporarySuffix)
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() {
		_ = file.Close()
		_ = os.Remove(name)
	}()
	if replacing {
		_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
	}
	if err := fillAndClose(file, fill); err != nil {
		return err
	}
	return os.Rename(name, path)
}

func fillAndClose(file *os.File, fill func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err := fill(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return file.Close()
}
