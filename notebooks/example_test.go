package notebooks_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/planted/planted/notebooks"
)

func ExampleWrite() {
	dir, err := os.MkdirTemp("", "tutorials")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	if _, err := notebooks.Write(dir); err != nil {
		log.Fatal(err)
	}
	edited := filepath.Join(dir, "data", "penguins.csv")
	if err := os.WriteFile(edited, []byte("my own work"), 0o644); err != nil {
		log.Fatal(err)
	}

	kept, err := notebooks.Write(dir)
	if err != nil {
		log.Fatal(err)
	}
	content, _ := os.ReadFile(edited)
	fmt.Println(filepath.Base(kept[0]), "still holds", string(content))
	// Output: penguins.csv still holds my own work
}
