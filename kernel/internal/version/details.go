package version

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// computing is the packages, besides planted's and Go's, that can change a result.
var computing = []string{"gonum.org/v1/gonum", "gonum.org/v1/plot", "github.com/traefik/yaegi", "golang.org/x/tools"}

// Details lists, as names and values, what reproducing a result takes. It
// includes the modules of the further packages given.
func Details(packages []string) [][]string {
	rows := [][]string{{"planted", String()}, {"go", runtime.Version()}, {"platform", runtime.GOOS + "/" + runtime.GOARCH}}
	processor := fmt.Sprintf("%d cores in use", runtime.GOMAXPROCS(0))
	if runtime.GOARCH == "amd64" { // they choose among numeric kernels that round differently
		processor += fmt.Sprintf(", AVX2 %t, FMA %t", cpu.X86.HasAVX2, cpu.X86.HasFMA)
	}
	rows = append(rows, []string{"processor", processor})
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return rows
	}
	for _, setting := range info.Settings {
		if slices.Contains([]string{"GOAMD64", "GOARM64", "GOEXPERIMENT", "-tags", "vcs.revision", "vcs.modified"}, setting.Key) {
			rows = append(rows, []string{setting.Key, setting.Value})
		}
	}
	for _, module := range info.Deps {
		inModule := func(path string) bool { return strings.HasPrefix(path+"/", module.Path+"/") }
		if !slices.ContainsFunc(slices.Concat(computing, packages), inModule) {
			continue
		}
		release := module.Version
		if module.Replace != nil {
			release = strings.TrimSpace("replaced by " + module.Replace.Path + " " + module.Replace.Version)
		}
		rows = append(rows, []string{module.Path, release})
	}
	return rows
}
