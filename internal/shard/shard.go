// Package shard says which share of every sweep's trials a process runs. The
// command line sets it in the environment, which reaches the sweeps through
// any child process.
package shard

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// MaxCount is the most shards that a sweep can be split into.
const MaxCount = 1_000_000

// Shard is share Index of Count, counted from 1.
type Shard struct {
	Index, Count int
}

// All is the one shard of a sweep that is not split.
var All = Shard{Index: 1, Count: 1}

// Parse reads a shard written as "3/10".
func Parse(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > MaxCount {
		return Shard{}, fmt.Errorf("shard is %q, must be I/N with 1 ≤ I ≤ N ≤ %d, such as 3/10", text, MaxCount)
	}
	return Shard{Index: index, Count: count}, nil
}

// String returns what Parse reads.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Size returns how many of a sweep's trials are the shard's.
func (s Shard) Size(trials int) int { return (trials + s.Count - s.Index) / s.Count }

// Trial returns the number of the shard's trial i. Trials are dealt in turn, so
// a trial's shard does not depend on how many there are.
func (s Shard) Trial(i int) int { return i*s.Count + s.Index - 1 }

// Ranges writes increasing numbers as a scheduler takes them: "1,4-6".
func Ranges(numbers []int) string {
	var ranges []string
	for start, i := 0, 0; i < len(numbers); i++ {
		if i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			continue
		}
		text := strconv.Itoa(numbers[start])
		if i > start {
			text += "-" + strconv.Itoa(numbers[i])
		}
		ranges, start = append(ranges, text), i+1
	}
	return strings.Join(ranges, ",")
}

const (
	roleVariable   = "PLANTED_SHARD"
	folderVariable = "PLANTED_SHARES"
	mergeRole      = "merge"
)

// Role is a process's part in a split run. The zero Role is an ordinary run.
type Role struct {
	Folder string // where the shares are kept
	Merge  bool   // whether it joins the shares
	Shard  Shard  // otherwise, the share that it runs
}

// IsTask reports whether the process runs one share.
func (r Role) IsTask() bool { return r.Folder != "" && !r.Merge }

// Assume gives the role to this process and the children that it starts.
func (r Role) Assume() error {
	role := mergeRole
	if !r.Merge {
		role = r.Shard.String()
	}
	return errors.Join(os.Setenv(roleVariable, role), os.Setenv(folderVariable, r.Folder))
}

// Current returns this process's role.
func Current() (Role, error) {
	role, folder := os.Getenv(roleVariable), os.Getenv(folderVariable)
	switch {
	case role == "":
		return Role{}, nil
	case folder == "":
		return Role{}, fmt.Errorf("%s is set, so %s must name the folder of shares", roleVariable, folderVariable)
	case role == mergeRole:
		return Role{Folder: folder, Merge: true}, nil
	}
	s, err := Parse(role)
	if err != nil {
		return Role{}, fmt.Errorf("%s: %w", roleVariable, err)
	}
	return Role{Folder: folder, Shard: s}, nil
}
