package database

import (
	"cmp"
	"slices"
	"strings"

	"spoon/engine/database"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[Dimension](spec.About{
		ID: "DimensionLookup", Name: "Dimension lookup/update", Category: "Data Warehouse", Icon: "warehouse/cube", SideEffects: true,
		Help: "Adds the technical key of the version of a slowly changing dimension that was valid on each row's date. " +
			"It can also keep the dimension: a change makes a new version, updates the present one, or is punched through all.",
		Differences: []string{
			"A pre-loaded cache gives the same rows as none, whatever the types of the date columns.",
			`With the start date "Start of transformation", a later version starts when the run did, not in 1900.`,
			"On SQLite, the key for an unknown row is 0, which is that row's key, also with an auto increment field.",
		},
	}, step.Traits{Reads: step.ReadsNamed})
}

// Dimension looks up, and may keep, a slowly changing dimension.
type Dimension struct {
	Update     bool   `path:"update" label:"Update the dimension" new:"Y" inject:"UPDATE_DIMENSION"`
	Connection string `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTION_NAME"`
	Schema     string `path:"schema" label:"Target schema" is:"schema,vars" inject:"TARGET_SCHEMA"`
	Table      string `path:"table" label:"Target table" is:"table,vars,required,beside" inject:"TARGET_TABLE"`
	Commit     int    `path:"commit" label:"Commit size" new:"100" when:"Update" inject:"COMMIT_SIZE" help:"0 commits every change."`
	CacheSize  int    `path:"cache_size" label:"Cache size in rows (0 = cache all)" default:"-1" new:"5000" when:"!Update" inject:"CACHE_SIZE" help:"0 caches everything, and -1 nothing." is:"beside"`
	Preload    bool   `path:"preload_cache" label:"Pre-load the cache" when:"!Update" inject:"PRELOAD_CACHE" after:"Update" is:"beside"`
	UseBatch   bool   `path:"useBatch" inert:"changes are always sent in batches"`

	Keys   []NaturalKey     `path:"fields/key" label:"Key fields (to look up row in dimension)" tab:"Keys" fill:"input"`
	Fields []DimensionField `path:"fields/field" label:"Lookup/update fields" tab:"Fields" fill:"own"`

	KeyColumn string `path:"fields/return/name" label:"Technical key field" is:"column,required" tab:"Technical key and versions" inject:"TECHNICAL_KEY_FIELD"`
	KeyRename string `path:"fields/return/rename" label:"New name" is:"newfield,beside" inject:"TECHNICAL_KEY_NEW_NAME"`
	KeyCreation
	VersionColumn string `path:"fields/return/version" label:"Version field" is:"column,required" new:"version" when:"Update" inject:"VERSION_FIELD"`
	DateField     string `path:"fields/date/name" label:"Stream date field" is:"field,open" inject:"STREAM_DATE_FIELD" help:"Blank, or a field that the input lacks, means the start of the run."`
	FromColumn    string `path:"fields/date/from" label:"Date range start field" is:"column,required" new:"date_from" inject:"DATE_RANGE_START_FIELD"`
	MinYear       int    `path:"min_year" label:"Min. year" default:"1900" inject:"MIN_YEAR" is:"beside"`
	OtherStart    bool   `path:"use_start_date_alternative" label:"Use an alternative start date" inject:"USE_ALTERNATIVE_START_DATE"`
	Start         string `path:"start_date_alternative" label:"Alternative start date" default:"none" is:"loose,beside" when:"OtherStart" choices:"none=No alternative|sysdate=System date|trans_start=Start of transformation|null=Empty (null) value|column_value=A field's value" inject:"ALTERNATIVE_START_OPTION"`
	StartField    string `path:"start_date_field_name" label:"Start date field" is:"field,required" when:"Start=column_value" inject:"ALTERNATIVE_START_COLUMN"`
	ToColumn      string `path:"fields/date/to" label:"Table date range end" is:"column,required" new:"date_to" inject:"DATE_RANGE_END_FIELD"`
	MaxYear       int    `path:"max_year" label:"Max. year" default:"2199" inject:"MAX_YEAR" is:"beside"`
}

// DimensionField is a column of the dimension. When looking up, Field is its new name and Update only holds a type's name.
type DimensionField struct {
	Column string `path:"lookup" label:"Dimension field" is:"column,required" inject:"DATABASE_FIELDNAME"`
	Field  string `path:"name" label:"Stream field or new name" inject:"STREAM_FIELDNAME" is:"suggested"`
	Update string `path:"update" label:"Type of dimension update" is:"open" new:"Insert" choices:"Insert|Update|Punch through|DateInsertedOrUpdated=Date of last insert or update (without stream field as source)|DateInserted=Date of last insert (without stream field as source)|DateUpdated=Date of last update (without stream field as source)|LastVersion=Last version (without stream field as source)" inject:"UPDATE_TYPE|TYPE_OF_RETURN_FIELD"`
}

// The kinds of update.
const (
	newVersion   = "Insert"
	overwrite    = "Update"
	punchThrough = "Punch through"
	dateChanged  = "DateInsertedOrUpdated"
	dateInserted = "DateInserted"
	dateUpdated  = "DateUpdated"
	lastVersion  = "LastVersion"
)

func (f DimensionField) kind() string {
	if choice, ok := spec.Of(&f).Schema.Named("Update").Choice(f.Update); ok {
		return choice.Code
	} else if strings.EqualFold(f.Update, "Y") {
		return punchThrough
	}
	return newVersion
}

func (s *Dimension) fieldsOf(kinds ...string) []DimensionField {
	return slices.DeleteFunc(slices.Clone(s.Fields), func(f DimensionField) bool { return !slices.Contains(kinds, f.kind()) })
}

func dimensionColumns(fields []DimensionField) []string {
	return mapped(fields, func(f DimensionField) string { return f.Column })
}

// start is the alternative start date that applies.
func (s *Dimension) start() string {
	if s.OtherStart {
		return s.Start
	}
	return "none"
}

// openStart reports whether a version with no start date counts as valid since ever.
func (s *Dimension) openStart() bool { return s.start() == "null" || s.Start == "column_value" }

// HasSideEffects is false for a step that only looks up.
func (s *Dimension) HasSideEffects() bool { return s.Update }

// GetFields lists the input's fields or, when looking up, the table's columns, other than those in use as keys and dates.
func (s *Dimension) GetFields(d *step.Design, _ string) error {
	fields := d.In.Fields
	if !s.Update {
		columns, err := tableColumns(d, s.Connection, d.Vars.Expand(s.Schema), d.Vars.Expand(s.Table))
		if err != nil {
			return err
		}
		fields = database.Layout(columns).Fields
	}
	used := slices.Concat(keyColumns(s.Keys), keyFields(s.Keys), []string{s.KeyColumn, s.VersionColumn, s.DateField, s.FromColumn, s.ToColumn})
	s.Fields = nil
	for _, m := range fields {
		if kind := newVersion; !slices.ContainsFunc(used, func(name string) bool { return strings.EqualFold(name, m.Name) }) {
			if !s.Update {
				kind = m.Type.String()
			}
			s.Fields = append(s.Fields, DimensionField{m.Name, m.Name, kind})
		}
	}
	return nil
}

func (*Dimension) Needs() step.Need { return step.NeedsPassed }

func (s *Dimension) Layout(d *step.Design) (*row.Layout, error) {
	if s.Update || len(s.Fields) == 0 {
		return s.layout(d.In, nil), nil
	}
	return inspect(d, s.Connection, func(db *database.Session) (*row.Layout, error) {
		columns, err := db.Describe(d.Ctx, db.Select(db.Table(s.Schema, s.Table), dimensionColumns(s.Fields), "1 = 0", "", nil))
		return s.layout(d.In, mapped(columns, func(c database.Column) value.Meta { return c.Meta })), err
	})
}

// layout takes the fields that the looked-up columns are read as.
func (s *Dimension) layout(in *row.Layout, returned []value.Meta) *row.Layout {
	key := step.Counter(cmp.Or(s.KeyRename, s.KeyColumn))
	key.Length = 9
	out := &row.Layout{Fields: mapped(in.Fields, func(m value.Meta) value.Meta { m.Trim = value.TrimNone; return m })}
	for i := range returned {
		returned[i].Name = cmp.Or(s.Fields[i].Field, returned[i].Name)
	}
	return out.Add(key).Add(returned...)
}

// TableDesign is the dimension's table. A step that only looks up needs none made.
func (s *Dimension) TableDesign(d *step.Design, db *database.Database) (database.TableDesign, error) {
	if !s.Update {
		return database.TableDesign{}, nil
	}
	design, tracked := s.design(db, s.Schema, s.Table, s.KeyColumn), s.fieldsOf(newVersion, overwrite, punchThrough)
	places, err := d.In.FindAll(append(keyFields(s.Keys), mapped(tracked, func(f DimensionField) string { return f.Field })...))
	if err != nil {
		return design, err
	}
	version := step.Counter(s.VersionColumn)
	version.Length = 5
	design.Fields = append(design.Fields, version, value.NewMeta(s.FromColumn, value.Date), value.NewMeta(s.ToColumn, value.Date))
	design.Fields = append(design.Fields, columnFields(d.In, append(keyColumns(s.Keys), dimensionColumns(tracked)...), places)...)
	for _, f := range s.fieldsOf(dateChanged, dateInserted, dateUpdated) {
		design.Fields = append(design.Fields, value.NewMeta(f.Column, value.Date))
	}
	for _, f := range s.fieldsOf(lastVersion) {
		design.Fields = append(design.Fields, value.NewMeta(f.Column, value.Boolean))
	}
	design.Indexes = []database.Index{{Suffix: "lookup", Columns: keyColumns(s.Keys)}, {Suffix: "tk", Columns: []string{s.KeyColumn}, Unique: true}}
	return design, nil
}

func (s *Dimension) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	if err != nil {
		return nil, err
	}
	handle := (&dimensionReader{session: db, settings: s}).lookUp
	if s.Update {
		handle = newDimensionKeeper(s, db).keep
	}
	dated := untilNull(c, s.DateField, "date", handle)
	return func() error {
		return c.Each(func(b *row.Batch) error {
			// Working documents name such a field, and Kettle passes over it.
			if s.DateField != "" && b.Layout.Index(s.DateField) < 0 {
				c.Log.Minimalf("There is no date field %q, so the start of the run is used", s.DateField)
				s.DateField, dated = "", untilNull(c, "", "date", handle)
			}
			return dated(b)
		})
	}, nil
}

// dates gives the date on which each row's version must be valid.
func (s *Dimension) dates(c *step.Context, b *row.Batch) (*value.Column, error) {
	if s.DateField == "" {
		return value.Repeat(value.Date, value.OfDate(c.Started), b.Len), nil
	}
	return dateColumn(c, b, s.DateField)
}

func dateColumn(c *step.Context, b *row.Batch, field string) (*value.Column, error) {
	at, err := b.Layout.Find(field)
	if err != nil {
		return nil, err
	}
	return castColumn(c.Values, b, at, value.Date)
}

// keyCondition is the SQL for the natural key, which may have no fields.
func (s *Dimension) keyCondition(db *database.Database) string {
	return strings.Join(append(mapped(asKeys(s.Keys, equal), func(k Key) string { return k.sql(db) }), "1 = 1"), " AND ")
}
