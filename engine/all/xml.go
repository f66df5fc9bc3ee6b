package all

import _ "spoon/engine/steps/xml" // registers its types
