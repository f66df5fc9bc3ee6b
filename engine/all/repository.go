package all

import _ "spoon/engine/entries/repository" // registers its types
