package all

import _ "spoon/engine/steps/textops" // registers its types
