package extend

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/planted/planted/kernel/internal/version"
)

// goVersion is the least that planted needs. The go command raises it if a package needs more.
const goVersion = "1.26.0"

// plan is the module in which a binary is built.
type plan struct {
	goMod     *modfile.File
	goSum     []byte
	downloads []string // arguments for go get
	patterns  []string // the packages that cells get
}

func (b Build) plan() (*plan, error) {
	p := &plan{goMod: new(modfile.File)}
	// Without a go line, the go command would fetch the go.mod of every indirect dependency.
	if err := errors.Join(p.goMod.AddModuleStmt("planted.invalid/extended"), p.goMod.AddGoStmt(goVersion)); err != nil {
		return nil, err
	}
	for _, name := range b.Packages {
		if err := p.addPackages(name); err != nil {
			return nil, err
		}
	}
	// Last, so that it overrides where a user's module looks for planted.
	return p, p.addPlanted(b.Source)
}

func (p *plan) addPackages(name string) error {
	target, revision, _ := strings.Cut(name, "@")
	target = strings.TrimSuffix(target, "/...")
	if dir := strings.TrimSuffix(name, "/..."); isFolder(dir) {
		importPath, err := p.addFolder(dir)
		p.patterns = append(p.patterns, importPath+"/...")
		return err
	}
	if module.CheckPath(target) != nil {
		return fmt.Errorf("%s is neither a folder nor a module path", name)
	}
	pattern := target + "/..."
	p.patterns = append(p.patterns, pattern)
	if revision != "" {
		pattern += "@" + revision
	}
	p.downloads = append(p.downloads, pattern)
	return nil
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// addFolder adds the module that holds a folder, and returns the folder's import path.
func (p *plan) addFolder(dir string) (importPath string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	root, goMod, err := enclosingModule(dir)
	if err != nil {
		return "", err
	}
	modulePath := goMod.Module.Mod.Path
	_, major, _ := module.SplitPathVersion(modulePath)
	if err := p.goMod.AddRequire(modulePath, module.ZeroPseudoVersion(module.PathMajorPrefix(major))); err != nil {
		return "", err
	}
	// Go honours the replacements of the main module only.
	replacements := append(goMod.Replace, &modfile.Replace{Old: module.Version{Path: modulePath}, New: module.Version{Path: root}})
	for _, r := range replacements {
		if r.New.Version == "" && !filepath.IsAbs(r.New.Path) {
			r.New.Path = filepath.Join(root, r.New.Path)
		}
		if err := p.goMod.AddReplace(r.Old.Path, r.Old.Version, r.New.Path, r.New.Version); err != nil {
			return "", err
		}
	}
	sums, _ := os.ReadFile(filepath.Join(root, "go.sum")) // go looks up any that are missing
	p.goSum = append(append(p.goSum, sums...), '\n')
	within, err := filepath.Rel(root, dir)
	return path.Join(modulePath, filepath.ToSlash(within)), err
}

func enclosingModule(dir string) (root string, goMod *modfile.File, err error) {
	for root = dir; ; root = filepath.Dir(root) {
		name := filepath.Join(root, "go.mod")
		data, err := os.ReadFile(name)
		switch {
		case err == nil:
			if goMod, err = modfile.Parse(name, data, nil); err == nil && goMod.Module == nil {
				err = fmt.Errorf("%s names no module", name)
			}
			return root, goMod, err
		case !errors.Is(err, fs.ErrNotExist):
			return "", nil, err
		case root == filepath.Dir(root):
			return "", nil, fmt.Errorf("%s is in no Go module; run `go mod init NAME` there", dir)
		}
	}
}

func (p *plan) addPlanted(source string) error {
	if source == "" {
		source = ownSource()
	}
	if source != "" {
		if importPath, err := p.addFolder(source); err != nil || importPath != version.Module {
			return fmt.Errorf("%s does not hold planted's source", source)
		}
		return nil
	}
	if !semver.IsValid(version.String()) {
		return errors.New("the source of this planted cannot be found; name a clone of it with --source")
	}
	p.downloads = append(p.downloads, version.Module+"/kernel@"+version.String())
	return nil
}

// ownSource returns the folder that this program was built from, if it is still there.
func ownSource() string {
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return ""
	}
	root, _, _ := enclosingModule(filepath.Dir(file))
	return root
}

func (p *plan) write(dir string) error {
	p.goMod.Cleanup()
	goMod, err := p.goMod.Format()
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o644), os.WriteFile(filepath.Join(dir, "go.sum"), p.goSum, 0o644))
}
