package sshclient_test

import (
	"strings"
	"testing"

	"spoon/engine/sshclient"
	"spoon/engine/sshclient/sshtest"
)

func TestLoginsAndHostKeys(t *testing.T) {
	server := sshtest.Start(t)
	dial := func(password string, key []byte) error {
		client, err := sshclient.Dial(t.Context(), sshclient.Config{Host: server.Host, Port: server.Port, User: sshtest.User, Password: password, Key: key})
		if err == nil {
			_ = client.Close()
		}
		return err
	}
	if err := dial(sshtest.Password, nil); err != nil {
		t.Fatal(err)
	}
	if err := dial("", server.ClientKey); err != nil {
		t.Fatal(err)
	}
	if err := dial("not-this", nil); err == nil || strings.Contains(err.Error(), "not-this") {
		t.Errorf("a wrong password gave %v", err)
	}
	server.ChangeHostKey()
	if err := dial(sshtest.Password, nil); err == nil || !strings.Contains(err.Error(), "delete line 1 of "+sshclient.KnownHostsFile()) {
		t.Errorf("a changed host key gave %v", err)
	}
}
