// Package gonum holds the generated symbols of gonum and gonum/plot.
package gonum

//go:generate go run ../generate
