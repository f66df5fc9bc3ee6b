// Package remote holds the steps that work on SSH servers.
package remote

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"spoon/engine/files"
	"spoon/engine/fileserver"
	"spoon/engine/row"
	"spoon/engine/spec"
	"spoon/engine/step"
	"spoon/engine/value"
	"spoon/engine/vfs"
)

func init() {
	step.Register[SFTPPut](spec.About{
		ID: "SFTPPut", Name: "SFTP put", Category: "Output", Icon: "transfer/upload", SideEffects: true,
		Help: "Sends a file, or a field's content, to an SFTP server for each row.",
		Differences: slices.Concat(fileserver.SSHDifferences, []string{
			"Files are deleted, moved and renamed as the settings say. Kettle keeps them, moves them to the wrong folder, and ignores the remote name.",
			"A relative remote folder always starts where the login does.",
		}),
	}, step.Traits{ErrorHop: true, Reads: step.ReadsNamed})
}

// SFTPPut sends a file for each row.
type SFTPPut struct {
	step.SameLayout
	fileserver.SFTPLogin
	Source       string `path:"sourceFileFieldName" label:"Source filename field" is:"field,vars,required" tab:"Files"`
	IsContent    bool   `path:"inputIsStream" label:"Input is a stream" help:"The field holds the content, not a file name."`
	Folder       string `path:"remoteDirectoryFieldName" label:"Remote directory field" is:"field,vars,required"`
	CreateRemote bool   `path:"createRemoteFolder" label:"Create the remote folder"`
	Name         string `path:"remoteFilenameFieldName" label:"Remote file name field" is:"field,vars"`
	fileserver.AfterPut
	MoveTo string `path:"destinationfolderFieldName" label:"Destination folder field" is:"field,vars,required" when:"After=move"`
}

func (s *SFTPPut) AfterRead(el *etree.Element) { s.Upgrade(spec.TextAt(el, "remove")) }

func (s *SFTPPut) Validate() error {
	if s.IsContent && s.Name == "" {
		return errors.New("content from a field needs a remote file name field")
	}
	return nil
}

func (s *SFTPPut) Open(c *step.Context) (step.Work, error) {
	return step.EachRow(c, func(in, _ *row.Layout) (step.RowFunc, error) {
		textsOf, err := files.SettingTexts(c, in, s)
		if err != nil {
			return nil, err
		}
		server, err := s.Connect(c.Ctx, c.Scope)
		if err != nil {
			return nil, err
		}
		c.Closing(server)
		return func(values []value.Value, out *step.RowWriter) error {
			if err := s.put(c, server, textsOf(values)); err != nil {
				return step.BadRow("", "SFTPPUT001", err)
			}
			return out.Add(values...)
		}, nil
	}), nil
}

func (s *SFTPPut) put(c *step.Context, server *fileserver.Server, text files.FieldTexts) error {
	if text(s.Source) == "" {
		return errors.New("the source field is empty")
	}
	if err := server.Enter(text(s.Folder), s.CreateRemote); err != nil {
		return err
	}
	if s.IsContent {
		return server.Upload(text(s.Name), strings.NewReader(text(s.Source)))
	}
	file, err := vfs.Resolve(c.Vars, text(s.Source))
	if err != nil {
		return err
	}
	moveTo, err := s.moveTo(c, text(s.MoveTo))
	if err != nil {
		return err
	}
	if err := server.UploadFile(cmp.Or(text(s.Name), file.Base()), file); err != nil {
		return err
	}
	toResult, err := s.Apply(file, moveTo)
	if toResult {
		c.AddResultFile(file.String(), "Sent to "+s.Server)
	}
	return err
}

func (s *SFTPPut) moveTo(c *step.Context, name string) (folder vfs.File, err error) {
	switch {
	case s.After != "move":
		return folder, nil
	case name == "":
		return folder, errors.New("the row names no folder to move the file to")
	}
	if folder, err = vfs.Resolve(c.Vars, name); err != nil {
		return folder, err
	}
	return folder, folder.EnsureFolder(s.CreateFolder)
}
