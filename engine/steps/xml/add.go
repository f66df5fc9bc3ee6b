package xml

import (
	"cmp"
	"errors"
	"slices"

	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/steps/xml/xmltree"
	"spoon/engine/value"
)

func init() {
	step.Register[Add](spec.About{
		ID: "AddXML", Name: "Add XML", Category: "Transform", Icon: "transform/xml",
		Help: "Adds a field that holds some of the row's values as XML. A field whose element name is the root's gives the root's text. " +
			"A number with no format is grouped and has three decimals at most, as in Kettle.",
		Differences: []string{"A character that XML cannot hold is an error; Kettle writes XML that cannot be read."},
	}, step.Traits{Reads: step.ReadsNamed})
}

// Add makes an XML fragment of each row.
type Add struct {
	Result     string     `path:"valueName" label:"Output value" is:"newfield,required" new:"xmlvaluename" tab:"Content" inject:"VALUE_NAME"`
	Root       string     `path:"xml_repeat_element" label:"Root XML element" is:"required" new:"Row" inject:"ROOT_NODE"`
	Encoding   string     `path:"encoding" label:"Encoding" is:"encoding" new:"UTF-8" inject:"ENCODING"`
	OmitHeader bool       `path:"file/omitXMLheader" label:"Omit XML header" new:"Y" inject:"OMIT_XML_HEADER"`
	OmitNulls  bool       `path:"file/omitNullValues" label:"Omit null values from XML result" inject:"OMIT_NULL_VALUES"`
	Fields     []AddField `path:"fields/field" label:"Fields" tab:"Fields" fill:"input"`
}

// AddField is an element, or an attribute of the root or of an element that is listed before it.
type AddField struct {
	Written
	Null        string `path:"nullif" label:"Null" help:"Written for a null." inject:"OUTPUT_NULL_STRING"`
	IsAttribute bool   `path:"attribute" label:"Attribute" inject:"OUTPUT_ATTRIBUTE"`
	Owner       string `path:"attributeParentName" label:"Attribute parent name" inject:"OUTPUT_ATTRIBUTE_PARENT_NAME"`
}

func (f AddField) format(m value.Meta) value.Meta {
	switch {
	case m.Type.IsNumeric():
		m = f.styled(m)
		m.Mask, m.Trim = cmp.Or(f.Format, "#,##0.###"), value.TrimNone
	case m.Type.IsTime() && f.Format != "":
		m = f.styled(m)
	}
	return m
}

func (*Add) Needs() step.Need { return step.NeedsPassed }

func (s *Add) Layout(d *step.Design) (*row.Layout, error) {
	return d.In.Add(value.NewMeta(s.Result, value.String)), nil
}

type fragmentWriter struct {
	*Add
	env     *value.Env
	header  string
	escaper xmltree.Escaper
	columns []column
	sorted  []int // the attributes, by name, as Kettle writes them
}

func (s *Add) Open(c *step.Context) (step.Work, error) {
	header, escaper, err := fragmentStyle(c, s.Encoding, s.OmitHeader)
	w := &fragmentWriter{Add: s, env: c.Values, header: header, escaper: escaper}
	return step.MapParallel(c, func(in, _ *row.Layout) (step.Mapper, error) {
		for i, field := range s.Fields {
			col, err := field.bind(c, in, field.format)
			if err != nil {
				return nil, err
			}
			if w.columns = append(w.columns, col); field.IsAttribute {
				w.sorted = append(w.sorted, i)
			}
		}
		// Of two with one name, the later counts, and so comes first.
		slices.SortFunc(w.sorted, func(a, b int) int { return cmp.Or(cmp.Compare(w.columns[a].name, w.columns[b].name), b-a) })
		return w.write, nil
	}), errors.Join(err, xmltree.CheckName(s.Root))
}

// The places of a field in a row's fragment, beside being an attribute of the field at an index.
const (
	onRoot = -1 - iota
	inRoot
	omitted
)

func (w *fragmentWriter) write(b *row.Batch) ([]*value.Column, []value.Fault) {
	fragments := value.NewColumn(value.String, b.Len)
	var faults []value.Fault
	f := fragment{fragmentWriter: w, b: b, places: make([]int, len(w.columns))}
	for f.row = range b.Len {
		f.place()
		f.text, f.err = append(f.text[:0], w.header...), nil
		if f.element(w.Root, onRoot); f.err != nil {
			faults = append(faults, value.Fault{Row: f.row, Err: f.err})
		}
		fragments.Strings[f.row] = string(f.text)
	}
	return b.Plus(fragments), faults
}

// fragment is a row that is being written.
type fragment struct {
	*fragmentWriter
	b      *row.Batch
	row    int
	places []int
	text   []byte
	err    error
}

func (f *fragment) isNull(i int) bool { return f.env.IsNullAt(f.b.Columns[f.columns[i].at], f.row) }

func (f *fragment) place() {
	for i := range f.Fields {
		switch field := &f.Fields[i]; {
		case f.OmitNulls && f.isNull(i):
			f.places[i] = omitted
		case !field.IsAttribute:
			f.places[i] = inRoot
		default:
			f.places[i] = onRoot
			for j := i - 1; j >= 0 && field.Owner != f.Root; j-- {
				if f.places[j] == inRoot && f.columns[j].name == field.Owner {
					f.places[i] = j
				}
			}
		}
	}
}

func (f *fragment) value(i int) string {
	if f.isNull(i) {
		return f.Fields[i].Null
	}
	return f.columns[i].text(f.b, f.row)
}

func (f *fragment) keep(i int, text []byte, err error) {
	if f.text = text; f.err == nil {
		f.err = f.columns[i].blame(err)
	}
}

// element writes the root, or the element of the field at an index.
func (f *fragment) element(name string, at int) {
	f.text = appendAll(f.text, "<", name)
	last := ""
	for _, i := range f.sorted {
		if f.places[i] == at && f.columns[i].name != last {
			last = f.columns[i].name
			text, err := f.escaper.Attribute(f.text, last, f.value(i))
			f.keep(i, text, err)
		}
	}
	f.text = append(f.text, '>')
	start := len(f.text)
	for i := max(at, 0); i < len(f.columns) && (at == onRoot || i == at); i++ {
		switch {
		case f.places[i] != inRoot:
		case i == at || f.columns[i].name == f.Root:
			text, err := f.escaper.Text(f.text, f.value(i))
			f.keep(i, text, err)
		default:
			f.element(f.columns[i].name, i)
		}
	}
	if len(f.text) == start {
		f.text = append(f.text[:start-1], "/>"...)
	} else {
		f.text = appendAll(f.text, "</", name, ">")
	}
}
