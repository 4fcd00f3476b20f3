// Command bench measures planted against the Python stack on the same inputs.
//
//	go run ./bench [flags] [NAME...]
//
// It runs the rows whose names start with a NAME, or all of them. Each side of
// a row is a process of its own, and the two take turns. Their answers must
// agree. The result is a Markdown table of medians and peak memory.
//
// The peers are installed from conda-forge on first use, unless
// PLANTED_BENCH_ENV names an environment that has them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/planted/planted/bench/internal/rows"
)

var (
	runs   = flag.Int("runs", 5, "turns for each side; slow rows take at most 3")
	growth = flag.Bool("growth", false, "also run planted at a tenth of each size")
	list   = flag.Bool("list", false, "list the rows")
	page   = flag.String("write", "", "replace the tables in this Markdown `file`")
	kernel = flag.String("kernel", "", "the planted `binary` to measure (default: build it)")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(names []string) error {
	if role := os.Getenv(roleVariable); role != "" {
		return serve(role, names)
	}
	chosen, err := choose(names)
	switch {
	case err != nil:
		return err
	case *runs < 1:
		return fmt.Errorf("-runs is %d; it must be at least 1", *runs)
	case *page != "" && len(names) > 0:
		return errors.New("-write replaces the whole table, so it takes no names")
	case *list:
		for _, row := range chosen {
			fmt.Printf("%-22s %s\n", row.Name, row.Work)
		}
		return nil
	}
	return measureAll(chosen)
}

func choose(names []string) ([]rows.Row, error) {
	all := rows.All()
	for _, name := range names {
		if !slices.ContainsFunc(all, func(row rows.Row) bool { return strings.HasPrefix(row.Name, name) }) {
			return nil, fmt.Errorf("no row's name starts with %q; -list shows them", name)
		}
	}
	return slices.DeleteFunc(all, func(row rows.Row) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(row.Name, name) })
	}), nil
}

// measureAll goes on past a row that fails, and reports it at the end.
func measureAll(chosen []rows.Row) error {
	dir, err := os.MkdirTemp("", "planted-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // only scratch files
	tools, err := findTools(dir, chosen)
	if err != nil {
		return err
	}
	var results []result
	var failures []error
	for _, row := range chosen {
		r, err := tools.compare(row)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", row.Name, err))
			continue
		}
		log.Printf("%s: %s", row.Name, times(r.ratio))
		results = append(results, r)
	}
	text := tools.describe() + "\n\n" + tables(results)
	fmt.Println(text)
	if *page != "" && failures == nil {
		return writePage(*page, text)
	}
	return errors.Join(failures...)
}
