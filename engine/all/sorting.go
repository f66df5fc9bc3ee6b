package all

import _ "spoon/engine/steps/sorting" // registers its types
