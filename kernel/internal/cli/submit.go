package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/planted/planted/internal/shard"
	"github.com/planted/planted/kernel/internal/notebook"
)

// submission is a notebook or script to run as a Slurm job array.
type submission struct {
	path       string
	tasks      int
	only       string
	folder     string
	parameters parameters
	dryRun     bool
	forSbatch  []string
}

func submitCommand(program) *cobra.Command {
	s := submission{parameters: parameters{}}
	cmd := &cobra.Command{
		Use:   "submit --tasks N [flags] NOTEBOOK.ipynb | SCRIPT.go [-- sbatch options]",
		Short: "Run a notebook's sweeps as a Slurm job array",
		Long: `Submit a Slurm job array whose tasks each run the notebook or script with one
share of every sweep's trials. When they have ended, "planted merge" joins the shares.

This binary and the file's folder must have the same paths on the compute nodes.
A task that is submitted again resumes where it stopped.`,
		Example: `  planted submit study.ipynb --tasks 50 -p trials=10000 -- --time=2:00:00 --cpus-per-task=8
  planted submit study.ipynb --tasks 50 -p trials=10000 --only 7,31-33`,
		DisableFlagsInUseLine: true,
		Args:                  arguments(1, many),
		RunE: func(cmd *cobra.Command, args []string) error {
			s.path, s.forSbatch = args[0], args[1:]
			if len(args) > 1 && cmd.ArgsLenAtDash() != 1 {
				return usageError(cmd, fmt.Errorf("unexpected argument %q; options for sbatch follow --", args[1]))
			}
			if err := s.checkTasks(); err != nil {
				return usageError(cmd, err)
			}
			return s.submit(cmd)
		},
	}
	flags := cmd.Flags()
	flags.IntVarP(&s.tasks, "tasks", "n", 0, "split the trials among `N` tasks")
	flags.StringVar(&s.only, "only", "", "submit only the tasks in this `LIST`, such as 2,5-7")
	flags.VarP(s.parameters, "parameter", "p", parameterUsage)
	flags.StringVar(&s.folder, "shares", "", sharesUsage)
	flags.BoolVar(&s.dryRun, "dry-run", false, "print the sbatch command and the job's script, and submit nothing")
	return cmd
}

func (s *submission) checkTasks() error {
	if s.tasks < 1 || s.tasks > shard.MaxCount {
		return fmt.Errorf("--tasks is %d, must be between 1 and %d", s.tasks, shard.MaxCount)
	}
	if s.only == "" {
		s.only = fmt.Sprintf("1-%d", s.tasks)
	}
	for index := range strings.SplitSeq(strings.ReplaceAll(s.only, "-", ","), ",") {
		if _, err := shard.Parse(fmt.Sprintf("%s/%d", index, s.tasks)); err != nil {
			return fmt.Errorf("--only is %q, must list tasks from 1 to %d, such as 2,5-7", s.only, s.tasks)
		}
	}
	return nil
}

func (s *submission) submit(cmd *cobra.Command) error {
	if err := s.checkFile(); err != nil {
		return err
	}
	folder, err := sharesFolder(s.folder, s.path, s.parameters)
	if err != nil {
		return err
	}
	script, err := s.script(folder)
	if err != nil {
		return err
	}
	sbatch := s.sbatch(folder)
	if s.dryRun {
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s <<'END OF JOB'\n%sEND OF JOB\n", shellquote.Join(sbatch.Args...), script)
		return err
	}
	if sbatch.Err != nil {
		return errors.New("sbatch is not on PATH; without Slurm, start each share with planted run --shard I/N")
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	sbatch.Stdin, sbatch.Stdout, sbatch.Stderr = strings.NewReader(script), cmd.OutOrStdout(), cmd.ErrOrStderr()
	if err := sbatch.Run(); err != nil {
		return fmt.Errorf("sbatch: %w", err)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Shares and logs go to %s\nWhen the tasks have ended, run:\n  %s\n", folder, s.mergeLine())
	return err
}

// checkFile finds now what would fail every task after its wait in the queue.
func (s *submission) checkFile() error {
	if !isNotebook(s.path) {
		_, err := readScript(s.path)
		return err
	}
	book, err := notebook.Read(s.path)
	if err != nil {
		return err
	}
	return book.CheckParameters(s.parameters)
}

func (s *submission) sbatch(folder string) *exec.Cmd {
	logs := filepath.Join(strings.ReplaceAll(folder, "%", "%%"), "task-%a.log")
	options := []string{"--array=" + s.only, "--job-name=" + filepath.Base(stem(s.path)), "--output=" + logs, "--open-mode=append"}
	return exec.Command("sbatch", append(options, s.forSbatch...)...)
}

func (s *submission) script(folder string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path, err := filepath.Abs(s.path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(`#!/bin/sh
export GOMAXPROCS="$SLURM_CPUS_ON_NODE"
exec %s run --shard "$SLURM_ARRAY_TASK_ID/%d" %s
`, shellquote.Join(self), s.tasks, shellquote.Join(append(s.runFlags(folder), path)...)), nil
}

func (s *submission) mergeLine() string {
	words := append([]string{"planted", "merge", s.path}, s.runFlags(s.folder)...)
	if isNotebook(s.path) {
		words = append(words, "-o", stem(s.path)+"-results.ipynb")
	}
	return shellquote.Join(words...)
}

// runFlags returns the flags that the tasks and the merge have in common.
func (s *submission) runFlags(folder string) []string {
	var flags []string
	if folder != "" {
		flags = append(flags, "--shares", folder)
	}
	for _, setting := range s.parameters.settings() {
		flags = append(flags, "-p", setting)
	}
	return flags
}
