#include "camera/base/version.h"

namespace watchpost {

QString productVersion() { return WATCHPOST_VERSION; }

} // namespace watchpost
