package all

import (
	_ "spoon/engine/entries/transfer" // registers its types
	_ "spoon/engine/steps/remote"     // registers its types
)
