// Package repository holds the job entries that work on repositories.
package repository

import (
	"errors"
	"fmt"

	"spoon/engine/entry"
	"spoon/engine/host"
	"spoon/engine/spec"
)

func init() {
	entry.Register[Connected](spec.About{
		ID: "CONNECTED_TO_REPOSITORY", Name: "Check if connected to repository", Category: "Repository", Icon: "repository/plug",
		Help: "Succeeds when the job runs with a repository, and optionally only with a certain one or as a certain user.",
	}, entry.Traits{})
}

// Connected is the settings of Check if connected to repository.
type Connected struct {
	ByName bool   `path:"isspecificrep" label:"Specify repository"`
	Name   string `path:"repname" label:"Repository name" is:"vars" when:"ByName"`
	ByUser bool   `path:"isspecificuser" label:"Specify user"`
	User   string `path:"username" label:"User name" is:"vars" when:"ByUser" help:"A repository of files has no users, and passes for any."`
}

func (s *Connected) Run(c *entry.Context) (bool, error) {
	var name, user string
	if repositories, ok := c.Host.(host.Repositories); ok {
		name, user = repositories.Connected()
	}
	switch {
	case name == "":
		return false, errors.New("the job is not connected to a repository")
	case s.ByName && s.Name != name:
		return false, fmt.Errorf("the job is connected to the repository %q, not to %q", name, s.Name)
	case s.ByUser && s.User == "":
		return false, errors.New("no user name is given")
	case s.ByUser && user != "" && s.User != user:
		return false, fmt.Errorf("the job is connected as %q, not as %q", user, s.User)
	}
	return true, nil
}
