package files

import (
	"fmt"
	"slices"
	"time"

	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[MoveFiles](spec.About{
		ID: "MOVE_FILES", Name: "Move files", Category: category, Icon: "files/file-copy", SideEffects: true,
		Help: "Moves or renames files, and moves those in folders that a wildcard picks. As in Kettle, moved files are not added to the result " +
			"when an existing destination is set to do nothing or to fail.",
		Differences: []string{
			"When the destination exists, leaving the file or moving it aside is a success; Kettle reports a failure.",
			"Subfolders are made at the destination as they are needed, and links to folders are not followed.",
		},
	}, entry.Traits{})
}

// MoveFiles moves files.
type MoveFiles struct {
	Transfers
	EmptyFolders bool `path:"move_empty_folders" label:"Move empty folders" new:"Y" when:"Subfolders"`
	Simulate     bool `path:"simulate" label:"Simulate" help:"Only logs what would move."`

	Flatten bool `path:"DoNotKeepFolderStructure" label:"Do not keep folder structure" tab:"Destination file"`
	DateInName
	IfExists string `path:"iffileexists" label:"If destination file exists" is:"loose" default:"do_nothing" choices:"do_nothing=Do nothing|overwrite_file=Overwrite it|unique_name=Make a unique name|delete_file=Delete the source file|move_file=Move the source file to another folder|fail=Fail"`

	AsideFolder          string `path:"destinationFolder" label:"Folder" is:"folder,vars,required" when:"IfExists=move_file" group:"Move to another folder"`
	CreateAside          bool   `path:"create_move_to_folder" label:"Create folder" when:"IfExists=move_file"`
	AsideCustomMask      bool   `path:"SpecifyMoveFormat" label:"Specify date time format" when:"IfExists=move_file"`
	AsideMask            string `path:"moved_date_time_format" label:"Date time format" is:"mask,beside" when:"AsideCustomMask"`
	AsideDate            bool   `path:"add_moved_date" label:"Add date to filename" when:"IfExists=move_file"`
	AsideTime            bool   `path:"add_moved_time" label:"Add time to filename" when:"IfExists=move_file" is:"beside"`
	AsideBeforeExtension bool   `path:"AddMovedDateBeforeExtension" label:"Add date before extension" when:"IfExists=move_file|unique_name"`
	IfAsideExists        string `path:"ifmovedfileexists" label:"If file exists in destination folder" is:"loose" default:"do_nothing" when:"IfExists=move_file" choices:"do_nothing=Do nothing|overwrite_file=Overwrite it|unique_name=Make a unique name|fail=Fail"`

	SuccessOn successOn   `path:"success_condition" label:"Success on" is:"loose" default:"success_if_no_errors" tab:"Advanced"`
	Limit     spec.Number `path:"nr_errors_less_than" label:"Limit" new:"10" when:"!SuccessOn=success_if_no_errors"`
}

// mover is one run of the entry.
type mover struct {
	*MoveFiles
	c     *entry.Context
	tally *entry.Tally
	aside vfs.File
	moved []vfs.File
}

func (s *MoveFiles) Run(c *entry.Context) (bool, error) {
	items, err := s.items(c)
	if err != nil {
		return false, err
	}
	m := &mover{MoveFiles: s, c: c, tally: c.NewTally(string(s.SuccessOn), s.Limit)}
	if s.IfExists == "move_file" {
		if m.aside, err = c.File(s.AsideFolder); err == nil {
			err = m.ensure(m.aside, s.CreateAside)
		}
		if err != nil {
			return false, err
		}
	}
	for _, item := range items {
		if !m.tally.Over() {
			m.tally.Fail(m.moveAll(item))
		}
	}
	if s.AddToResult && s.IfExists != "do_nothing" && s.IfExists != "fail" {
		c.AddFiles(result.GeneralFile, m.moved...)
	}
	c.Result.Lines.Written = m.tally.Good
	return m.tally.Outcome()
}

func (m *mover) ensure(folder vfs.File, create bool) error {
	if m.Simulate && create {
		return nil
	}
	return folder.EnsureFolder(create)
}

func (m *mover) moveAll(item Transfer) error {
	routes, err := m.routes(m.c, item, entry.Search{Folders: m.EmptyFolders, NoLinks: true}, m.ensure)
	if err != nil {
		return err
	}
	for _, r := range routes {
		if !r.from.Info.IsDir() && !m.tally.Over() {
			m.tally.Fail(m.moveFile(r))
		}
	}
	for _, r := range slices.Backward(routes) {
		if r.from.Info.IsDir() && !m.Simulate && !m.tally.Over() {
			m.tally.Fail(m.moveEmptied(r))
		}
	}
	return nil
}

func (m *mover) moveEmptied(r route) error {
	if left, err := r.from.List(); err != nil || len(left) > 0 || r.from.Same(r.to) {
		return err
	}
	if !m.Flatten {
		if err := r.to.MkdirAll(); err != nil {
			return err
		}
	}
	return r.from.Remove()
}

func (m *mover) moveFile(r route) error {
	folder := r.to.Parent()
	for depth := r.from.Depth; m.Flatten && depth > 1; depth-- {
		folder = folder.Parent()
	}
	name, err := m.stamp().Name(m.c, r.to.Base(), time.Now())
	if err != nil {
		return err
	}
	return m.place(r.from.File, folder.Join(name), m.IfExists)
}

const uniqueMask = "ddMMyyyy_HHmmssSSS"

func (m *mover) place(from, to vfs.File, ifExists string) error {
	exists, err := to.Exists()
	switch {
	case err != nil:
		return err
	case !exists:
	case ifExists == "fail":
		return fmt.Errorf("cannot move %s: %s exists", from, to)
	case ifExists == "do_nothing" || from.URL() == to.URL():
		m.c.Log.Detailedf("%s stays, because %s exists", from, to)
		return nil
	case ifExists == "unique_name":
		if to, err = entry.StampOf(uniqueMask, m.AsideBeforeExtension).Unused(m.c, to); err != nil {
			return err
		}
	case ifExists == "move_file":
		stamp := entry.Stamp{Date: m.AsideDate, Time: m.AsideTime, Custom: m.AsideCustomMask, Mask: m.AsideMask, BeforeExtension: m.AsideBeforeExtension}
		name, err := stamp.Name(m.c, to.Base(), time.Now())
		if err != nil {
			return err
		}
		return m.place(from, m.aside.Join(name), m.IfAsideExists)
	case from.Same(to):
		return fmt.Errorf("cannot move %s onto itself, as %s", from, to)
	case ifExists == "delete_file":
		return m.act("delete "+from.String(), from.Remove)
	}
	err = m.act(fmt.Sprintf("move %s to %s", from, to), func() error {
		if err := to.Parent().MkdirAll(); err != nil {
			return err
		}
		return from.Rename(to)
	})
	if err == nil {
		m.moved = append(m.moved, to)
	}
	return err
}

func (m *mover) act(what string, do func() error) error {
	if m.Simulate {
		m.c.Log.Basicf("Would %s", what)
	} else if err := do(); err != nil {
		return err
	}
	m.tally.Good++
	return nil
}
