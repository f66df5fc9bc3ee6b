package database

import (
	"cmp"
	"slices"
	"strings"

	"spoon/engine/database"
	"spoon/engine/files"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
)

func init() {
	step.Register[TableNames](spec.About{
		ID: "GetTableNames", Name: "Get table names", Category: "Input", Icon: "input/table-search",
		Help: "Lists a database's tables, views, procedures, synonyms, schemas and catalogs.",
		Differences: []string{
			"Procedures are those of the chosen schema, whoever owns them.",
			"The SQL field has no length; Kettle gives it 500, to which a text file then cuts the statement.",
		},
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// TableNames lists what a database holds.
type TableNames struct {
	Connection    string `path:"connection" label:"Connection" is:"connection,required" inject:"CONNECTIONNAME"`
	Schema        string `path:"schemaname" label:"Schema name" is:"schema,vars" when:"!SchemaInField" inject:"SCHEMANAME"`
	SchemaInField bool   `path:"dynamicSchema" label:"Get schema from field" inject:"DYNAMICSCHEMA"`
	SchemaField   string `path:"schemaNameField|schenameNameField" label:"Schema name field" is:"field,required" when:"SchemaInField" inject:"SCHEMANAMEFIELD"`

	Catalogs   bool `path:"includeCatalog" label:"Include catalogs" group:"Settings" inject:"INCLUDECATALOG"`
	Schemas    bool `path:"includeSchema" label:"Include schemas" inject:"INCLUDESCHEMA"`
	Tables     bool `path:"includeTable" label:"Include tables" new:"Y" inject:"INCLUDETABLE"`
	Views      bool `path:"includeView" label:"Include views" new:"Y" inject:"INCLUDEVIEW"`
	Procedures bool `path:"includeProcedure" label:"Include procedures" new:"Y" inject:"INCLUDEPROCEDURE"`
	Synonyms   bool `path:"includeSynonym" label:"Include synonyms" new:"Y" inject:"INCLUDESYNONYM"`
	WithSchema bool `path:"addSchemaInOutput" label:"Add schema in object name" inject:"ADDSCHEMAINOUTPUT"`

	NameField   string `path:"tablenamefieldname" label:"Tablename fieldname" is:"newfield,vars,required" new:"tablename" group:"Output fields" inject:"TABLENAMEFIELDNAME"`
	KindField   string `path:"objecttypefieldname" label:"Object type fieldname" is:"newfield,vars" new:"type" inject:"OBJECTTYPEFIELDNAME"`
	SystemField string `path:"issystemobjectfieldname" label:"Is system object fieldname" is:"newfield,vars" new:"is system" inject:"ISSYSTEMOBJECTFIELDNAME"`
	SQLField    string `path:"sqlcreationfieldname" label:"Creation SQL fieldname" is:"newfield,vars" inject:"SQLCREATIONFIELDNAME"`
}

func (s *TableNames) fields() []value.Meta {
	const length = 500
	return []value.Meta{
		files.Sized(s.NameField, value.String, length), files.Sized(s.KindField, value.String, length),
		value.TypeDefaults(s.SystemField, value.Boolean), value.TypeDefaults(s.SQLField, value.String),
	}
}

func (s *TableNames) Layout(d *step.Design) (*row.Layout, error) {
	return files.Passed(d, s.SchemaInField).Add(slices.DeleteFunc(s.fields(), func(m value.Meta) bool { return m.Name == "" })...), nil
}

func (s *TableNames) Open(c *step.Context) (step.Work, error) {
	db, err := connect(c, s.Connection)
	if s.SchemaInField {
		return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
			schema, err := files.TextOf(c, in, s.SchemaField)
			return func(values []value.Value, out *step.RowWriter) error {
				return badIfRefused("GetTableNames001", s.list(db, schema(values), values, out))
			}, err
		}), err
	}
	return func() error {
		layout, err := c.Layout(nil)
		if err != nil {
			return err
		}
		out := step.NewRowWriter(c, layout)
		return out.Finish(s.list(db, s.Schema, nil, out))
	}, err
}

func (s *TableNames) objects(db *session, schema string) (all []database.Object, err error) {
	named := func(kind database.ObjectKind, names []string, failure error) {
		all, err = append(all, mapped(names, func(name string) database.Object { return database.Object{Name: name, Kind: kind} })...), cmp.Or(err, failure)
	}
	if s.Catalogs {
		names, failure := db.Catalogs(db.ctx)
		named("CATALOG", names, failure)
	}
	if s.Schemas && schema != "" {
		named("SCHEMA", []string{schema}, nil)
	} else if s.Schemas {
		names, failure := db.Schemas(db.ctx)
		named("SCHEMA", names, failure)
	}
	if family := db.Family(); err == nil && schema == "" && (family == database.MySQL || family == database.Oracle) {
		schema, err = db.CurrentSchema(db.ctx)
	}
	if err != nil {
		return nil, err
	}
	held, err := db.Objects(db.ctx, schema)
	wanted := map[database.ObjectKind]bool{database.Tables: s.Tables, database.Views: s.Views, database.Procedures: s.Procedures, database.Synonyms: s.Synonyms}
	for _, kind := range []database.ObjectKind{database.Tables, database.Views, database.Procedures, database.Synonyms} {
		for _, o := range held {
			if o.Kind == kind && wanted[kind] && o.Schema != "pg_catalog" && (o.Schema != "information_schema" || schema != "") {
				all = append(all, o)
			}
		}
	}
	return all, err
}

func (s *TableNames) list(db *session, schema string, passed []value.Value, out *step.RowWriter) error {
	objects, err := s.objects(db, schema)
	if err != nil {
		return err
	}
	for _, o := range objects {
		name, sql := s.spell(db, o), value.Null
		if o.Kind == database.Tables && s.SQLField != "" {
			design, err := db.DesignOf(db.ctx, o)
			if err != nil {
				return err
			}
			design.Table.SQL = name
			sql = value.OfString(db.CreateSQL(design))
		}
		system := db.Family() == database.MySQL && (strings.HasPrefix(o.Name, "sys") || o.Name == "dtproperties")
		values := slices.Clone(passed)
		for i, v := range []value.Value{value.OfString(name), value.OfString(string(o.Kind)), value.OfBool(system), sql} {
			if s.fields()[i].Name != "" {
				values = append(values, v)
			}
		}
		if err := out.Add(values...); err != nil {
			return err
		}
	}
	return nil
}

func (s *TableNames) spell(db *session, o database.Object) string {
	switch {
	case s.WithSchema && o.Schema != "" && o.Kind != database.Procedures:
		return db.Spell(o.Schema) + "." + db.Spell(o.Name)
	case o.Kind == database.Tables:
		return db.Spell(o.Name)
	}
	return o.Name
}
