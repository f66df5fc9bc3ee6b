// Package vars holds Kettle's variables: their scopes, and their substitution into text.
package vars

import (
	"maps"
	"strings"
	"sync"
)

// Owner says what a Space belongs to, which decides how far a variable set "in the parent job" reaches.
type Owner uint8

const (
	OwnedBySystem Owner = iota
	OwnedByJob
	OwnedByTransformation
	OwnedByNode // a step copy or a job entry
)

// Space is a set of variables, safe for concurrent use. As in Kettle, a child starts as a copy of its parent.
type Space struct {
	owner  Owner
	parent *Space

	mu     sync.RWMutex
	values map[string]string
}

// New makes a root space with the given variables.
func New(values map[string]string) *Space {
	s := &Space{values: map[string]string{}}
	maps.Copy(s.values, values)
	return s
}

// Child makes a space that starts with s's variables.
func (s *Space) Child(owner Owner) *Space { return &Space{owner: owner, parent: s, values: s.All()} }

// Owner tells what the space belongs to.
func (s *Space) Owner() Owner { return s.owner }

// Parent is the space that s was copied from, or nil.
func (s *Space) Parent() *Space { return s.parent }

// Lookup finds a variable.
func (s *Space) Lookup(name string) (string, bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	text, ok := s.values[name]
	return text, ok
}

// Get is a variable's value, or "" when it is not set.
func (s *Space) Get(name string) string {
	text, _ := s.Lookup(name)
	return text
}

// IsOn reports whether a variable that is a switch says Y, yes or true.
func (s *Space) IsOn(name string) bool {
	text := strings.ToLower(s.Get(name))
	return text == "y" || text == "yes" || text == "true"
}

// Set sets a variable in this space alone.
func (s *Space) Set(name, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values[name] = text
}

// SetAll sets several variables in this space alone.
func (s *Space) SetAll(values map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.Copy(s.values, values)
}

// Unset removes a variable from this space alone.
func (s *Space) Unset(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.values, name)
}

// All is a copy of the variables.
func (s *Space) All() map[string]string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return maps.Clone(s.values)
}
