package repository

import (
	"errors"
	"fmt"
	"io"
	"path"
	"time"

	"spoon/engine/encr"
	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
	"spoon/graph"
)

func init() {
	entry.Register[Export](spec.About{
		ID: "EXPORT_REPOSITORY", Name: "Export repository to XML file", Category: "Repository", Icon: "repository/download", SideEffects: true,
		Help: "Writes a repository's jobs and transformations to Kettle's export XML: all in one file, or a file for each top folder.",
		Differences: []string{
			"A document that cannot be read fails the export, and the previous file stands.",
			"A repository that cannot be reached always fails the entry, whatever the success condition.",
			"A unique name takes the stamp yyyyMMdd_HHmmssSSS, where Kettle's has the day before the month and a 12-hour clock.",
		},
	}, entry.Traits{})
}

// Export is the settings of Export repository to XML file.
type Export struct {
	Repository string `path:"repositoryname" label:"Repository name" is:"required,vars" tab:"General" group:"Repository"`
	User       string `path:"username" label:"Repository user" is:"vars"`
	Password   string `path:"password" label:"Repository password" is:"secret,vars"`

	What      string `path:"export_type" label:"Export type" default:"export_all" choices:"export_all=All objects|export_jobs=All jobs|export_trans=All transformations|export_by_folder=A file for each top folder|export_one_folder=One folder" group:"Settings"`
	Folder    string `path:"directoryPath" label:"Repository folder" is:"vars" when:"What=export_one_folder"`
	OwnFolder bool   `path:"newfolder" label:"Create separate folder" when:"What=export_by_folder"`

	Target       string `path:"targetfilename" label:"Target folder/filename" is:"required,file,vars" group:"Target"`
	CreateFolder bool   `path:"createfolder" label:"Create folder"`
	CustomMask   bool   `path:"SpecifyFormat" label:"Specify date time format"`
	Mask         string `path:"date_time_format" label:"Date time format" when:"CustomMask"`
	AddDate      bool   `path:"add_date" label:"Add date to filename" when:"!CustomMask"`
	AddTime      bool   `path:"add_time" label:"Add time to filename" when:"!CustomMask"`
	IfExists     string `path:"iffileexists" label:"If target file exists" default:"if_file_exists_overwrite" new:"if_file_exists_skip" choices:"if_file_exists_skip=Skip|if_file_exists_overwrite=Overwrite|if_file_exists_uniquename=Use a unique name|if_file_exists_fail=Fail"`

	Success     string      `path:"success_condition" label:"Success on" default:"success_if_no_errors" choices:"success_if_no_errors=No errors|success_if_errors_less=Fewer errors than the limit" tab:"Advanced"`
	Limit       spec.Number `path:"nr_errors_less_than" label:"Limit" default:"10" when:"Success=success_if_errors_less"`
	AddToResult bool        `path:"add_result_filesname" label:"Add filenames to result"`
}

func (s *Export) Run(c *entry.Context) (bool, error) {
	repositories, ok := c.Host.(host.Repositories)
	if !ok {
		return false, errors.New("no repository can be reached from here")
	}
	password, err := encr.For(c.Vars).Reveal(s.Password)
	if err != nil {
		return false, err
	}
	target, err := c.File(s.Target)
	if err != nil {
		return false, err
	}
	from, err := repositories.Connect(s.Repository, s.User, password)
	if err != nil {
		return false, err
	}
	defer from.Close()
	if s.What == "export_by_folder" {
		return s.byFolder(c, from, target)
	}
	folder := "/"
	if s.What == "export_one_folder" {
		folder = s.Folder
	}
	if err = s.needFolder(target.Parent()); err == nil {
		err = s.write(c, from, folder, target)
	}
	return err == nil, err
}

func (s *Export) needFolder(folder vfs.File) error {
	if s.CreateFolder {
		return folder.MkdirAll()
	} else if !folder.IsFolder() {
		return fmt.Errorf("there is no folder %s", folder)
	}
	return nil
}

func (s *Export) byFolder(c *entry.Context, from host.Exporter, target vfs.File) (bool, error) {
	folders, err := from.Folders("/")
	if err := errors.Join(err, s.needFolder(target)); err != nil {
		return false, err
	}
	tally := c.NewTally(s.Success, s.Limit)
	for _, folder := range folders {
		if tally.Over() {
			break
		}
		into, name := target, path.Base(folder)
		if s.OwnFolder {
			into = target.Join(name)
		}
		if err = into.MkdirAll(); err == nil {
			err = s.write(c, from, folder, into.Join(name+".xml"))
		}
		tally.Count(err)
	}
	return tally.Outcome()
}

func (s *Export) write(c *entry.Context, from host.Exporter, folder string, file vfs.File) error {
	file, err := s.stamp().File(c, file, time.Now())
	if err != nil {
		return err
	}
	switch exists, err := file.Exists(); {
	case err != nil:
		return err
	case exists && s.IfExists == "if_file_exists_skip":
		c.Log.Basicf("%s exists, so nothing is exported to it", file)
		return nil
	case exists && s.IfExists == "if_file_exists_fail":
		return fmt.Errorf("%s exists already", file)
	case exists && s.IfExists == "if_file_exists_uniquename":
		if file, err = entry.StampOf("yyyyMMdd_HHmmssSSS", true).Unused(c, file); err != nil {
			return err
		}
	}
	kinds := map[string][]graph.Kind{"export_jobs": {graph.Job}, "export_trans": {graph.Transformation}}[s.What]
	if err := file.WriteWith(func(w io.Writer) error { return from.Export(c.Ctx, w, folder, kinds...) }); err != nil {
		return err
	}
	if s.AddToResult {
		c.AddFiles(result.GeneralFile, file)
	}
	return nil
}

func (s *Export) stamp() entry.Stamp {
	return entry.Stamp{Date: s.AddDate, Time: s.AddTime, Custom: s.CustomMask, Mask: s.Mask, BeforeExtension: true}
}
