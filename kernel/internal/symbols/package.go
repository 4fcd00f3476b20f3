// Package symbols gives cells the compiled packages: their types, values and
// doc comments, with no Go toolchain at hand. The packages beneath it are
// generated, and hold the preloaded sets.
package symbols

import (
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

// Package is one compiled package. Nothing of it is read until a cell uses it.
type Package struct {
	Path, Name string
	// Data holds the package's TypesFile and DocsFile.
	Data fs.FS
	// Values returns, by name, each function, a pointer to each variable and
	// a nil pointer to each type. Generic ones have no value. Constants are in
	// the type data, and are given here only if they differ between platforms.
	Values func() map[string]any
}

// TypesFile names the gzipped export data of the package with this import path.
func TypesFile(path string) string { return "data/" + FileStem(path) + ".types.gz" }

// DocsFile names the gzipped JSON of the package's doc comments.
func DocsFile(path string) string { return "data/" + FileStem(path) + ".docs.gz" }

// FileStem turns an import path into a part of a file name.
func FileStem(path string) string { return strings.ReplaceAll(path, "/", "-") }

// read passes the contents of one of the package's data files to decode.
func (p *Package) read(name string, decode func(io.Reader) error) error {
	file, err := p.Data.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	contents, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return decode(contents)
}
