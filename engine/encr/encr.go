// Package encr reads and writes Kettle's "Encrypted ..." passwords.
// They are obfuscated, not encrypted: anyone who has the text can read it.
package encr

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"spoon/engine/vars"
)

const (
	// Prefix marks an encoded password.
	Prefix = "Encrypted "
	// SeedVariable names the variable that replaces Kettle's built-in seed.
	SeedVariable = "KETTLE_TWO_WAY_PASSWORD_ENCODER_SEED"

	defaultSeed = "0933910847463829827159347601486730416058"
)

// Encoder converts passwords with one seed. The zero Encoder has Kettle's built-in one.
type Encoder struct{ Seed string }

// For is the Encoder that a run's variables ask for.
func For(variables *vars.Space) Encoder { return Encoder{variables.Get(SeedVariable)} }

// Resolve gives the password that a setting stands for. The setting, or a variable in it, may be encoded.
func Resolve(variables *vars.Space, setting string) (string, error) {
	e := For(variables)
	plain, err := e.Reveal(setting)
	if err != nil {
		return "", err
	}
	if expanded := variables.Expand(plain); expanded != plain {
		return e.Reveal(expanded)
	}
	return plain, nil
}

// Reveal decodes text that starts with Prefix, and returns any other text as it is.
func (e Encoder) Reveal(text string) (string, error) {
	if digits, ok := strings.CutPrefix(text, Prefix); ok {
		return e.Decode(digits)
	}
	if text == strings.TrimSpace(Prefix) { // an empty password, after an editor trimmed the space
		return "", nil
	}
	return text, nil
}

// Conceal encodes a password and adds Prefix, unless it refers to a variable.
func (e Encoder) Conceal(password string) (string, error) {
	if len(vars.Names(password)) > 0 {
		return password, nil
	}
	digits, err := e.Encode(password)
	return Prefix + digits, err
}

// Encode gives a password's hexadecimal form, without Prefix.
func (e Encoder) Encode(password string) (string, error) {
	seed, err := e.seed()
	if err != nil || password == "" {
		return "", err
	}
	n := new(big.Int).SetBytes([]byte(password))
	if password[0] >= 0x80 { // Java reads the bytes as a signed number
		n.Sub(n, powerOf256(len(password)))
	}
	return n.Xor(n, seed).Text(16), nil
}

// Decode reads what Encode gives.
func (e Encoder) Decode(digits string) (string, error) {
	seed, err := e.seed()
	if digits = strings.TrimSpace(digits); err != nil || digits == "" {
		return "", err
	}
	n, ok := new(big.Int).SetString(digits, 16)
	if !ok {
		return "", errors.New("the encrypted password is damaged: it is not hexadecimal")
	}
	if n.Xor(n, seed).Sign() < 0 {
		n.Add(n, powerOf256(new(big.Int).Not(n).BitLen()/8+1))
	}
	if plain := n.Bytes(); utf8.Valid(plain) {
		return string(plain), nil
	}
	// Kettle on Windows encodes the bytes of the system's code page.
	return charmap.Windows1252.NewDecoder().String(string(n.Bytes()))
}

func (e Encoder) seed() (*big.Int, error) {
	seed, ok := new(big.Int).SetString(cmp.Or(e.Seed, defaultSeed), 10)
	if !ok {
		return nil, fmt.Errorf("%s is not a whole number", SeedVariable)
	}
	return seed, nil
}

func powerOf256(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(8*n)) }
