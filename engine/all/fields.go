package all

import _ "spoon/engine/steps/fields" // registers its types
