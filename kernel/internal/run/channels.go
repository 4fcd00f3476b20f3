package run

import (
	"reflect"
)

// wait is a select that also ends, by aborting, when the goroutine's cell is stopped.
func (m *Machine) wait(cases ...reflect.SelectCase) (chosen int, received reflect.Value, ok bool) {
	t := m.thread()
	c := t.owner()
	if c == nil {
		return reflect.Select(cases)
	}
	chosen, received, ok = reflect.Select(append(cases, receiveFrom(reflect.ValueOf(c.stopped))))
	if chosen == len(cases) {
		t.abortWith(c)
	}
	return chosen, received, ok
}

func receiveFrom(channel reflect.Value) reflect.SelectCase {
	return reflect.SelectCase{Dir: reflect.SelectRecv, Chan: channel}
}

// MakeChan returns the operation (size).
func MakeChan(t reflect.Type) Operation {
	both := reflect.ChanOf(reflect.BothDir, t.Elem())
	return func(in []reflect.Value) []reflect.Value {
		size := integer(in[0])
		if size < 0 {
			panic(runtimeError("makechan: size out of range"))
		}
		return one(reflect.MakeChan(both, size).Convert(t))
	}
}

// Close is the operation (channel).
func Close(in []reflect.Value) []reflect.Value {
	in[0].Close()
	return nil
}

// Send is the operation (channel, value).
func (m *Machine) Send(in []reflect.Value) []reflect.Value {
	if !in[0].TrySend(in[1]) {
		m.wait(reflect.SelectCase{Dir: reflect.SelectSend, Chan: in[0], Send: in[1]})
	}
	return nil
}

// Receive is the operation (channel) that gives a value and whether it was sent.
func (m *Machine) Receive(in []reflect.Value) []reflect.Value {
	value, ok := in[0].TryRecv()
	if !value.IsValid() {
		_, value, ok = m.wait(receiveFrom(in[0]))
	}
	return []reflect.Value{value, reflect.ValueOf(ok)}
}

// Select returns the operation whose arguments are each case's channel, followed
// for a send by its value. It gives the number of the case (-1 for default),
// whether a value was received, and a value for each receiving case.
func (m *Machine) Select(sends []bool, blocking bool) Operation {
	return func(in []reflect.Value) []reflect.Value {
		cases := make([]reflect.SelectCase, len(sends), len(sends)+1)
		for i, send := range sends {
			cases[i], in = receiveFrom(in[0]), in[1:]
			if send {
				cases[i].Dir, cases[i].Send, in = reflect.SelectSend, in[0], in[1:]
			}
		}
		chosen, received, ok := reflect.Select(append(cases, reflect.SelectCase{Dir: reflect.SelectDefault}))
		if chosen == len(cases) {
			if chosen = -1; blocking {
				chosen, received, ok = m.wait(cases...)
			}
		}
		out := []reflect.Value{reflect.ValueOf(chosen), reflect.ValueOf(ok)}
		for i, c := range cases {
			switch {
			case sends[i]:
			case i == chosen:
				out = append(out, received)
			default:
				out = append(out, reflect.Zero(c.Chan.Type().Elem()))
			}
		}
		return out
	}
}
