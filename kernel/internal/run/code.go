package run

import (
	"fmt"
	"io"
	"reflect"

	"github.com/traefik/yaegi/interp"

	"github.com/planted/planted/kernel/internal/rtype"
	"github.com/planted/planted/kernel/internal/split"
)

// Program is one lowered function.
type Program struct {
	Name string // as tracebacks show it
	// Source declares func F, using only Symbols. Its parameters are a *Frame,
	// then Captured, then Type's. Its results begin with Type's.
	Source   string
	Symbols  map[string]reflect.Value
	Type     reflect.Type
	Captured []reflect.Type
	Sites    []Site // indexed by *Frame.At
	// Wrapper marks a function that only passes a call on, which recover sees through.
	Wrapper bool
}

// Site is a place at which a function can fail.
type Site struct {
	At          split.Position
	Dereference bool // a nil pointer is the only way to fail here
}

// Code is a program that is ready to be called.
type Code struct {
	Program
	body func([]reflect.Value) []reflect.Value
}

// Load gives a program to a new interpreter.
func Load(p Program) (*Code, error) {
	// What yaegi prints about a panic names its own frames.
	interpreter := interp.New(interp.Options{Stdout: io.Discard, Stderr: io.Discard, Args: []string{}})
	err := interpreter.Use(interp.Exports{
		"symbols/symbols":                p.Symbols,
		"github.com/traefik/yaegi/yaegi": {"convert": reflect.ValueOf(conversion)},
	})
	if err == nil {
		_, err = interpreter.Eval("package main\nimport . \"symbols\"\n" + p.Source)
	}
	if err != nil {
		return nil, fmt.Errorf("the interpreter did not accept %s: %w", p.Name, err)
	}
	return &Code{p, rtype.Implementation(interpreter.Symbols("main")["main"]["F"])}, nil
}
