package all

import _ "spoon/engine/steps/validation" // registers its types
