package partition

import (
	"container/heap"
	"slices"
)

const unmatched = -1

// assign returns each row's column, or unmatched, in a matching of greatest
// total count. It is the Hungarian method by shortest augmenting paths, with
// Dijkstra's search confined to the cells that occur.
func assign(cells [][]cell, columns int) []int {
	// Column columns+r is private to row r and stands for leaving it unmatched.
	a := assignment{
		cells:       cells,
		columns:     columns,
		rowPrice:    make([]int, len(cells)),
		columnPrice: make([]int, columns+len(cells)),
		columnOf:    slices.Repeat([]int{unmatched}, len(cells)),
		rowOf:       slices.Repeat([]int{unmatched}, columns+len(cells)),
	}
	for row := range cells {
		a.augment(row)
	}
	for row, column := range a.columnOf {
		if column >= columns {
			a.columnOf[row] = unmatched
		}
	}
	return a.columnOf
}

type assignment struct {
	cells                 [][]cell
	columns               int
	rowPrice, columnPrice []int
	columnOf, rowOf       []int
}

// augment matches one more row, along the cheapest path to a free column.
func (a *assignment) augment(start int) {
	settled := make(map[int]step)
	var frontier steps
	last := step{row: start}
	for row := start; row != unmatched; row = a.rowOf[last.column] {
		a.extend(&frontier, row, last.cost)
		for seen := true; seen; _, seen = settled[last.column] {
			last = heap.Pop(&frontier).(step)
		}
		settled[last.column] = last
	}
	a.rowPrice[start] += last.cost
	for column, s := range settled {
		if row := a.rowOf[column]; row != unmatched {
			a.rowPrice[row] += last.cost - s.cost
			a.columnPrice[column] -= last.cost - s.cost
		}
	}
	for column := last.column; column != unmatched; {
		row := settled[column].row
		a.rowOf[column] = row
		column, a.columnOf[row] = a.columnOf[row], column
	}
}

func (a *assignment) extend(frontier *steps, row, cost int) {
	push := func(column, count int) {
		reduced := -count - a.rowPrice[row] - a.columnPrice[column]
		heap.Push(frontier, step{row: row, column: column, cost: cost + reduced, free: a.rowOf[column] == unmatched})
	}
	for _, c := range a.cells[row] {
		push(c.column, c.count)
	}
	push(a.columns+row, 0)
}

// step reaches a column from a row at a total reduced cost.
type step struct {
	row, column, cost int
	free              bool
}

type steps []step

func (s steps) Len() int      { return len(s) }
func (s steps) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s *steps) Push(x any)   { *s = append(*s, x.(step)) }

// Less puts a free column first among equals, which ends the search early.
func (s steps) Less(i, j int) bool {
	return s[i].cost < s[j].cost || s[i].cost == s[j].cost && s[i].free && !s[j].free
}

func (s *steps) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
