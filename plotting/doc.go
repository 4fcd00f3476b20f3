// Package plotting draws the charts of a simulation study, on gonum/plot.
//
// Each chart is one call that returns a [Figure]. A figure shows by itself as
// the last expression of a cell, its methods set titles, labels, limits and
// size, and [Figure.Save] writes the same picture as PNG, SVG or PDF.
//
// Charts copy the data they are given. Whatever cannot be drawn, such as a NaN
// or a zero on a log axis, is counted in a note under the chart. A bad
// argument, such as slices of different lengths, panics with an error that
// names it.
package plotting
