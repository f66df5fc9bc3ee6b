package value

import (
	"errors"
	"fmt"
	"math/big"
	"net/netip"
	"strings"
)

// parseInet reads an address. It looks up no host name, which would send the row's text to a name server.
func parseInet(text string) (Value, error) {
	if strings.EqualFold(text, "localhost") {
		text = "127.0.0.1"
	}
	address, err := netip.ParseAddr(strings.TrimSuffix(strings.TrimPrefix(text, "["), "]"))
	if err != nil {
		return Null, errors.New("it must be written in numbers, as IPv4 or IPv6")
	}
	return ofAddress(address), nil
}

// ofAddress spells an address as Java does, with all eight groups of an IPv6 one.
func ofAddress(address netip.Addr) Value {
	if address = address.Unmap(); address.Is4() {
		return OfInet(address.String())
	}
	raw := address.As16()
	groups := make([]string, 8)
	for i := range groups {
		groups[i] = fmt.Sprintf("%x", int(raw[2*i])<<8|int(raw[2*i+1]))
	}
	return OfInet(strings.TrimSuffix(strings.Join(groups, ":")+"%"+address.Zone(), "%"))
}

// inetBytes is an address as a big-endian number of 16 bytes.
func inetBytes(text string) (raw [16]byte) {
	address, _ := netip.ParseAddr(text)
	own := address.AsSlice()
	copy(raw[len(raw)-len(own):], own)
	return raw
}

func inetOfNumber(n *big.Int) (Value, error) {
	if n.Sign() < 0 || n.BitLen() > 128 {
		return Null, errTooLarge
	}
	size := 16
	if n.BitLen() <= 32 {
		size = 4
	}
	address, _ := netip.AddrFromSlice(n.FillBytes(make([]byte, size)))
	return ofAddress(address), nil
}
