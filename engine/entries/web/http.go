// Package web holds the job entries that call web servers.
package web

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"spoon/engine/entry"
	"spoon/engine/files"
	"spoon/engine/javaregex"
	"spoon/engine/result"
	"spoon/engine/spec"
	"spoon/engine/vfs"
	"spoon/engine/webclient"
)

func init() {
	entry.Register[download](spec.About{
		ID: "HTTP", Name: "HTTP", Category: "File management", Icon: "files/download", SideEffects: true,
		Help: "Saves what a URL answers in a file. With a file to upload, it posts that file.",
		Differences: []string{
			"A failed download leaves the earlier file as it was; Kettle empties it.",
			"Every status from 200 to 299 is a success, not only 200.",
			"The upload is sent byte for byte; Kettle turns it into Latin-1.",
			"A redirect to another server carries no login and none of the entry's headers.",
			"Variables in a URL from a row are not expanded, so that a row cannot send them to a server.",
			"The entry has time-outs.",
		},
	}, entry.Traits{})
}

type download struct {
	URL         string `path:"url" label:"URL" is:"vars,required" when:"!EveryRow" tab:"General"`
	Target      string `path:"targetfilename" label:"Target file" is:"outfile,vars,required" when:"!EveryRow"`
	Upload      string `path:"uploadfilename" label:"Upload file" is:"file,vars" when:"!EveryRow"`
	EveryRow    bool   `path:"run_every_row" label:"Run for every result row"`
	URLField    string `path:"url_fieldname" label:"Input field which contains URL" when:"EveryRow" help:"URL when blank."`
	TargetField string `path:"dest_fieldname" label:"Input field which contains destination file name" when:"EveryRow" help:"DESTINATION when blank."`
	UploadField string `path:"upload_fieldname" label:"Input field which contains upload file name" when:"EveryRow" help:"UPLOAD when blank, if the rows have it."`
	Append      bool   `path:"file_appended" label:"Append to specified target file"`
	AddTime     bool   `path:"date_time_added" label:"Add date and time to file name"`
	Extension   string `path:"targetfilename_extension|targetfilename_extention" label:"Target file extension" is:"vars" when:"AddTime"`
	AddToResult bool   `path:"addfilenameresult" label:"Add filename to result" default:"Y"`

	User           string      `path:"username" label:"User name" is:"vars" tab:"Connection"`
	Password       string      `path:"password" label:"Password" is:"secret,vars"`
	ProxyHost      string      `path:"proxy_host" label:"Proxy server" is:"vars"`
	ProxyPort      spec.Number `path:"proxy_port" label:"Proxy port" is:"vars,beside"`
	DirectHosts    string      `path:"non_proxy_hosts" label:"Ignore proxy for hosts (RegExp)" is:"regex,vars" when:"ProxyHost"`
	ConnectTimeout spec.Number `path:"connectTimeOut" label:"Connection timeout (ms)" is:"vars"`
	ReadTimeout    spec.Number `path:"readTimeOut" label:"Read timeout (ms)" is:"vars" help:"The longest that the server may be silent. Blank or 0 waits for ever."`

	Headers []header `path:"headers/header" label:"Headers" tab:"Headers"`
}

type header struct {
	Name  string `path:"header_name" label:"Name" is:"vars"`
	Value string `path:"header_value" label:"Value" is:"vars"`
}

type transfer struct{ url, upload, target string }

func (s *download) Run(c *entry.Context) (bool, error) {
	transfers, err := s.transfers(c)
	if err != nil {
		return false, err
	}
	client, err := s.client(c)
	if err != nil {
		return false, err
	}
	defer client.Close()
	var saved []vfs.File
	defer func() { c.AddFiles(result.GeneralFile, saved...) }()
	for _, t := range transfers {
		file, err := s.fetch(c, client, t)
		if err != nil {
			return false, err
		}
		if s.AddToResult {
			saved = append(saved, file)
		}
	}
	return len(transfers) > 0, nil
}

func (s *download) client(c *entry.Context) (*webclient.Client, error) {
	o := webclient.Options{
		User: s.User, Password: s.Password, ProxyHost: s.ProxyHost, ProxyPort: s.ProxyPort,
		ConnectTimeout: s.ConnectTimeout, ReadTimeout: s.ReadTimeout,
	}
	if s.ProxyHost != "" && s.DirectHosts != "" {
		pattern, err := javaregex.Compile(s.DirectHosts, 0)
		if err != nil {
			return nil, fmt.Errorf("the hosts without a proxy: %w", err)
		}
		o.Direct = func(host string) bool {
			direct, err := pattern.Matches(host)
			return direct && err == nil
		}
	}
	return webclient.New(c.Scope, o)
}

func (s *download) transfers(c *entry.Context) (list []transfer, err error) {
	if !s.EveryRow {
		return []transfer{{s.URL, s.Upload, s.Target}}, nil
	}
	for _, r := range c.Rows() {
		address, urlErr := r.Text(cmp.Or(s.URLField, "URL"))
		target, targetErr := r.Text(cmp.Or(s.TargetField, "DESTINATION"))
		var upload string
		if field := cmp.Or(s.UploadField, "UPLOAD"); s.UploadField != "" || r.Layout.Index(field) >= 0 {
			upload, err = r.Text(field)
		}
		if err := errors.Join(urlErr, targetErr, err); err != nil {
			return nil, err
		}
		list = append(list, transfer{address, c.Vars.Expand(upload), c.Vars.Expand(target)})
	}
	return list, nil
}

func (s *download) request(c *entry.Context, t transfer) (webclient.Request, error) {
	r := webclient.Request{URL: t.url}
	for _, h := range s.Headers {
		if h.Value != "" {
			r.Headers = append(r.Headers, webclient.Pair(h))
		}
	}
	if t.upload != "" {
		file, err := files.LookupFile(c.Scope, t.upload)
		if err != nil {
			return r, err
		}
		r.Method, r.Body, r.ContentType = "POST", webclient.File(file), "application/x-www-form-urlencoded"
	}
	return r, nil
}

func (s *download) targetFile(c *entry.Context, name string) (vfs.File, error) {
	if s.AddTime {
		stamp, err := c.FormatTime(time.Now(), "_yyyyMMdd_HHmmss")
		if err != nil {
			return vfs.File{}, err
		}
		name += stamp + files.Ending(files.NoSplit, s.Extension)
	}
	return c.File(name)
}

func (s *download) fetch(c *entry.Context, client *webclient.Client, t transfer) (vfs.File, error) {
	file, fileErr := s.targetFile(c, t.target)
	request, err := s.request(c, t)
	if err := cmp.Or(fileErr, err); err != nil {
		return file, err
	}
	response, err := client.Do(c.Ctx, request)
	if err != nil {
		return file, err
	}
	defer response.Close()
	if err := response.Err(); err != nil {
		return file, err
	}
	open := file.Create
	if s.Append {
		open = file.Append
	}
	out, err := open()
	if err != nil {
		return file, err
	}
	size, err := io.Copy(out, response)
	if err != nil {
		return file, errors.Join(err, out.Close())
	}
	c.Log.Basicf("Saved %d bytes from %s in %s", size, response.URL, file)
	return file, out.Commit()
}
