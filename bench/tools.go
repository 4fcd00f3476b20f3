package main

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/planted/planted/bench/internal/rows"
)

//go:embed peers/*.py peers/programs/*.py
var peerScripts embed.FS

var peerPackages = []string{
	"python", "numpy", "scipy", "libblas=*=*openblas", "numba", "scikit-learn", "python-igraph", "pyscipopt>=6", "ipykernel", "jupyter_client", "psutil",
	"ipywidgets", "matplotlib-base",
}

// tools is the programs that the rows run, and a scratch folder.
type tools struct {
	dir, self, python, kernel string
	pythonOf                  map[string]string // for the rows that have an environment of their own
}

func findTools(dir string, chosen []rows.Row) (t tools, err error) {
	t = tools{dir: dir, kernel: *kernel, pythonOf: map[string]string{}}
	if t.self, err = os.Executable(); err != nil {
		return t, err
	}
	if err := os.CopyFS(dir, peerScripts); err != nil {
		return t, err
	}
	if t.python, err = findPython(peerPackages); err != nil {
		return t, err
	}
	for _, row := range chosen {
		if row.Packages != nil {
			if t.pythonOf[row.Name], err = findPython(row.Packages); err != nil {
				return t, err
			}
		}
	}
	if t.kernel == "" && slices.ContainsFunc(chosen, rows.Row.InKernel) {
		t.kernel = filepath.Join(dir, "planted")
		build := exec.Command("go", "build", "-o", t.kernel, "github.com/planted/planted/kernel/cmd/planted")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if err = runAloud(build); err == nil {
			err = install(t.kernel)
		}
	}
	return t, err
}

// install copies a program, as a user would. While Linux still has the linker's large pages of a file, it counts 10 MB more of it as resident.
func install(program string) error {
	return errors.Join(os.Rename(program, program+".linked"), runAloud(exec.Command("cp", program+".linked", program)))
}

func findPython(packages []string) (string, error) {
	if env := os.Getenv("PLANTED_BENCH_ENV"); env != "" {
		return exec.LookPath(filepath.Join(env, "bin", "python"))
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	env := filepath.Join(cache, "planted", fmt.Sprintf("bench-%.4x", sha256.Sum256([]byte(strings.Join(packages, " ")))))
	complete := filepath.Join(env, "complete")
	if _, err := os.Stat(complete); err != nil {
		if err := installPeers(env, packages); err != nil {
			return "", err
		}
		if err := os.WriteFile(complete, nil, 0o666); err != nil {
			return "", err
		}
	}
	return filepath.Join(env, "bin", "python"), nil
}

func installPeers(env string, packages []string) error {
	for _, installer := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(installer); err == nil {
			log.Printf("installing the peers from conda-forge in %s", env)
			if err := os.RemoveAll(env); err != nil { // what a broken installation left
				return err
			}
			args := []string{"create", "--yes", "--quiet", "--prefix", env, "--override-channels", "--channel", "conda-forge"}
			return runAloud(exec.Command(path, append(args, packages...)...))
		}
	}
	return errors.New("the peers need micromamba, mamba or conda on PATH, or PLANTED_BENCH_ENV set to an environment with " + strings.Join(packages, " "))
}

func runAloud(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}

// describe names the hardware and the versions of both sides.
func (t tools) describe() string {
	cpu := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // Linux only
	if name := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); name != nil {
		cpu = string(name[1])
	}
	versions, err := exec.Command(t.python, filepath.Join(t.dir, "peers", "versions.py")).Output()
	if err != nil {
		versions = []byte("peers of unknown versions")
	}
	return fmt.Sprintf("Measured on %d cores of %s (%s), with %s and %s.",
		runtime.NumCPU(), cpu, runtime.GOOS, runtime.Version(), strings.TrimSpace(string(versions)))
}
