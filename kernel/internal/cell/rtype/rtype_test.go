package rtype

import (
	"encoding/json"
	"fmt"
	"reflect"
	"runtime"
	"testing"
	"unsafe"
)

// Compiled types of every kind, with one method each, show where the runtime puts things.
type (
	sampleInt       int
	sampleArray     [2]int
	sampleChan      chan int
	sampleFunc      func(int) int
	sampleMap       map[int]int
	sampleSlice     []int
	sampleStruct    struct{ A int }
	sampleInterface interface{ M() }
	samplePointer   *int
)

func (sampleInt) M()    {}
func (sampleArray) M()  {}
func (sampleChan) M()   {}
func (sampleFunc) M()   {}
func (sampleMap) M()    {}
func (sampleSlice) M()  {}
func (sampleStruct) M() {}

func TestLayoutMatchesTheCompiler(t *testing.T) {
	for _, pointer := range []any{
		new(sampleInt), new(sampleArray), new(sampleChan), new(sampleFunc), new(sampleMap),
		new(sampleSlice), new(sampleStruct), new(sampleInterface), new(samplePointer),
	} {
		typ := reflect.TypeOf(pointer).Elem()
		got := *(*uncommon)(unsafe.Add(unsafe.Pointer(headerOf(typ)), descriptorSize(typ.Kind())))
		// A function's parameters, a struct's fields and an interface's methods lie in between.
		between := map[reflect.Kind]uint32{reflect.Func: 16, reflect.Struct: 24, reflect.Interface: 8}[typ.Kind()]
		want := uncommon{pkgPath: got.pkgPath, count: 1, exported: 1, methodsAt: 16 + between}
		if typ.Kind() == reflect.Interface || typ.Kind() == reflect.Pointer {
			want.count, want.exported = 0, 0
		}
		if got != want {
			t.Errorf("%v: uncommon part is %+v, want %+v", typ, got, want)
		}
	}
}

func constantMethod(receiver reflect.Type, text string) reflect.Value {
	signature := reflect.FuncOf([]reflect.Type{receiver}, []reflect.Type{reflect.TypeFor[string]()}, false)
	return reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
		return []reflect.Value{reflect.ValueOf(fmt.Sprint(text, reflect.Indirect(args[0]).Int()))}
	})
}

func declareStringer(t *testing.T, stubs *Stubs, text string) reflect.Type {
	t.Helper()
	declared := Declare(Declaration{String: "main.Arm", PkgPath: "main", Named: true, Local: true, Shape: reflect.TypeFor[int]()})
	typ := declared.Type()
	err := declared.SetMethods([]Method{{
		Signature: Signature{Name: "String", Type: reflect.TypeFor[func() string]()},
		OnPointer: constantMethod(reflect.PointerTo(typ), text),
		OnValue:   constantMethod(typ, text),
		OnBox:     constantMethod(reflect.PointerTo(typ), text),
	}}, stubs)
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func TestEveryStubReachesItsOwnMethod(t *testing.T) {
	for round := range 2 { // the second round needs released stubs
		var stubs Stubs
		for i := range stubCount / 3 {
			text := fmt.Sprint("arm", round, i, ":")
			value := reflect.New(declareStringer(t, &stubs, text)).Elem()
			value.SetInt(7)
			if i%512 != 0 && i != stubCount/3-1 {
				continue
			}
			direct := value.Type().Method(0).Func.Call([]reflect.Value{value})[0].String()
			if got := value.Interface().(fmt.Stringer).String(); got != text+"7" || direct != got {
				t.Fatalf("String() = %q through an interface and %q directly, want %q", got, direct, text+"7")
			}
		}
		if _, err := stubs.codeFor(reflect.ValueOf(func() {})); err == nil {
			t.Error("a full pool gave out a stub")
		}
		stubs.Release()
	}
}

func TestRecursiveStructBehavesLikeACompiledOne(t *testing.T) {
	var stubs Stubs
	defer stubs.Release()
	arm := declareStringer(t, &stubs, "arm")
	shape := Layout([]reflect.Type{arm, reflect.TypeFor[int](), reflect.TypeFor[*byte]()})
	node := Declare(Declaration{String: "main.Node", PkgPath: "main", Named: true, Shape: shape})
	node.SetFields([]reflect.StructField{
		{Name: "Arm", Type: arm, Tag: `json:"arm"`},
		{Name: "hidden", PkgPath: "main", Type: reflect.TypeFor[int]()},
		{Name: "Next", Type: reflect.PointerTo(node.Type())},
	})
	runtime.GC()

	pointer := reflect.New(node.Type()).Interface()
	const text = `{"arm":1,"Next":{"arm":2,"Next":null}}`
	if err := json.Unmarshal([]byte(text), pointer); err != nil {
		t.Fatal(err)
	}
	if again, _ := json.Marshal(pointer); string(again) != text {
		t.Errorf("JSON came back as %s", again)
	}
	last := reflect.ValueOf(pointer).Elem().Field(2).Interface()
	if got, want := fmt.Sprintf("%T %+v", last, last), "*main.Node &{Arm:arm2 hidden:0 Next:<nil>}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDispatchAndImplementation(t *testing.T) {
	err := fmt.Errorf("%w", ErrTooManyMethods)
	function, receiver := Dispatch(reflect.ValueOf(&err).Elem(), 0, reflect.TypeFor[func(unsafe.Pointer) string]())
	if got := function.Call([]reflect.Value{receiver})[0].String(); got != err.Error() {
		t.Errorf("Error() = %q", got)
	}
	body := Implementation(constantMethod(reflect.TypeFor[int](), "n="))
	if got := body([]reflect.Value{reflect.ValueOf(3)})[0].String(); got != "n=3" {
		t.Errorf("the implementation gave %q", got)
	}
}

func stackAtDepth(depth int) uintptr {
	if depth == 0 {
		_, used := Goroutine()
		return used
	}
	return stackAtDepth(depth - 1)
}

func TestGoroutine(t *testing.T) {
	if shallow, deep := stackAtDepth(0), stackAtDepth(10000); deep-shallow < 10000*16 || deep > 1<<20 {
		t.Errorf("stack in use: %d, then %d bytes at depth 10000", shallow, deep)
	}
	ids := make(chan uintptr)
	go func() { id, _ := Goroutine(); ids <- id }()
	if own, _ := Goroutine(); own == <-ids {
		t.Error("two goroutines have one number")
	}
}

type sealedStruct struct{ A int }

func (s sealedStruct) hidden() int { return s.A }

var kept any = sealedStruct{7}

func TestAnUnexportedMethodIsFoundIfTheLinkerKeptIt(t *testing.T) {
	if sealed, ok := kept.(interface{ hidden() int }); !ok || sealed.hidden() != 7 {
		t.Fatal("the method is missing")
	}
	method := CompiledMethod(reflect.TypeOf(kept), "hidden")
	if got := method.Call([]reflect.Value{reflect.ValueOf(kept)})[0].Int(); got != 7 || CompiledMethod(reflect.TypeOf(kept), "other").IsValid() {
		t.Errorf("got %d", got)
	}
}

func TestStructsCompareAsTheCompilersDo(t *testing.T) {
	for _, sample := range []any{
		struct{ A, B int }{1, 2}, struct{ A [3]int32 }{[3]int32{2: 1}}, struct{ A *int }{new(int)}, struct{ A, _ int }{A: 1},
		struct{ A float64 }{1}, struct{ A string }{"a"},
		struct {
			A int8
			B int
		}{B: 1},
	} {
		compiled := reflect.TypeOf(sample)
		declared := Declare(Declaration{String: "main.Key", Named: true, Shape: compiled})
		declared.SetUnderlying(compiled)
		if got, want := isRegular(compiled), headerOf(compiled).flags&flagRegular != 0; got != want {
			t.Errorf("%v: regular is %v, want %v", compiled, got, want)
		}
		for range 3 { // would free a comparison that only the type refers to, and use its memory again
			runtime.GC()
			for i := range 1000 {
				runtime.KeepAlive(reflect.ValueOf(func() int { return i }).Interface())
			}
		}
		value, zero := reflect.ValueOf(sample).Convert(declared.Type()), reflect.Zero(declared.Type())
		if again := reflect.ValueOf(sample).Convert(declared.Type()); value.Interface() != again.Interface() || value.Interface() == zero.Interface() {
			t.Errorf("%v compares wrongly", compiled)
		}
	}
}
