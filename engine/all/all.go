// Package all registers every step and job entry type, for the programs to import.
// Each family has a file of its own here.
package all
