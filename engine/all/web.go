package all

import (
	_ "spoon/engine/entries/web" // registers its types
	_ "spoon/engine/steps/web"   // registers its types
)
