package all

import _ "spoon/engine/steps/database" // registers its types
