package json

import (
	"testing"

	"spoon/engine/documents/documentstest"
	"spoon/engine/step/steptest"
)

func TestOutput(t *testing.T) {
	const (
		in     = "z:Number | a\n1 | a/b\nNaN | \"\\n\"\n2.5 | null"
		first  = `{"d":[{"z":1.0,"key":"a\/b"},{"z":null,"key":"\n"}]}`
		second = `{"d":[{"z":2.5,"key":null}]}`
		values = "z:Number | a | json\nNaN | \"\\n\" | " + first + "\nnull | null | " + second
	)
	on := func(name, operation, rows, more, want string, files map[string]string) steptest.Case {
		return documentstest.Writing(steptest.Case{Name: name, In: in, Want: want, Settings: steptest.FromXML(t, "JsonOutput",
			"<operation_type>"+operation+"</operation_type><nrRowsInBloc>"+rows+"</nrRowsInBloc><jsonBloc>d</jsonBloc><outputValue>json</outputValue>"+more+
				"<file><name>${DIR}/o</name><extention>json</extention></file>"+
				"<fields><field><name>z</name></field><field><name>a</name><element>key</element></field></fields>")}, files)
	}
	parts := map[string]string{"o_0.json": first, "o_1.json": second}
	steptest.Check(t,
		on("keys in the listed order", "outputvalue", "2", "", values, nil),
		on("both", "both", "2", "", values, parts),
		on("a file for each block", "writetofile", "2", "", in, parts),
		on("one block, an object for each field", "writetofile", "0", "<compatibility_mode>Y</compatibility_mode>", in,
			map[string]string{"o.json": `{"d":[{"z":1.0},{"key":"a\/b"},{"z":null},{"key":"\n"},{"z":2.5},{"key":null}]}`}),
	)
}
