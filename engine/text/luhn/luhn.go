// Package luhn checks the last digit of card numbers and their like.
package luhn

// Valid reports whether a text is digits that pass Luhn's check.
func Valid(number string) bool {
	sum := 0
	for place := range len(number) {
		c := number[len(number)-1-place]
		if c < '0' || c > '9' {
			return false
		}
		digit := int(c-'0') << (place % 2)
		sum += digit/10 + digit%10
	}
	return number != "" && sum%10 == 0
}
