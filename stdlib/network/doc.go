// Package network holds a compact, immutable, simple undirected graph.
//
// Vertices are numbered from 0, and may have names and text attributes. A
// [Graph] takes 8 bytes for each edge and each vertex, and is a gonum
// graph.Undirected whose node IDs are the vertex numbers.
package network
