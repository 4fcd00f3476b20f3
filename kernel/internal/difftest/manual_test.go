package difftest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/planted/planted/kernel/workspace"
)

const repository = "../../.."

var goBlock = regexp.MustCompile("(?ms)^ *```go\r?\n(.*?)^ *```")

// Each page is one notebook in an empty folder, and its Go blocks are the cells.
func TestCodeInTheManualRuns(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	if len(pages) == 0 {
		t.Fatal("found no pages in docs")
	}
	front, _ := filepath.Glob(filepath.Join(repository, "*.md")) // the README among them
	for _, page := range append(pages, front...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			runPage(t, filepath.Base(page), string(text))
		})
	}
}

func runPage(t *testing.T, name, text string) {
	w := workspace.New()
	defer w.Close()
	for _, block := range goBlock.FindAllStringSubmatchIndex(text, -1) {
		place := fmt.Sprintf("%s:%d", name, 1+strings.Count(text[:block[0]], "\n"))
		var failure *workspace.Error
		capture(t, func() { failure = execute(t, w, place, text[block[2]:block[3]]) })
		if failure != nil {
			t.Fatalf("the block at %s fails: %s", place, report(failure))
		}
	}
}
