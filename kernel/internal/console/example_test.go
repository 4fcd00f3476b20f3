package console_test

import (
	"log"
	"os"

	"github.com/planted/planted/kernel/internal/console"
	"github.com/planted/planted/kernel/jupyter"
)

func Example() {
	out := console.New(os.Stdout, os.Stderr)
	for _, text := range []string{"1 of 2", "2 of 2"} {
		out.Show(jupyter.Display{ID: "bar", Update: text != "1 of 2", Bundle: jupyter.Bundle{Data: map[string]any{"text/plain": text}}})
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output: 2 of 2
}
