#!/bin/sh
# Kettle's name for a program. It may be called through a link, such as one in the folder that Kettle was installed in.
jndi=$(dirname "$0")/simple-jndi
[ -d "$jndi" ] && jndi="\"-DKETTLE_JNDI_ROOT=$jndi\"" || jndi=
export PENTAHO_DI_JAVA_OPTIONS="$jndi ${OPT-} ${PENTAHO_DI_JAVA_OPTIONS-}"
exec "$(dirname "$(readlink -f "$0")")/@PROGRAM@" "$@"
