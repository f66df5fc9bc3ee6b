package all

import (
	_ "spoon/engine/entries/database" // registers its types
	_ "spoon/engine/steps/database"   // registers its types
)
