package all

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/beevik/etree"
	"pgregory.net/rapid"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step/steptest"
	"spoon/engine/trans"
	"spoon/engine/value"
)

// stream is the end of a random transformation, with its fields. They are all Integers.
type stream struct {
	step   string
	fields []string
}

type builder struct {
	*testing.T
	draw    *rapid.T
	flow    *steptest.Flow
	streams []stream
}

func (b *builder) field(s stream) string { return rapid.SampledFrom(s.fields).Draw(b.draw, "field") }

func (b *builder) add(id, tags string, fields []string, from ...stream) stream {
	s := stream{fmt.Sprint(id, len(b.streams)), fields}
	spec.SetTextAt(b.flow.Step(s.step, steptest.FromXML(b, id, tags)), "distribute", "N")
	for _, input := range from {
		b.flow.Hops(input.step, s.step)
	}
	b.streams = append(b.streams, s)
	return s
}

func (b *builder) sorted(s stream, key string) stream {
	return b.add("SortRows", "<fields><field><name>"+key+"</name><ascending>Y</ascending></field></fields>", s.fields, s)
}

func (b *builder) selected(s stream, fields []string, names ...string) stream {
	var tags strings.Builder
	for i, field := range fields {
		fmt.Fprintf(&tags, "<field><name>%s</name><rename>%s</rename></field>", field, names[i])
	}
	return b.add("SelectValues", "<fields>"+tags.String()+"</fields>", names[:len(fields)], s)
}

func joined(first, second []string) []string {
	layout := row.NewLayout()
	for _, name := range slices.Concat(first, second) {
		layout = layout.Add(value.NewMeta(name, value.Integer))
	}
	return layout.Names()
}

func (b *builder) grow() {
	streams := rapid.SampledFrom(slices.Clone(b.streams))
	s, other := streams.Draw(b.draw, "stream"), streams.Draw(b.draw, "other")
	x, y := b.field(s), b.field(s)
	switch rapid.IntRange(0, 6).Draw(b.draw, "kind") {
	case 0:
		b.sorted(s, x)
	case 1:
		b.add("FilterRows", "<compare><condition><leftvalue>"+x+"</leftvalue><function>&gt;=</function><rightvalue>"+y+"</rightvalue></condition></compare>", s.fields, s)
	case 2:
		b.selected(s, []string{x, y}, "B", "a")
	case 3:
		b.add("MemoryGroupBy", "<group><field><name>"+x+"</name></field></group><fields><field><aggregate>"+x+
			"s</aggregate><subject>"+y+"</subject><type>SUM</type></field></fields>", []string{x, x + "s"}, s)
	case 4:
		key := b.field(other)
		first, second := b.sorted(s, x), b.sorted(other, key)
		b.add("MergeJoin", fmt.Sprintf("<step1>%s</step1><step2>%s</step2><join_type>FULL OUTER</join_type><keys_1><key>%s</key></keys_1><keys_2><key>%s</key></keys_2>",
			first.step, second.step, x, key), joined(s.fields, other.fields), first, second)
	case 5: // the fields of a union go by place
		two := []string{"a", "b"}
		b.add("Dummy", "", two, b.selected(s, []string{x, y}, two...), b.selected(other, []string{b.field(other), b.field(other)}, two...))
	case 6:
		check := b.add("Validator", "<validator_field><name>"+x+"</name><null_allowed>Y</null_allowed><max_value>4</max_value></validator_field>", s.fields, s)
		b.flow.ErrorHop(check.step, b.add("Dummy", "", s.fields).step)
	}
}

func TestOmittingFieldsChangesNoResult(t *testing.T) {
	rows := steptest.Table(t, "a:Integer | b:Integer | c:Integer | a_1:Integer\n1 | 7 | 3 | 9\n5 | 2 | null | 8\n3 | 3 | 6 | 1\n8 | 1 | 2 | 5")
	omitted := false
	rapid.Check(t, func(draw *rapid.T) {
		b := &builder{t, draw, steptest.NewFlow(t), []stream{{"in", rows.Layout.Names()}}}
		spec.SetTextAt(b.flow.Step("in", steptest.Rows(rows)), "distribute", "N")
		for range rapid.IntRange(1, 5).Draw(draw, "steps") {
			b.grow()
		}
		var ends []stream
		for _, s := range b.streams {
			if !slices.ContainsFunc(b.flow.Root().FindElements("order/hop/from"), func(from *etree.Element) bool { return from.Text() == s.step }) {
				ends = append(ends, b.selected(s, []string{b.field(s)}, "end"))
			}
		}
		want := b.flow.Run()
		b.flow.Options.OmitAfter = rapid.Int64Range(1, 4).Draw(draw, "after")
		b.flow.Options.BatchSize = rapid.IntRange(0, 2).Draw(draw, "batch")
		got := b.flow.Run()
		if !want.Result.OK || !got.Result.OK {
			draw.Fatalf("%s\n%s", want.Log(), got.Log())
		}
		for _, s := range ends {
			if got, want := slices.Sorted(slices.Values(steptest.Lines(got.Sent(s.step)...))), slices.Sorted(slices.Values(steptest.Lines(want.Sent(s.step)...))); !slices.Equal(got, want) {
				draw.Fatalf("%s sent %q, want %q", s.step, got, want)
			}
		}
		omitted = omitted || slices.ContainsFunc(b.streams, func(s stream) bool { return omits(got.Sent(s.step)) })
	})
	if !omitted {
		t.Error("no field was ever omitted")
	}
}

func omits(batches []*row.Batch) bool {
	return len(batches) > 0 && row.WithoutOmitted(batches)[0].Layout.Len() < batches[0].Layout.Len()
}

func TestALongRunStillFindsBadValuesInFieldsThatNobodyNeeds(t *testing.T) {
	for _, c := range []struct{ last, keepAll, failure string }{
		{last: "1,x,1"}, {last: "1,x,1", keepAll: "Y"},
		{last: "1,x,one", failure: `line 50001, field "n"`}, {last: "1,\xff,1", failure: `line 50001, field "text"`},
	} {
		file := filepath.Join(t.TempDir(), "in.csv")
		if err := os.WriteFile(file, []byte(strings.Repeat("1,x,1\n", 50_000)+c.last), 0o600); err != nil {
			t.Fatal(err)
		}
		b := &builder{T: t, flow: steptest.NewFlow(t)}
		b.flow.Vars, b.flow.Options.OmitAfter = map[string]string{trans.KeepAllFields: c.keepAll}, 1
		in := b.add("CsvInput", "<filename>"+file+"</filename><separator>,</separator><encoding>UTF-8</encoding><fields><field><name>id</name><type>Integer</type></field>"+
			"<field><name>text</name><type>String</type></field><field><name>n</name><type>Integer</type></field></fields>", nil)
		b.selected(in, []string{"id"}, "id")
		o := b.flow.Run()
		if o.Result.OK != (c.failure == "") || !strings.Contains(o.Log(), c.failure) {
			t.Errorf("%+v:\n%s", c, o.Log())
		}
		if omits(o.Sent(in.step)) != (c.keepAll == "") {
			t.Errorf("%+v: omitted is %t", c, c.keepAll != "")
		}
	}
}
