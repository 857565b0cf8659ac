/* Saves the views of a frame as numbered PNG files in the user's folder, and says where on standard error. */
#pragma once

#include "client/window/stage.h"

void screenshot_save(const Frame *frame);
