package all

import _ "spoon/engine/steps/text" // registers its types
