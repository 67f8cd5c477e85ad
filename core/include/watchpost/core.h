// All of Watchpost's coroutine runtime. Each header opens with what it is for.
#pragma once

#include "core/channel.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/qt_signal.h"
#include "core/race.h"
#include "core/runtime.h"
#include "core/semaphore.h"
#include "core/shield.h"
#include "core/shutdown.h"
#include "core/simulation.h"
#include "core/sleep.h"
#include "core/task_group.h"
#include "core/thread.h"
#include "core/thread_channel.h"
#include "core/thread_pool.h"
#include "core/timeout.h"
