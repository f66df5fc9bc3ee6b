package transfer

import (
	"fmt"
	"slices"
	"time"

	"spoon/engine/entry"
	"spoon/engine/fileserver"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
)

func init() {
	gets := []string{"A file has its name only once it is whole, and a name from the server cannot lead outside the target folder."}
	ftpGets := slices.Concat(gets, fileserver.FTPDifferences, []string{"A failed login always fails the entry. Kettle counts it as one of the errors allowed."})
	entry.Register[sftpGet](spec.About{
		ID: "SFTP", Name: "Get a file with SFTP", Category: category, Icon: "transfer/download", SideEffects: true,
		Help: "Fetches the files in a folder of an SFTP server.", Differences: slices.Concat(gets, fileserver.SSHDifferences),
	}, entry.Traits{})
	entry.Register[ftpGet](spec.About{
		ID: "FTP", Name: "Get a file with FTP", Category: category, Icon: "transfer/download", SideEffects: true,
		Help: "Fetches the files in a folder of an FTP server.", Differences: ftpGets,
	}, entry.Traits{})
	entry.Register[ftpsGet](spec.About{
		ID: "FTPS_GET", Name: "Get a file with FTPS", Category: category, Icon: "transfer/download", SideEffects: true,
		Help: "Fetches the files in a folder of an FTP server, over TLS.", Differences: slices.Concat(ftpGets, ftpsDifferences),
	}, entry.Traits{})
}

var ftpsDifferences = []string{"The server's certificate is verified, and files are encrypted along with the commands."}

// getting is what all three entries ask.
type getting struct {
	Wildcard    string `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars"`
	Remove      bool   `path:"remove" label:"Remove files after retrieval"`
	Target      string `path:"targetdirectory" label:"Target directory" is:"folder,vars,required"`
	AddToResult bool   `path:"isaddresult" label:"Add filenames to result" default:"Y"`
}

// ftpOptions is what the FTP and FTPS entries ask besides. The zero ftpOptions change nothing.
type ftpOptions struct {
	Binary       bool   `path:"binary" label:"Binary mode" new:"Y" help:"Without it, line ends are converted, which damages any file but plain text."`
	Move         bool   `path:"movefiles" label:"Move files after retrieval" when:"!Remove"`
	MoveTo       string `path:"movetodirectory" label:"Move to folder" is:"vars,required" when:"Move"`
	CreateMoveTo bool   `path:"createmovefolder" label:"Create folder" when:"Move"`

	AddDate         bool   `path:"adddate" label:"Include date in filename" group:"Names" tab:"Advanced"`
	AddTime         bool   `path:"addtime" label:"Include time in filename" is:"beside"`
	OwnFormat       bool   `path:"SpecifyFormat" label:"Specify date time format"`
	Format          string `path:"date_time_format" label:"Date time format" is:"vars,beside,mask" when:"OwnFormat"`
	BeforeExtension bool   `path:"AddDateBeforeExtension" label:"Add date before extension"`
	OnlyNew         bool   `path:"only_new" label:"Don't overwrite files"`
	IfExists        string `path:"ifFileExists" label:"If file exists" choices:"ifFileExistsSkip=Skip it|ifFileExistsCreateUniq=Give it a unique name|ifFileExistsFail=Fail" default:"ifFileExistsSkip" is:"loose" when:"OnlyNew"`

	Success string      `path:"success_condition" label:"Success on" choices:"success_if_no_errors=Nothing fails|success_when_at_least=At least so many files are fetched|success_if_errors_less=Fewer than so many fail" default:"success_if_no_errors" is:"loose" group:"Success"`
	Limit   spec.Number `path:"nr_limit" label:"Limit files" is:"vars" new:"10" when:"!Success=success_if_no_errors"`
}

type sftpGet struct {
	fileserver.SFTPLogin
	Folder   string `path:"sftpdirectory" label:"Remote directory" is:"vars" tab:"Files"`
	FromRows bool   `path:"copyprevious" label:"Copy previous results to args"`
	getting
	CreateTarget bool `path:"createtargetfolder" label:"Create target folder"`
}

func (s *sftpGet) Run(c *entry.Context) (bool, error) {
	return download{getting: s.getting, folder: s.Folder, fromRows: s.FromRows, createTarget: s.CreateTarget}.run(c, s.SFTPLogin)
}

type ftpGet struct {
	Server   string      `path:"servername" label:"FTP server name / IP address" is:"vars,required" tab:"Server"`
	Port     spec.Number `path:"port" label:"Port" is:"vars" new:"21"`
	Encoding string      `path:"control_encoding" label:"Control encoding" is:"encoding" new:"UTF-8"`
	fileserver.FTPLogin
	fileserver.SOCKSProxy
	Folder string `path:"ftpdirectory" label:"Remote directory" is:"vars" tab:"Files"`
	getting
	ftpOptions
}

func (s *ftpGet) login() fileserver.FTP {
	return fileserver.FTP{Server: s.Server, Port: s.Port, FTPLogin: s.FTPLogin, SOCKSProxy: s.SOCKSProxy, Text: !s.Binary, Encoding: s.Encoding}
}

func (s *ftpGet) Run(c *entry.Context) (bool, error) {
	return download{getting: s.getting, ftpOptions: s.ftpOptions, folder: s.Folder}.run(c, s.login())
}

type ftpsGet struct {
	Server     string                `path:"servername" label:"FTPS server name / IP address" is:"vars,required" tab:"Server"`
	Port       spec.Number           `path:"port" label:"Port" is:"vars" new:"21"`
	Protection fileserver.Protection `path:"connection_type" label:"Connection" default:"FTP_CONNECTION" new:"AUTH_TLS_FTP_CONNECTION"`
	fileserver.FTPLogin
	Folder string `path:"FTPSdirectory" label:"Remote directory" is:"vars" tab:"Files"`
	getting
	ftpOptions
}

func (s *ftpsGet) login() fileserver.FTP {
	return fileserver.FTP{Server: s.Server, Port: s.Port, FTPLogin: s.FTPLogin, Protection: s.Protection, Text: !s.Binary}
}

func (s *ftpsGet) Run(c *entry.Context) (bool, error) {
	return download{getting: s.getting, ftpOptions: s.ftpOptions, folder: s.Folder}.run(c, s.login())
}

// download is the work of all three.
type download struct {
	getting
	ftpOptions
	folder                 string
	fromRows, createTarget bool
}

func (d download) run(c *entry.Context, login connector) (bool, error) {
	pick, err := pickBy(c, d.Wildcard, d.fromRows)
	if pick == nil || err != nil {
		return true, err
	}
	target, err := c.Folder(d.Target, d.createTarget)
	if err != nil {
		return false, err
	}
	server, err := enter(c, login, d.folder, false)
	if err != nil {
		return false, err
	}
	defer server.Close()
	if d.Move && !d.Remove {
		if err := server.NeedFolder(d.MoveTo, d.CreateMoveTo); err != nil {
			return false, err
		}
	}
	var fetched []vfs.File
	defer func() {
		if d.AddToResult {
			c.AddFiles(result.GeneralFile, fetched...)
		}
	}()
	return success{d.Success, d.Limit}.eachFile(c, server, pick, func(name string) (bool, error) {
		file, wanted, err := d.place(c, target, name)
		if err != nil || !wanted {
			return false, err
		}
		if err := server.Download(name, file); err != nil {
			return false, err
		}
		switch fetched = append(fetched, file); {
		case d.Remove:
			return true, server.Delete(name)
		case d.Move:
			return true, server.Move(name, d.MoveTo)
		}
		return true, nil
	})
}

// place tells where a file of the server goes, and whether it is wanted there.
func (o ftpOptions) place(c *entry.Context, target vfs.File, name string) (file vfs.File, wanted bool, err error) {
	if err := fileserver.CheckName(name); err != nil {
		return file, false, err
	}
	stamp := entry.Stamp{Date: o.AddDate, Time: o.AddTime, Custom: o.OwnFormat, Mask: o.Format, BeforeExtension: o.BeforeExtension}
	if name, err = stamp.Name(c, name, time.Now()); err != nil {
		return file, false, err
	}
	if file, err = target.Within(name); err != nil || !o.OnlyNew {
		return file, true, err
	}
	switch exists, err := file.Exists(); {
	case err != nil || !exists:
		return file, true, err
	case o.IfExists == "ifFileExistsFail":
		return file, false, fmt.Errorf("%s already exists", file)
	case o.IfExists == "ifFileExistsCreateUniq":
		file, err = entry.StampOf("yyyyddMM_hhmmssSSS", true).Unused(c, file) // the day stands before the month in Kettle
		return file, true, err
	}
	return file, false, nil
}
