// Package version says which planted this is.
package version

import "runtime/debug"

// Module is the path of planted's Go module.
const Module = "github.com/planted/planted"

// Development is the version of a build that nothing identifies.
const Development = "devel"

// stamp is set by the linker in install.sh and the release script.
var stamp string

// String returns the release or commit that this program was built from.
func String() string {
	if stamp != "" {
		return stamp
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return Development
	}
	for _, module := range append([]*debug.Module{&info.Main}, info.Deps...) {
		if module.Path == Module && module.Replace == nil && module.Version != "" && module.Version != "(devel)" {
			return module.Version
		}
	}
	return Development
}
