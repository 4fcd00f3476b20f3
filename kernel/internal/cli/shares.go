package cli

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/planted/planted/internal/shard"
)

const (
	sharesSuffix = ".shares"
	sharesUsage  = "keep the shares in this `DIR` (default: beside the file, named after it and the parameters)"
	// wholeRunsTag marks the cells that the tasks of a split run leave out.
	wholeRunsTag = "skip-in-shards"
)

// splitOptions say what part a run has in one that is split into shards.
type splitOptions struct {
	shard  string // as "3/10"
	merge  bool
	folder string
}

// assumeRole tells the sweeps in the file at path which share to run, or to merge the shares.
func (o *runOptions) assumeRole(cmd *cobra.Command, path string) (err error) {
	role := shard.Role{Merge: o.split.merge}
	switch {
	case role.Merge:
	case cmd.Flags().Changed("shard"):
		if role.Shard, err = shard.Parse(o.split.shard); err != nil {
			return usageError(cmd, err)
		}
	case o.split.folder != "":
		return usageError(cmd, fmt.Errorf("--shares %s needs --shard; to join the shares, use planted merge", o.split.folder))
	default:
		return nil
	}
	if role.Folder, err = sharesFolder(o.split.folder, path, o.parameters); err != nil {
		return err
	}
	if role.Merge {
		if err := checkShares(role.Folder); err != nil {
			return err
		}
	}
	return role.Assume()
}

// readableName matches what is safe in a file's name, also where case is ignored.
var readableName = regexp.MustCompile(`^[a-z0-9_=.+-]{0,80}$`)

// sharesFolder returns the absolute path of the chosen folder, or of the default.
// Runs with other parameters get other folders, whatever their studies' keys.
func sharesFolder(chosen, path string, p parameters) (string, error) {
	if chosen != "" {
		return filepath.Abs(chosen)
	}
	label := strings.Join(append([]string{""}, p.settings()...), "-")
	if !readableName.MatchString(label) {
		label = fmt.Sprintf("-%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", p.settings())))
	}
	return filepath.Abs(stem(path) + label + sharesSuffix)
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// settings returns the parameters as name=value, in order.
func (p parameters) settings() []string {
	var settings []string
	for _, name := range slices.Sorted(maps.Keys(p)) {
		settings = append(settings, name+"="+p[name])
	}
	return settings
}
