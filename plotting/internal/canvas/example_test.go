package canvas_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"gonum.org/v1/plot/vg"

	"github.com/planted/planted/plotting/internal/canvas"
)

func Example() {
	page, err := canvas.New("png", 2*vg.Inch, vg.Inch, 100)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if _, err := page.WriteTo(&file); err != nil {
		log.Fatal(err)
	}
	picture, err := png.DecodeConfig(&file)
	fmt.Println(picture.Width, picture.Height, err)
	// Output: 200 100 <nil>
}
