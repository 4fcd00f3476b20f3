package progen

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

// An idiom is a section of a txtar file: statements, after package-level
// declarations and a line "---" if it needs any. Its holes are:
//
//	$T          a type, the same throughout; see typeLetters
//	$(T)        an expression of that type or of a named basic type, never a constant
//	$(3)        an int from 0 to 2
//	«a¦b»       one of the texts
//	@           a suffix that makes a name unique
//	$show T x   a statement that prints x, which is a T
//	$block x:T  random statements, which may use the variables listed
//
//go:embed idioms
var idiomFiles embed.FS

var (
	everydayIdioms = readIdioms("idioms/everyday/*")
	modernIdioms   = readIdioms("idioms/modern/*")
	riskyIdioms    = readIdioms("idioms/panics.txt")

	choicePattern = regexp.MustCompile(`«[^»]*»`)
	holePattern   = regexp.MustCompile(`\$(show .*|block.*|\(\w+\)|[A-Z])`)
)

var typeLetters = map[string]func(*typ) bool{
	"T": func(*typ) bool { return true },
	"U": func(*typ) bool { return true },
	"P": (*typ).printable,
	"Z": (*typ).plain,
	"K": (*typ).keyable,
	"O": (*typ).ordered,
	"N": (*typ).number,
	"I": (*typ).integer,
	"J": (*typ).integer,
	"F": (*typ).float,
}

func readIdioms(pattern string) (idioms []string) {
	names, _ := fs.Glob(idiomFiles, pattern) // the patterns are well formed
	for _, name := range names {
		data, _ := idiomFiles.ReadFile(name) // embedded files can always be read
		for _, section := range txtar.Parse(data).Files {
			idioms = append(idioms, "// "+section.Name+"\n"+string(section.Data))
		}
	}
	return idioms
}

func (g *generator) chooseIdiom() string {
	if g.modern && !g.oneIn(5) {
		return pick(g, modernIdioms...)
	}
	return pick(g, everydayIdioms...)
}

func (g *generator) idiomBlock() string {
	if g.weight > typicalRounds {
		return ""
	}
	g.cost += 10 * g.weight
	return "{\n" + g.expand(g.chooseIdiom()) + "}"
}

// expand declares what an idiom needs and returns its statements.
func (g *generator) expand(idiom string) string {
	idiom = strings.ReplaceAll(idiom, "@", g.globalName(""))
	idiom = choicePattern.ReplaceAllStringFunc(idiom, func(choices string) string {
		return pick(g, strings.Split(strings.Trim(choices, "«»"), "¦")...)
	})
	e := expansion{generator: g, bound: map[string]*typ{}}
	for _, t := range commonTypes {
		e.bound[t.spelling] = t
	}
	declarations, statements, found := strings.Cut(idiom, "\n---\n")
	if !found {
		return e.fill(idiom)
	}
	g.declare("%s", e.fill(declarations))
	return e.fill(statements)
}

type expansion struct {
	*generator
	bound map[string]*typ
}

func (e expansion) fill(text string) string {
	return holePattern.ReplaceAllStringFunc(text, func(hole string) string {
		words := strings.Fields(hole[1:])
		name := strings.Trim(words[0], "()")
		if limit, err := strconv.Atoi(name); err == nil {
			return "(" + e.below(limit) + ")"
		}
		switch {
		case name == "show":
			return e.show(e.fill(strings.Join(words[2:], " ")), e.typeNamed(words[1]))
		case name == "block":
			return e.blockWith(words[1:])
		case name != words[0]:
			return fmt.Sprintf("(%s)", e.value(e.typeNamed(name), e.rng.IntN(2)))
		}
		return e.typeNamed(name).spelling
	})
}

func (e expansion) typeNamed(name string) *typ {
	if e.bound[name] == nil {
		e.bound[name] = e.typeWhere(func(t *typ) bool { return t.closed() && typeLetters[name](t) })
	}
	return e.bound[name]
}

func (e expansion) blockWith(specs []string) string {
	return e.within(func() string {
		e.seal()
		e.guarded, e.nesting = false, maxNesting
		for _, spec := range specs {
			name, letter, _ := strings.Cut(spec, ":")
			e.variables = append(e.variables, variable{name: name, typ: e.typeNamed(letter)})
		}
		return "func() {\n" + e.block() + "}()"
	})
}
