package files

import (
	"archive/zip"
	"errors"
	"io/fs"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"spoon/engine/entry"
	"spoon/engine/result"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	entry.Register[Unzip](spec.About{
		ID: "UNZIP", Name: "Unzip file", Category: category, Icon: "files/file-zip", SideEffects: true,
		Help: "Unpacks a zip file, or those in a folder. Wildcards match a whole path, so they usually start with `.*`.",
		Differences: []string{
			"What is set for existing files holds when the target is a `file:` URL too; Kettle then overwrites them.",
			"A unique name leaves the existing file as it is, and sizes are compared by value.",
			"An archive is deleted or moved only when all of it was unpacked, and a name that leaves the target is refused.",
		},
	}, entry.Traits{})
}

// Unzip unpacks archives.
type Unzip struct {
	FromRows bool   `path:"isfromprevious" label:"Get args from previous" tab:"General" help:"A row's fields are the archive and the source wildcard."`
	Source   string `path:"zipfilename" label:"Zip file or folder" is:"file,vars,required" when:"!FromRows"`
	Archives string `path:"wildcardSource" label:"Source wildcard (RegExp)" is:"regex,vars" when:"!FromRows"`

	Target       string `path:"targetdirectory" label:"Target directory" is:"folder,vars,required" group:"Unzipped files"`
	CreateFolder bool   `path:"createfolder" label:"Create folder"`
	OwnFolder    bool   `path:"rootzip" label:"Use zipfile name as root directory" is:"beside"`
	Include      string `path:"wildcard" label:"Include wildcard (RegExp)" is:"regex,vars"`
	Exclude      string `path:"wildcardexclude" label:"Exclude wildcard (RegExp)" is:"regex,vars"`
	IfExists     string `path:"iffileexists" label:"If file exists" is:"loose" default:"SKIP" choices:"SKIP=Skip|OVERWRITE=Overwrite|UNIQ=Make a unique name|FAIL=Fail|OVERWRITE_DIFF_SIZE=Overwrite if the sizes differ|OVERWRITE_EQUAL_SIZE=Overwrite if the sizes are equal|OVERWRITE_ZIP_BIG=Overwrite if the zipped file is bigger|OVERWRITE_ZIP_BIG_EQUAL=Overwrite if it is bigger or equal|OVERWRITE_ZIP_BIG_SMALL=Overwrite if it is smaller|OVERWRITE_ZIP_BIG_SMALL_EQUAL=Overwrite if it is smaller or equal"`
	KeepTimes    bool   `path:"setOriginalModificationDate" label:"Set modification date to original"`

	CustomMask bool   `path:"SpecifyFormat" label:"Specify date time format" group:"Date in the names"`
	Mask       string `path:"date_time_format" label:"Date time format" is:"mask,beside" when:"CustomMask"`
	AddDate    bool   `path:"adddate" label:"Include date in filename" when:"!CustomMask"`
	AddTime    bool   `path:"addtime" label:"Include time in filename" is:"beside" when:"!CustomMask"`
	OwnDate    bool   `path:"addOriginalTimestamp" label:"Add original timestamp"`

	Afterwards  string      `path:"afterunzip" label:"After extraction" is:"loose" default:"0" choices:"0=Do nothing|1=Delete the zip file|2=Move the zip file" tab:"Advanced"`
	MoveTo      string      `path:"movetodirectory" label:"Move files to" is:"folder,vars,required" when:"Afterwards=2"`
	CreateMove  bool        `path:"create_move_to_directory" label:"Create folder" when:"Afterwards=2"`
	AddToResult bool        `path:"addfiletoresult" label:"Add extracted file to result"`
	SuccessOn   successOn   `path:"success_condition" label:"Success on" is:"loose" default:"success_if_no_errors"`
	Limit       spec.Number `path:"nr_limit" label:"Limit files" new:"10" when:"!SuccessOn=success_if_no_errors"`
}

// unzipper is one run of the entry.
type unzipper struct {
	*Unzip
	c        *entry.Context
	target   vfs.File
	wildcard entry.Wildcard
	dispose  func(vfs.File) error
	written  []vfs.File
}

func (s *Unzip) Run(c *entry.Context) (ok bool, err error) {
	if s.FromRows && row.Count(c.Result.Rows) == 0 {
		return false, errors.New("there are no result rows to name the zip files")
	}
	own := []entry.ListedFile{{Name: s.Source, Wildcard: s.Archives}}
	items, err := (&entry.FileList{FromRows: s.FromRows, Files: own}).Items(c)
	if err != nil {
		return false, err
	}
	u := &unzipper{Unzip: s, c: c}
	if u.wildcard, err = entry.NewWildcard(s.Include, s.Exclude); err != nil {
		return false, err
	}
	if u.target, err = c.Folder(s.Target, s.CreateFolder); err != nil {
		return false, err
	}
	if u.dispose, err = afterwards(c, s.Afterwards, s.MoveTo, s.CreateMove); err != nil {
		return false, err
	}
	tally := c.NewTally(string(s.SuccessOn), s.Limit)
	for _, item := range items {
		archives, err := c.FindNamed(item.Name, item.Wildcard, entry.Search{Wildcard: entry.Wildcard{Of: vfs.File.Path}})
		tally.Fail(err)
		for _, archive := range archives {
			if !tally.Over() {
				tally.Count(u.unpack(archive.File))
			}
		}
	}
	if s.AddToResult {
		c.AddFiles(result.GeneralFile, u.written...)
	}
	c.Result.Lines.Written = tally.Good
	return tally.Outcome()
}

func (u *unzipper) unpack(archive vfs.File) error {
	folder := u.target
	if u.OwnFolder {
		folder = folder.Join(strings.TrimSuffix(archive.Base(), "."+archive.Ext()))
	}
	err := eachMember(archive, func(member *zip.File) error {
		name := member.Name
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // the zip format's own encoding, in which all bytes are valid
		}
		if name = strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"); name == "" || name == "./" {
			return nil
		}
		to, err := folder.Within(name)
		if err != nil {
			return err
		} else if strings.HasSuffix(name, "/") {
			return to.MkdirAll()
		}
		if err := to.Parent().MkdirAll(); err != nil {
			return err
		}
		if picked, err := u.wildcard.Matches("zip:" + archive.URL() + "!/" + name); !picked {
			return err
		}
		return u.extract(member, to)
	})
	if err != nil {
		return err
	}
	return u.dispose(archive)
}

func (u *unzipper) extract(member *zip.File, to vfs.File) error {
	at, modified := time.Now(), member.Modified
	if modified.Location() == time.UTC { // the member has only a wall clock's time, as in the archives that Windows makes
		year, month, day := modified.Date()
		modified = time.Date(year, month, day, modified.Hour(), modified.Minute(), modified.Second(), 0, u.c.Values.Zone)
	}
	if u.OwnDate {
		at = modified
	}
	to, err := entry.Stamp{Date: u.AddDate, Time: u.AddTime, Custom: u.CustomMask, Mask: u.Mask, BeforeExtension: true}.File(u.c, to, at)
	if err != nil {
		return err
	}
	to, wanted, err := u.settle(to, int64(member.UncompressedSize64))
	if !wanted || err != nil {
		return err
	}
	in, err := member.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if err := to.WriteFrom(stoppable{in, u.c}); err != nil {
		return err
	}
	u.written = append(u.written, to)
	if u.KeepTimes {
		return to.SetModTime(modified)
	}
	return nil
}

// settle says where a member of that size goes, and whether it does.
func (u *unzipper) settle(to vfs.File, size int64) (_ vfs.File, wanted bool, err error) {
	info, err := to.Stat()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return to, true, nil
	case err != nil:
		return to, false, err
	case u.IfExists == "FAIL":
		return to, false, errors.New(to.String() + " exists already")
	case u.IfExists == "UNIQ":
		to, err = entry.StampOf(archiveMask, true).Unused(u.c, to)
		return to, true, err
	}
	had := info.Size()
	return to, map[string]bool{
		"OVERWRITE": true, "OVERWRITE_DIFF_SIZE": size != had, "OVERWRITE_EQUAL_SIZE": size == had,
		"OVERWRITE_ZIP_BIG": size > had, "OVERWRITE_ZIP_BIG_EQUAL": size >= had,
		"OVERWRITE_ZIP_BIG_SMALL": size < had, "OVERWRITE_ZIP_BIG_SMALL_EQUAL": size <= had,
	}[u.IfExists], nil
}
