package all

import _ "spoon/engine/steps/joins" // registers its types
