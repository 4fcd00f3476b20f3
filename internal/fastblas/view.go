package fastblas

import "gonum.org/v1/gonum/blas"

// view is a matrix in a slice, stored by rows or by columns. Transposing is
// free, so each algorithm is written for one orientation only.
type view struct {
	data         []float64
	rows, cols   int
	down, across int // the steps between neighbours; one of them is 1
}

// viewOf returns a BLAS argument as the rows×cols matrix that it is after
// applying op, and whether the argument is valid and not empty.
func viewOf(op blas.Transpose, rows, cols int, data []float64, stride int) (v view, ok bool) {
	if op == blas.Trans || op == blas.ConjTrans {
		v, ok = viewOf(blas.NoTrans, cols, rows, data, stride)
		return v.t(), ok
	}
	ok = op == blas.NoTrans && rows > 0 && cols > 0 && stride >= cols && len(data) >= cols && (len(data)-cols)/stride >= rows-1
	return view{data, rows, cols, stride, 1}, ok
}

func (v view) t() view { return view{v.data, v.cols, v.rows, v.across, v.down} }

func (v view) at(i, j int) *float64 { return &v.data[i*v.down+j*v.across] }

// block returns up to rows×cols entries, starting from (i, j).
func (v view) block(i, j, rows, cols int) view {
	return view{v.data[i*v.down+j*v.across:], min(rows, v.rows-i), min(cols, v.cols-j), v.down, v.across}
}

// row returns a row of a view that is stored by rows.
func (v view) row(i int) []float64 { return v.data[i*v.down:][:v.cols] }

// firstHalf returns the size of the first of two parts of n, a multiple of leaf.
func firstHalf(n int) int { return max(n/2/leaf, 1) * leaf }

// triangle says which entries of a matrix count.
type triangle int

const (
	lower triangle = -1
	whole triangle = 0
	upper triangle = 1
)

func triangleOf(uplo blas.Uplo) (t triangle, ok bool) {
	if uplo == blas.Upper {
		return upper, true
	}
	return lower, uplo == blas.Lower
}

// columns returns the range of the columns below cols that count in a row
// whose diagonal entry is in the column diagonal.
func (t triangle) columns(diagonal, cols int) (from, to int) {
	switch t {
	case upper:
		return max(0, min(diagonal, cols)), cols
	case lower:
		return 0, max(0, min(diagonal+1, cols))
	}
	return 0, cols
}

// scale multiplies part of v by factor. Zero clears it, even of NaN.
func (v view) scale(factor float64, part triangle) {
	if v.across != 1 {
		v, part = v.t(), -part
	}
	for i := 0; i < v.rows && factor != 1; i++ {
		from, to := part.columns(i, v.cols)
		row := v.row(i)[from:to]
		if factor == 0 {
			clear(row)
			continue
		}
		for j := range row {
			row[j] *= factor
		}
	}
}
