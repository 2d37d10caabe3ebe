package describe

import (
	"cmp"
	"reflect"
)

// clone copies a value, and what its exported fields reach through pointers and slices.
// Two pointers to one thing stay so, by the copies that have been made.
func clone(v reflect.Value, made map[any]reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		if _, ok := made[v.Interface()]; !ok {
			made[v.Interface()] = clone(v.Elem(), made).Addr()
		}
		copied.Set(made[v.Interface()])
		return copied
	case v.Kind() == reflect.Slice && !v.IsNil() && mayHoldText(v.Type().Elem()):
		copied.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
	}
	eachPart(copied, func(_ string, part reflect.Value) { part.Set(clone(part, made)) })
	return copied
}

// walk visits a pointer to each part of a clone, with the name of the field that it is in.
func walk(v reflect.Value, field string, visit func(field string, pointer any)) {
	if v.Kind() == reflect.Pointer {
		if !v.IsNil() {
			walk(v.Elem(), field, visit)
		}
		return
	}
	visit(field, v.Addr().Interface())
	eachPart(v, func(name string, part reflect.Value) { walk(part, cmp.Or(name, field), visit) })
}

// eachPart goes through the exported fields or the items that may hold text. An item has no name.
func eachPart(v reflect.Value, do func(name string, part reflect.Value)) {
	switch v.Kind() {
	case reflect.Struct:
		for field, part := range v.Fields() {
			if part.CanSet() && mayHoldText(field.Type) {
				do(field.Name, part)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && mayHoldText(v.Type().Elem()); i++ {
			do("", v.Index(i))
		}
	default:
	}
}

func mayHoldText(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return mayHoldText(t.Elem())
	default:
		return t.Kind() == reflect.String || t.Kind() == reflect.Struct
	}
}
