package web

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/webclient"
)

func init() {
	step.Register[RSSInput](spec.About{
		ID: "RssInput", Name: "RSS input", Category: "Input", Icon: "input/globe",
		Help:        "Reads the items of RSS and Atom feeds.",
		Differences: []string{"The date of publication can be read as a Date, and a field's format applies. With a date to read from, an item with none is left out."},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// RSSInput reads feeds.
type RSSInput struct {
	URLInField bool     `path:"url_in_field" label:"URL is defined in a field" tab:"General"`
	URLField   string   `path:"url_field_name" label:"URL field" is:"field,required" when:"URLInField"`
	URLs       []string `path:"urls/url" label:"URL list" item:"URL" is:"vars" when:"!URLInField"`

	From          string `path:"read_from" label:"Read articles from (yyyy-MM-dd)" is:"vars" tab:"Content"`
	Limit         int64  `path:"limit" label:"Max number of articles" help:"The most rows to read; 0 reads all."`
	IncludeURL    bool   `path:"include_url" label:"Include URL in output"`
	AddedURL      string `path:"url_Field" label:"URL fieldname" is:"newfield,vars,required" when:"IncludeURL"`
	IncludeNumber bool   `path:"rownum" label:"Include rownum in output"`
	NumberField   string `path:"rownum_field" label:"Rownum fieldname" is:"newfield,vars,required" when:"IncludeNumber"`

	Fields []RSSField `path:"fields/field" label:"Fields" tab:"Fields" fill:"own"`
}

// RSSField is a part of an item.
type RSSField struct {
	Name string `path:"name" label:"Name" is:"newfield,vars,required"`
	Part string `path:"column" label:"Column" default:"title" is:"loose" choices:"title=Title|link=Link|descriptiontext=Description as text|descriptionhtml=Description as HTML|comments=Comments|guid=GUID|pubdate=Date of publication"`
	files.FieldFormat
	Repeat bool `path:"repeat" label:"Repeat" default:"Y" new:"N"`
}

func (s *RSSInput) GetFields(*step.Design, string) error {
	s.Fields = nil
	for _, part := range []string{"title", "link", "descriptiontext", "descriptionhtml", "comments", "guid", "pubdate"} {
		s.Fields = append(s.Fields, RSSField{Name: part, Part: part, FieldFormat: files.FormatOf(value.NewMeta(part, value.String))})
	}
	s.Fields[len(s.Fields)-1].Type = value.Date
	return nil
}

func (s *RSSInput) Layout(d *step.Design) (*row.Layout, error) {
	out := files.Passed(d, s.URLInField)
	for _, f := range s.Fields {
		out = out.Add(f.Meta(f.Name))
	}
	if s.IncludeURL {
		out = out.Add(files.Sized(s.AddedURL, value.String, 100))
	}
	if s.IncludeNumber {
		out = out.Add(step.Counter(s.NumberField))
	}
	return out, nil
}

// feedReader is an RSSInput at work.
type feedReader struct {
	*RSSInput
	c        *step.Context
	client   *webclient.Client
	after    time.Time
	parsers  []*value.Parser
	previous []value.Value
	rows     int64
}

var errLimitReached = errors.New("the limit is reached")

func (s *RSSInput) Open(c *step.Context) (_ step.Work, err error) {
	r := &feedReader{RSSInput: s, c: c, previous: make([]value.Value, len(s.Fields))}
	if s.From != "" {
		if r.after, err = time.ParseInLocation("2006-1-2", s.From, c.Values.Zone); err != nil {
			return nil, fmt.Errorf("%q is no date of the form yyyy-MM-dd", s.From)
		}
	}
	for _, f := range s.Fields {
		parser, err := c.Values.Parser(f.Meta(f.Name))
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", f.Name, err)
		}
		r.parsers = append(r.parsers, parser)
	}
	if r.client, err = webclient.New(c.Scope, webclient.Options{}); err != nil {
		return nil, err
	}
	c.Closing(r.client)
	work := r.readListed
	if s.URLInField {
		work = step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
			address, err := files.TextOf(c, in, s.URLField)
			return func(values []value.Value, out *step.RowWriter) error { return r.read(address(values), values, out) }, err
		})
	}
	return func() error {
		if err := work(); !errors.Is(err, errLimitReached) {
			return err
		}
		return nil
	}, nil
}

func (r *feedReader) readListed() error {
	layout, err := r.c.Layout(nil)
	if err != nil {
		return err
	}
	out, noFields := step.NewRowWriter(r.c, layout), &row.Batch{Layout: row.NewLayout(), Len: 1}
	for _, address := range r.URLs {
		if err := r.c.RejectIfBad(noFields, 0, r.read(address, nil, out)); err != nil {
			return out.Finish(err)
		}
	}
	return out.Flush()
}

func (r *feedReader) read(address string, passed []value.Value, out *step.RowWriter) error {
	content, name, err := r.client.Open(r.c.Ctx, r.c.Scope, address)
	if _, unknown := errors.AsType[*net.DNSError](err); unknown {
		return faultOf(r.c, "", "UnknownHost", err)
	} else if err != nil {
		return faultOf(r.c, "", "TransferError", err)
	}
	defer content.Close()
	items, err := readFeed(content)
	if errors.Is(err, errNoFeed) {
		return faultOf(r.c, "", "BadRSSFormat", fmt.Errorf("%s: %w", name, err))
	} else if err != nil {
		return faultOf(r.c, "", "XMLError", fmt.Errorf("%s: %w", name, err))
	}
	for n, item := range items {
		values, err := r.appendItem(slices.Clip(passed), item)
		switch {
		case err != nil:
			return step.BadRow("", "UnknownError", fmt.Errorf("%s, item %d: %w", name, n+1, err))
		case values == nil:
			continue
		case r.IncludeURL:
			values = append(values, value.OfString(address))
		}
		if r.rows++; r.IncludeNumber {
			values = append(values, value.OfInt(r.rows))
		}
		r.c.Counts.Input.Add(1)
		if err := out.Add(values...); err != nil {
			return err
		} else if r.rows == r.Limit {
			return errLimitReached
		}
	}
	return nil
}

// appendItem gives nil for an item that is too old.
func (r *feedReader) appendItem(passed []value.Value, item feedItem) ([]value.Value, error) {
	published, dateErr := item.published()
	if r.From != "" && (dateErr != nil || !published.After(r.after)) {
		return nil, dateErr
	}
	values := append([]value.Value{}, passed...)
	for i, f := range r.Fields {
		var v value.Value
		var err error
		switch text := item.text(f.Part); {
		case text == "" && f.Repeat:
			v = r.previous[i]
		case text == "":
		case f.Part != "pubdate":
			v, err = r.parsers[i].Parse(text)
		case dateErr != nil:
			err = dateErr
		default:
			v, err = r.date(f, published)
		}
		if err != nil {
			return nil, fmt.Errorf("field %q: %w", f.Name, err)
		}
		values, r.previous[i] = append(values, v), v
	}
	return values, nil
}

func (r *feedReader) date(f RSSField, published time.Time) (value.Value, error) {
	from, to := value.NewMeta(f.Name, value.Date), f.Meta(f.Name)
	from.Mask = cmp.Or(f.Format, "M/d/yy h:mm a") // as Kettle writes it
	convert, err := r.c.Values.Converter(from, to)
	if err != nil {
		return value.Null, err
	}
	return convert.Convert(value.OfDate(published))
}
