// Package sparse holds matrices in compressed rows, and factors the symmetric
// positive definite ones.
package sparse

import "slices"

// Matrix is a matrix in compressed rows. The zero value has no rows.
type Matrix struct {
	Start []int // row i is Index[Start[i]:Start[i+1]], and likewise Value
	Index []int32
	Value []float64
}

// Add appends an entry to the row being built. Columns must be added in order.
func (m *Matrix) Add(column int, value float64) {
	m.Index = append(m.Index, int32(column))
	m.Value = append(m.Value, value)
}

// EndRow finishes the row being built.
func (m *Matrix) EndRow() {
	if len(m.Start) == 0 {
		m.Start = append(m.Start, 0)
	}
	m.Start = append(m.Start, len(m.Index))
}

// Rows returns the number of rows.
func (m *Matrix) Rows() int { return max(0, len(m.Start)-1) }

// Row returns the columns and values of row i.
func (m *Matrix) Row(i int) ([]int32, []float64) {
	from, to := m.Start[i], m.Start[i+1]
	return m.Index[from:to], m.Value[from:to]
}

// At returns one entry.
func (m *Matrix) At(i, j int) float64 {
	index, value := m.Row(i)
	if at, ok := slices.BinarySearch(index, int32(j)); ok {
		return value[at]
	}
	return 0
}

// dot returns the product of row i with the vector x[0], x[stride], ….
func (m *Matrix) dot(i int, x []float64, stride int) (sum float64) {
	for at := m.Start[i]; at < m.Start[i+1]; at++ {
		sum += m.Value[at] * x[int(m.Index[at])*stride]
	}
	return sum
}

// Symmetric is a symmetric matrix, split into its diagonal and the rest.
type Symmetric struct {
	Diagonal []float64
	Off      Matrix // both triangles
}

// At returns one entry.
func (s *Symmetric) At(i, j int) float64 {
	if i == j {
		return s.Diagonal[i]
	}
	return s.Off.At(i, j)
}

// Multiply sets dst to the product with x, a row-major array with cols columns.
func (s *Symmetric) Multiply(dst, x []float64, cols int) {
	for c := range cols {
		column := x[c:]
		for i, d := range s.Diagonal {
			dst[i*cols+c] = d*column[i*cols] + s.Off.dot(i, column, cols)
		}
	}
}

// Quadratic returns the sum of xᵀSx over the columns of a row-major array.
func (s *Symmetric) Quadratic(x []float64, cols int) float64 {
	total := 0.0
	for c := range cols {
		column := x[c:]
		for i, d := range s.Diagonal {
			total += column[i*cols] * (d*column[i*cols] + s.Off.dot(i, column, cols))
		}
	}
	return total
}
