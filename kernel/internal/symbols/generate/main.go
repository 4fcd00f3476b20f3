// Command generate writes one preloaded set of packages into the current folder.
// It is run by go generate.
package main

import (
	"log"
	"os"
	"regexp"

	"github.com/planted/planted/kernel/internal/symbols"
	"github.com/planted/planted/kernel/internal/symbols/extract"
)

const module = "github.com/planted/planted"

var sets = map[string]extract.Set{
	"std": {
		Patterns: []string{"std"},
		// These differ between platforms, act when linked, or only work under go test.
		Keep:   except(`^(vendor/|testing|runtime/(cgo|race|coverage)$|(unsafe|syscall|plugin|expvar|embed|log/syslog|net/http/pprof|time/tzdata)$)`),
		Prefer: []string{"math/rand/v2", "text/template", "text/scanner"},
	},
	"gonum": {
		Patterns: []string{"gonum.org/v1/gonum/...", "gonum.org/v1/plot/..."},
		Keep:     except(`/test[a-z]+|/cmpimg$|/plot/gob$|/gonum$`),
	},
	"planted": {
		Patterns: []string{module + "/stdlib/...", module + "/plotting/...", module + "/kernel/display", native},
		Keep:     func(path string) bool { return path == native || !symbols.IsInternal(path) },
	},
}

// native is compiled help for the stand-ins of generic functions.
const native = module + "/kernel/internal/generic/native"

func except(pattern string) func(string) bool {
	unwanted := regexp.MustCompile(pattern)
	return func(path string) bool { return !symbols.IsInternal(path) && !unwanted.MatchString(path) }
}

func main() {
	name := os.Getenv("GOPACKAGE")
	set, ok := sets[name]
	if !ok {
		log.Fatalf("no set of packages is called %q: run this through go generate", name)
	}
	set.OutDir, set.GoPackage, set.TypeFrom = ".", name, module+"/kernel/internal/symbols"
	// One platform's data serves all, and must not depend on where it was generated.
	for key, value := range map[string]string{"GOOS": "linux", "GOARCH": "amd64"} {
		if err := os.Setenv(key, value); err != nil {
			log.Fatal(err)
		}
	}
	if err := set.Generate(); err != nil {
		log.Fatal(err)
	}
}
