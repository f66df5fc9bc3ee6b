package all

import (
	_ "spoon/engine/entries/mail" // registers its types
	_ "spoon/engine/steps/mail"   // registers its types
)
