// The numbers by which the index stores enums, under names for use in SQL. They are literals and not bound values,
// since SQLite uses a partial index only for a query that spells out the index's condition.
//
//     index.run("SELECT path FROM copies WHERE kind = " SQL_CLIP " AND state < " SQL_MISSING);
#pragma once

#include "camera/storage/copies.h"
#include "camera/storage/ledger.h"

// Values of `kind` in `files` and `copies`.
#define SQL_MOTION_SNAPSHOT "0"
#define SQL_CLIP "2"
#define SQL_LIVE_PART "3"
// Values of `state` in `copies`.
#define SQL_EXPIRED "3"
#define SQL_MISSING "5"
// Values of `fate` in `footage`. Each fate after `SQL_GROWING` says why the clip has gone.
#define SQL_KEPT "0"
#define SQL_GROWING "1"
#define SQL_EACH_GONE "(2, 3, 4, 5, 6, 7, 8, 9)"
// A value of `tier` in `files`.
#define SQL_EVERYTHING "0"
// The only value of `kind` in `events`.
#define SQL_EVENT "0"

namespace watchpost {

constexpr bool isStoredAs(auto value, const char* digit) { return static_cast<int>(value) == *digit - '0'; }

static_assert(isStoredAs(FileKind::MotionSnapshot, SQL_MOTION_SNAPSHOT) && isStoredAs(FileKind::Clip, SQL_CLIP) &&
              isStoredAs(FileKind::LivePart, SQL_LIVE_PART));
static_assert(isStoredAs(Copy::State::Expired, SQL_EXPIRED) && isStoredAs(Copy::State::Missing, SQL_MISSING));
static_assert(isStoredAs(ledger::Fate::Kept, SQL_KEPT) && isStoredAs(ledger::Fate::Growing, SQL_GROWING) &&
              isStoredAs(ledger::Fate::Unrecorded, "9"));
static_assert(isStoredAs(Tier::Everything, SQL_EVERYTHING));

} // namespace watchpost
