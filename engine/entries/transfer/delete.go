package transfer

import (
	"slices"

	"spoon/engine/entry"
	"spoon/engine/fileserver"
	"spoon/engine/spec"
)

func init() {
	entry.Register[ftpDelete](spec.About{
		ID: "FTP_DELETE", Name: "FTP delete", Category: category, Icon: "transfer/delete", SideEffects: true,
		Help: "Deletes files in a folder of an FTP, FTPS or SFTP server. A blank wildcard deletes nothing.",
		Differences: slices.Concat(fileserver.FTPDifferences, fileserver.SSHDifferences, []string{
			"Asked for at least so many files, it fails when there were fewer. Kettle succeeds.",
		}),
	}, entry.Traits{})
}

type ftpDelete struct {
	Protocol   string                `path:"protocol" label:"Protocol" choices:"FTP=FTP|FTPS=FTPS|SFTP=SFTP|SSH=SFTP, with a key or proxy" default:"FTP" tab:"Server"`
	Server     string                `path:"servername" label:"Server" is:"vars,required"`
	Port       spec.Number           `path:"port" label:"Port" is:"vars,beside" new:"21"`
	Protection fileserver.Protection `path:"ftps_connection_type" label:"Connection" default:"FTP_CONNECTION" new:"AUTH_TLS_FTP_CONNECTION" when:"Protocol=FTPS"`
	UseKey     bool                  `path:"publicpublickey" label:"Use private keyfile" when:"Protocol=SSH"`
	KeyFile    string                `path:"keyfilename" label:"Key file" is:"file,vars,required" when:"UseKey"`
	Passphrase string                `path:"keyfilepass" label:"Key passphrase" is:"secret,vars,beside" when:"UseKey"`
	fileserver.FTPLogin
	UseProxy              bool `path:"useproxy" label:"Use proxy" when:"Protocol=SSH"`
	fileserver.SOCKSProxy `when:"Protocol=FTP"`

	Folder   string      `path:"ftpdirectory" label:"Remote directory" is:"vars" tab:"Files"`
	FromRows bool        `path:"copyprevious" label:"Copy previous results to args"`
	Wildcard string      `path:"wildcard" label:"Wildcard (RegExp)" is:"regex,vars" when:"!FromRows"`
	Success  string      `path:"success_condition" label:"Success on" choices:"success_is_all_files_downloaded=Nothing fails|success_when_at_least=At least so many files are deleted|success_if_errors_less=Fewer than so many fail" default:"success_is_all_files_downloaded" is:"loose"`
	Limit    spec.Number `path:"nr_limit_success" label:"Limit files" is:"vars" new:"10" when:"!Success=success_is_all_files_downloaded"`
}

func (s *ftpDelete) login() connector {
	switch s.Protocol {
	case "FTP":
		return fileserver.FTP{Server: s.Server, Port: s.Port, FTPLogin: s.FTPLogin, SOCKSProxy: s.SOCKSProxy}
	case "FTPS":
		return fileserver.FTP{Server: s.Server, Port: s.Port, FTPLogin: s.FTPLogin, Protection: s.Protection}
	}
	login := fileserver.SFTPLogin{Server: s.Server, Port: s.Port, User: s.User, Password: s.Password}
	if s.Protocol == "SSH" {
		login.UseKey, login.KeyFile, login.Passphrase = s.UseKey, s.KeyFile, s.Passphrase
		if s.UseProxy {
			login.SSHProxy = fileserver.SSHProxy{ProxyHost: s.ProxyHost, ProxyPort: s.ProxyPort, ProxyUser: s.ProxyUser, ProxyPassword: s.ProxyPassword}
		}
	}
	return login
}

func (s *ftpDelete) Run(c *entry.Context) (bool, error) {
	pick, err := pickBy(c, s.Wildcard, s.FromRows)
	if pick == nil || err != nil {
		return true, err
	}
	if !s.FromRows && s.Wildcard == "" {
		pick = func(string) (bool, error) { return false, nil }
	}
	server, err := enter(c, s.login(), s.Folder, false)
	if err != nil {
		return false, err
	}
	defer server.Close()
	return success{s.Success, s.Limit}.eachFile(c, server, pick, func(name string) (bool, error) { return true, server.Delete(name) })
}
