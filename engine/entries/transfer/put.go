package transfer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/beevik/etree"

	"spoon/engine/entry"
	"spoon/engine/files"
	"spoon/engine/fileserver"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	puts := []string{
		"A file is sent as name.partial and renamed once it is whole, unless " + fileserver.InPlaceVariable + " is Y.",
		"A local folder or listed file that is missing fails the entry. Kettle may succeed without it.",
		"Two files of one name fail the entry. Kettle keeps only the last.",
	}
	entry.Register[sftpPut](spec.About{
		ID: "SFTPPUT", Name: "Put a file with SFTP", Category: category, Icon: "transfer/upload", SideEffects: true,
		Help: "Sends files to an SFTP server.", Differences: slices.Concat(puts, fileserver.SSHDifferences),
	}, entry.Traits{})
	entry.Register[ftpPut](spec.About{
		ID: "FTP_PUT", Name: "Put a file with FTP", Category: category, Icon: "transfer/upload", SideEffects: true,
		Help: "Sends the files in a folder to an FTP server.", Differences: slices.Concat(puts, fileserver.FTPDifferences),
	}, entry.Traits{})
	entry.Register[ftpsPut](spec.About{
		ID: "FTPS_PUT", Name: "Upload files to FTPS", Category: category, Icon: "transfer/upload", SideEffects: true,
		Help: "Sends the files in a folder to an FTP server, over TLS.", Differences: slices.Concat(puts, fileserver.FTPDifferences, ftpsDifferences),
	}, entry.Traits{})
}

type sftpPut struct {
	fileserver.SFTPLogin
	FromRows     bool   `path:"copyprevious" label:"Copy previous results to args" tab:"Files"`
	FromResult   bool   `path:"copypreviousfiles" label:"Copy previous result files to args"`
	Source       string `path:"localdirectory" label:"Local directory" is:"folder,vars" when:"!FromRows"`
	Wildcard     string `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars" when:"!FromRows"`
	MayBeEmpty   bool   `path:"successWhenNoFile" label:"Success when no file"`
	Folder       string `path:"sftpdirectory" label:"Remote directory" is:"vars"`
	CreateRemote bool   `path:"createRemoteFolder" label:"Create the remote folder"`
	fileserver.AfterPut
	MoveTo string `path:"destinationfolder" label:"Destination folder" is:"folder,vars,required" when:"After=move"`
}

func (s *sftpPut) AfterRead(el *etree.Element) { s.Upgrade(spec.TextAt(el, "remove")) }

func (s *sftpPut) Run(c *entry.Context) (_ bool, err error) {
	u := upload{folder: s.Folder, createFolder: s.CreateRemote, after: s.AfterPut}
	if s.FromRows || s.FromResult {
		if u.files, err = s.listed(c); err != nil || len(u.files) == 0 {
			return true, err
		}
	} else {
		var empty bool
		if u.files, empty, err = inFolder(c, s.Source, s.Wildcard); err != nil {
			return false, err
		} else if empty && !s.MayBeEmpty {
			return false, fmt.Errorf("%s holds no file to send", s.Source)
		}
	}
	if s.After == "move" {
		if u.moveTo, err = c.Folder(s.MoveTo, s.CreateFolder); err != nil {
			return false, err
		}
	}
	_, err = u.run(c, s.SFTPLogin)
	return true, err
}

// listed is the files that the result names. One of its files may have been moved on since, and is then left out.
func (s *sftpPut) listed(c *entry.Context) (found []vfs.File, err error) {
	var names []string
	if s.FromRows {
		if names, err = namesInRows(c); err != nil {
			return nil, err
		}
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		file, err := files.LookupFile(c.Scope, name)
		if err != nil {
			return nil, err
		}
		found = append(found, file.File)
	}
	if !s.FromResult {
		return found, nil
	}
	for _, listed := range c.Result.Files {
		if file, err := files.LookupFile(c.Scope, listed.Name); err != nil {
			c.Log.Errorf("%s is not sent: %v", listed.Name, err)
		} else {
			found = append(found, file.File)
		}
	}
	if len(found) == 0 && len(c.Result.Files) > 0 && !s.MayBeEmpty {
		return nil, errors.New("none of the result's files is there to send")
	}
	return found, nil
}

// inFolder is the files that a wildcard picks, and whether the folder holds no file at all.
func inFolder(c *entry.Context, name, wildcard string) (picked []vfs.File, empty bool, err error) {
	if name == "" {
		return nil, true, errors.New("the local folder is not set")
	}
	folder, err := c.Folder(name, false)
	if err != nil {
		return nil, true, err
	}
	pick, err := pickBy(c, wildcard, false)
	if err != nil {
		return nil, true, err
	}
	all, err := c.Find(folder, entry.Search{})
	for _, file := range all {
		if yes, err := pick(file.Base()); err != nil {
			return nil, false, err
		} else if yes {
			picked = append(picked, file.File)
		}
	}
	return picked, len(all) == 0, err
}

// ftpPutting is what the FTP and FTPS entries both ask.
type ftpPutting struct {
	Source   string `path:"localDirectory" label:"Local directory" is:"folder,vars,required" tab:"Files"`
	Wildcard string `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars"`
	Folder   string `path:"remoteDirectory" label:"Remote directory" is:"vars"`
	Binary   bool   `path:"binary" label:"Binary mode" new:"Y" help:"Without it, line ends are converted, which damages any file but plain text."`
	OnlyNew  bool   `path:"only_new" label:"Don't overwrite files"`
	Remove   bool   `path:"remove" label:"Remove files after transferral"`
}

func (p ftpPutting) run(c *entry.Context, login fileserver.FTP) (sent int64, err error) {
	u := upload{folder: p.Folder, onlyNew: p.OnlyNew}
	if p.Remove {
		u.after.After = "delete"
	}
	if u.files, _, err = inFolder(c, p.Source, p.Wildcard); err != nil {
		return 0, err
	}
	login.Text = !p.Binary
	return u.run(c, login)
}

type ftpPut struct {
	Server   string      `path:"servername" label:"FTP server name / IP address" is:"vars,required" tab:"Server"`
	Port     spec.Number `path:"serverport" label:"Port" is:"vars" new:"21"`
	Encoding string      `path:"control_encoding" label:"Control encoding" is:"encoding" new:"UTF-8"`
	fileserver.FTPLogin
	fileserver.SOCKSProxy
	ftpPutting
}

func (s *ftpPut) login() fileserver.FTP {
	return fileserver.FTP{Server: s.Server, Port: s.Port, FTPLogin: s.FTPLogin, SOCKSProxy: s.SOCKSProxy, Encoding: s.Encoding}
}

func (s *ftpPut) Run(c *entry.Context) (bool, error) {
	_, err := s.run(c, s.login())
	return true, err
}

type ftpsPut struct {
	Server     string                `path:"servername" label:"FTPS server name / IP address" is:"vars,required" tab:"Server"`
	Port       spec.Number           `path:"serverport" label:"Port" is:"vars" new:"21"`
	Protection fileserver.Protection `path:"connection_type" label:"Connection" default:"FTP_CONNECTION" new:"AUTH_TLS_FTP_CONNECTION"`
	fileserver.FTPLogin
	ftpPutting
}

func (s *ftpsPut) login() fileserver.FTP {
	return fileserver.FTP{Server: s.Server, Port: s.Port, FTPLogin: s.FTPLogin, Protection: s.Protection}
}

func (s *ftpsPut) Run(c *entry.Context) (_ bool, err error) {
	c.Result.Lines.Output, err = s.run(c, s.login())
	return true, err
}

// upload is the work of all three.
type upload struct {
	files                 []vfs.File
	folder                string
	createFolder, onlyNew bool
	after                 fileserver.AfterPut
	moveTo                vfs.File
}

func (u upload) run(c *entry.Context, login connector) (sent int64, err error) {
	server, err := enter(c, login, u.folder, u.createFolder)
	if err != nil {
		return 0, err
	}
	defer server.Close()
	var there []string
	if u.onlyNew {
		if there, err = server.Files(); err != nil {
			return 0, err
		}
	}
	var kept []vfs.File
	named := map[string]string{}
	defer func() { c.AddFiles(result.GeneralFile, kept...) }()
	for _, file := range u.files {
		if _, exists := slices.BinarySearch(there, file.Base()); exists {
			continue
		}
		if earlier, ok := named[file.Base()]; ok && earlier != file.String() {
			return sent, fmt.Errorf("%s would replace %s on the server", file, earlier)
		} else if ok {
			continue
		}
		named[file.Base()] = file.String()
		if err := server.UploadFile(file.Base(), file); err != nil {
			return sent, err
		}
		sent++
		if toResult, err := u.after.Apply(file, u.moveTo); err != nil {
			return sent, err
		} else if toResult {
			kept = append(kept, file)
		}
	}
	return sent, nil
}
