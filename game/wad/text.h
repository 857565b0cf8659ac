/* The text of patches and of lumps that people write by hand. */
#pragma once

#include "game/wad/file.h"

enum { TEXT_SIZE_LIMIT = 1 << 24 };

/* UTF-8 with bare newlines, from UTF-8 or Latin-1 with any line ends. DOS's end-of-file mark ends it. For the
 * caller to free; NULL for want of memory. */
char *normal_text(Bytes bytes);
