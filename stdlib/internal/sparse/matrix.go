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

// Reset removes all rows and keeps the memory.
func (m *Matrix) Reset() { m.Start, m.Index, m.Value = m.Start[:0], m.Index[:0], m.Value[:0] }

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

// Transpose returns the transpose of a matrix with the given number of columns.
func (m *Matrix) Transpose(columns int) *Matrix {
	t := &Matrix{make([]int, columns+1), make([]int32, len(m.Index)), make([]float64, len(m.Index))}
	for _, j := range m.Index {
		t.Start[j+1]++
	}
	for j := range columns {
		t.Start[j+1] += t.Start[j]
	}
	next := slices.Clone(t.Start)
	for i := range m.Rows() {
		index, value := m.Row(i)
		for e, j := range index {
			t.Index[next[j]], t.Value[next[j]] = int32(i), value[e]
			next[j]++
		}
	}
	return t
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
	for i, d := range s.Diagonal {
		index, value := s.Off.Row(i)
		for c := range cols {
			sum := d * x[i*cols+c]
			for e, j := range index {
				sum += value[e] * x[int(j)*cols+c]
			}
			dst[i*cols+c] = sum
		}
	}
}
