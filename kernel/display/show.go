package display

// Show shows each value as a cell's last expression is shown.
// It panics with the error of [Render].
func Show(values ...any) {
	for _, value := range values {
		emit(Output{Bundle: mustRender(value)})
	}
}

// Handle is an output that can be replaced, also from a later cell.
type Handle struct {
	id string
}

// Live shows value, and returns a handle with which to replace it.
// It panics with the error of [Render].
func Live(value any) *Handle {
	handle := &Handle{id: newID()}
	emit(Output{Bundle: mustRender(value), ID: handle.id})
	return handle
}

// Update shows value in place of what the handle shows.
// It panics with the error of [Render].
func (h *Handle) Update(value any) {
	emit(Output{Bundle: mustRender(value), ID: h.id, Update: true})
}

// String stands for the handle, whose output is elsewhere.
func (h *Handle) String() string { return "[live display]" }

func mustRender(value any) Bundle {
	bundle, err := Render(value)
	if err != nil {
		panic(err)
	}
	return bundle
}
