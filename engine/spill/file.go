package spill

import (
	"errors"
	"fmt"
	"os"
	"sync"
)

// File is a temporary file of byte blocks, made on first use. It is safe for concurrent use.
type File struct {
	Dir string // blank for the system's temporary folder

	mu     sync.Mutex
	file   *os.File
	linked bool
	size   int64
}

// Block is where some bytes stand in a File.
type Block struct {
	offset int64
	size   int
}

// Write appends a block.
func (f *File) Write(data []byte) (Block, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		file, err := os.CreateTemp(f.Dir, "spoon-*.spill")
		if err != nil {
			return Block{}, fmt.Errorf("rows no longer fit in memory, and no temporary file can be made: %w", err)
		}
		// Where the system lets an open file lose its name, not even a kill leaves it behind.
		f.file, f.linked = file, os.Remove(file.Name()) != nil
	}
	block := Block{offset: f.size, size: len(data)}
	if _, err := f.file.WriteAt(data, f.size); err != nil {
		return Block{}, fmt.Errorf("rows no longer fit in memory, and the temporary file cannot take them: %w", err)
	}
	f.size += int64(len(data))
	return block, nil
}

// Read loads a block into new memory.
func (f *File) Read(block Block) ([]byte, error) {
	f.mu.Lock()
	file := f.file
	f.mu.Unlock()
	data := make([]byte, block.size)
	if _, err := file.ReadAt(data, block.offset); err != nil {
		return nil, fmt.Errorf("reading rows back from a temporary file: %w", err)
	}
	return data, nil
}

// Close removes the file.
func (f *File) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.file == nil {
		return nil
	}
	err := f.file.Close()
	if f.linked {
		err = errors.Join(err, os.Remove(f.file.Name()))
	}
	f.file, f.size = nil, 0
	return err
}
