package spectrum

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Indefinite reports whether some steps of conjugate gradients meet a direction in which an operator
// of order n is not positive. They see what as many of [Least] would, but keep only three vectors.
func Indefinite(ctx context.Context, op Operator, n, steps int) bool {
	residual, image := fixedStart(n), make([]float64, n)
	direction, squares := slices.Clone(residual), floats.Dot(residual, residual)
	for step := 0; step < steps && squares > 1e-6 && ctx.Err() == nil; step++ {
		op(image, direction)
		curvature := floats.Dot(direction, image)
		if curvature <= 0 {
			return true
		}
		floats.AddScaled(residual, -squares/curvature, image)
		next := floats.Dot(residual, residual)
		floats.AddScaledTo(direction, residual, next/squares, direction)
		squares = next
	}
	return false
}
