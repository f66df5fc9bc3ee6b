package vars

// changedPrefix starts the variable that holds what a script has made of a parameter. As a variable it reaches checkpoints and workers.
const changedPrefix = "Internal.Parameter."

// StartParameter sets the variable of a parameter whose document begins to run.
func (s *Space) StartParameter(name, text string) {
	s.Set(name, text)
	s.Unset(changedPrefix + name)
}

// ChangeParameter sets a parameter's variable and, unlike Set, also the value that its job passes down.
func (s *Space) ChangeParameter(name, text string) {
	s.SetAll(map[string]string{name: text, changedPrefix + name: text})
}

// Parameter is the value that a parameter was given, unless that has been changed.
func (s *Space) Parameter(name, given string) string {
	if text, changed := s.Lookup(changedPrefix + name); changed {
		return text
	}
	return given
}
