package rows

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"

	"github.com/planted/planted/internal/atomicfile"
)

// Inputs is a folder of named NumPy arrays that both sides of a row read.
type Inputs struct {
	Dir  string
	Size int
}

func (in Inputs) path(name string) string { return filepath.Join(in.Dir, name+".npy") }

// Save stores a float64, a []float64, an []int or a mat.Matrix.
func (in Inputs) Save(name string, value any) {
	switch v := value.(type) {
	case float64:
		value = []float64{v}
	case []float64, *mat.Dense:
	case mat.Matrix:
		value = mat.DenseCopyOf(v)
	case []int:
		value = convert[int64](v)
	default:
		panic(fmt.Errorf("%s is a %T, which cannot be saved", name, value))
	}
	check(atomicfile.Write(in.path(name), func(w io.Writer) error { return npy.Write(w, value) }))
}

// Floats returns an array of floats or integers, flattened by rows.
func (in Inputs) Floats(name string) []float64 {
	values, _ := in.load(name)
	return values
}

// Ints returns an array of whole numbers.
func (in Inputs) Ints(name string) []int { return Labels(in.Floats(name)) }

// Matrix returns an array of two dimensions.
func (in Inputs) Matrix(name string) *mat.Dense {
	values, shape := in.load(name)
	return mat.NewDense(shape[0], shape[1], values)
}

// Labels returns an answer as the whole numbers that it was.
func Labels(answer []float64) []int { return convert[int](answer) }

func (in Inputs) load(name string) (values []float64, shape []int) {
	file := must(os.Open(in.path(name)))
	defer func() { check(file.Close()) }()
	array := must(npy.NewReader(bufio.NewReader(file)))
	err := array.Read(&values)
	if errors.Is(err, npy.ErrTypeMismatch) {
		var whole []int64
		err = array.Read(&whole)
		values = convert[float64](whole)
	}
	check(err)
	return values, array.Header.Descr.Shape
}

func convert[To, From int | int64 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}
