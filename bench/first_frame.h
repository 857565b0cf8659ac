/* The module that `colonnade-bench start` preloads. It is built beside the benchmark, in bench/. */
#pragma once

#define FIRST_FRAME_MODULE "bench/first-frame.so"

enum { FIRST_FRAME_STATUS = 42 };
