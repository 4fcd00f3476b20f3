package atomicfile_test

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planted/planted/internal/atomicfile"
)

func ExampleWrite() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "result.txt")

	_ = atomicfile.WriteBytes(path, []byte("old"))
	_ = atomicfile.Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return errors.New("the disk is full")
	})

	data, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	fmt.Println(string(data), len(files))
	// Output: old 1
}

func TestKeepsLinkAndPermissions(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	if err := atomicfile.WriteBytes(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if string(data) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("target holds %q with mode %v", data, info.Mode())
	}
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	dir := t.TempDir()
	err := atomicfile.WriteBytes(filepath.Join(dir, "absent", "out.csv"), nil)
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "out.csv") || strings.Contains(err.Error(), "planted-tmp") {
		t.Errorf("missing folder: %v", err)
	}
	if err := atomicfile.WriteBytes(dir, nil); err == nil {
		t.Error("a folder was overwritten")
	}
}
