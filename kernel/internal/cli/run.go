package cli

import (
	"errors"
	"fmt"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/planted/planted/kernel/internal/console"
)

// runOptions are the flags of the run command.
type runOptions struct {
	output     string
	figures    string
	parameters parameters
	split      splitOptions
}

func runCommand(p program) *cobra.Command {
	options := runOptions{parameters: parameters{}}
	cmd := &cobra.Command{
		Use:   "run [flags] NOTEBOOK.ipynb | SCRIPT.go [arguments]",
		Short: "Run a notebook or a Go script, with no Jupyter",
		Long: `Run a notebook or a Go script, with no Jupyter, and print its output.

A notebook runs in its own folder and stops at the first cell that fails.
A script is one cell that runs in the current folder. It gets the arguments
after its name, from the first that is not one of these flags, or after "--".`,
		Example: `  planted run study.ipynb -o results.ipynb -p n=2000 -p trials=500
  planted run fit.go data.csv`,
		DisableFlagsInUseLine: true,
		Args:                  arguments(1, many),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd, p, &options, args[0], args[1:])
		},
	}
	options.addFlags(cmd.Flags())
	cmd.Flags().StringVar(&options.split.shard, "shard", "", "run only share `I/N` of each sweep's trials, for planted merge")
	return cmd
}

const parameterUsage = `set a variable of the script, or of the cell tagged "parameters"`

func (o *runOptions) addFlags(flags *pflag.FlagSet) {
	flags.SetInterspersed(false)
	flags.StringVarP(&o.output, "output", "o", "", "save the notebook with its outputs as this `FILE`")
	flags.StringVar(&o.figures, "figures", "", "save the charts that are shown in this `DIR`")
	flags.VarP(o.parameters, "parameter", "p", parameterUsage)
	flags.StringVar(&o.split.folder, "shares", "", sharesUsage)
}

func isNotebook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".ipynb") }

// run reads the flags that follow the file's name, whose meaning depends on the kind of file.
func run(cmd *cobra.Command, p program, options *runOptions, path string, rest []string) error {
	flags := cmd.Flags()
	if isNotebook(path) {
		flags.SetInterspersed(true)
		if err := flags.Parse(rest); err != nil {
			return usageError(cmd, err)
		}
		if flags.Changed("help") {
			return pflag.ErrHelp
		}
		if err := arguments(0, 0)(cmd, flags.Args()); err != nil {
			return err
		}
		if err := options.assumeRole(cmd, path); err != nil {
			return err
		}
		return runNotebook(cmd, options, path)
	}
	if options.output != "" {
		return usageError(cmd, fmt.Errorf("--output needs a notebook, and %s is a script", path))
	}
	own := countOwnFlags(flags, rest)
	if err := flags.Parse(rest[:own]); err != nil {
		return usageError(cmd, err)
	}
	if err := options.assumeRole(cmd, path); err != nil {
		return err
	}
	return runScript(cmd, p, options, path, rest[own:])
}

// countOwnFlags says how many of the arguments after a script's name are for planted.
func countOwnFlags(flags *pflag.FlagSet, args []string) int {
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			return i + 1
		}
		name, _, hasValue := strings.Cut(args[i], "=")
		var flag *pflag.Flag
		if long, ok := strings.CutPrefix(name, "--"); ok {
			flag = flags.Lookup(long)
		} else if len(name) == 2 && name[0] == '-' {
			flag = flags.ShorthandLookup(name[1:])
		}
		if flag == nil || flag.Name == "help" || flag.Name == "output" {
			return i
		}
		if !hasValue && flag.NoOptDefVal == "" {
			i++
		}
	}
	return len(args)
}

func (o *runOptions) console(cmd *cobra.Command, path string) (*console.Console, error) {
	out := console.New(cmd.OutOrStdout(), cmd.ErrOrStderr())
	if o.figures == "" {
		return out, nil
	}
	dir, err := filepath.Abs(o.figures)
	if err != nil {
		return nil, err
	}
	return out, out.SaveFigures(dir, filepath.Base(stem(path)))
}

// parameters is the value of a repeated -p name=value flag.
type parameters map[string]string

func (parameters) String() string { return "" }
func (parameters) Type() string   { return "NAME=VALUE" }

func (p parameters) Set(setting string) error {
	name, value, ok := strings.Cut(setting, "=")
	if !ok || !token.IsIdentifier(name) {
		return errors.New("write it as name=value")
	}
	if _, repeated := p[name]; repeated {
		return fmt.Errorf("%s is set twice", name)
	}
	p[name] = value
	return nil
}
