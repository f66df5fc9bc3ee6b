package fileserver

import "spoon/engine/vfs"

// AfterPut is the settings that say what becomes of a file once it is on the server.
type AfterPut struct {
	After        string `path:"aftersftpput" label:"After SFTP put" choices:"nothing=Leave the file|delete=Delete the file|move=Move the file" default:"nothing" is:"loose"`
	AddToResult  bool   `path:"addFilenameResut" label:"Add filenames to result" when:"After=nothing"`
	CreateFolder bool   `path:"createdestinationfolder" label:"Create destination folder" when:"After=move"`
}

// Upgrade reads the flag that older documents have in place of the choice.
func (a *AfterPut) Upgrade(remove string) {
	if remove == "Y" && a.After == "nothing" {
		a.After = "delete"
	}
}

// Apply deletes or moves the file, or reports that it belongs in the result.
func (a AfterPut) Apply(file, moveTo vfs.File) (toResult bool, err error) {
	switch a.After {
	case "delete":
		return false, file.Remove()
	case "move":
		return false, file.Rename(moveTo.Join(file.Base()))
	}
	return a.AddToResult, nil
}
