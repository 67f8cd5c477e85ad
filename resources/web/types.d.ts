// What the station sends. docs/api.md describes the routes. Times named `captured`, `due` and `now` are on the station's
// monotonic clock, and all others count from 1970. All are in milliseconds.

type Tone = "neutral" | "good" | "warning" | "trouble";
type Action = "watch" | "review" | "export" | "control" | "configure";
type Query = Record<string, unknown>;
/** Shows a screen until the signal is aborted. The parts are those of its address, after the screen's name. */
type View = (signal: AbortSignal, parts: string[]) => Promise<void>;

interface Period { from: number; to: number }

interface CameraState {
  id: string;
  name: string;
  state: string;
  tone: Tone;
  reason: string;
  is_fresh: boolean;
  next_try: number | null;
  stale_after_ms: number;
  has_sub_stream: boolean;
  has_sound: boolean;
  can_be_steered: boolean;
}

interface StationState {
  page: string;
  station: string;
  permissions: { user: string; actions: Action[] };
  mode: { mode: "home" | "away"; quiets: { camera_id: string; until: number }[] } | null;
  alarm: string;
  failed_checks: number;
  cameras: CameraState[];
}

type WallPart = { now: number; state?: StationState } | { camera: string; captured: number; lasts_ms: number };
interface WallQuery { cameras?: string[]; width?: number; every_ms?: number; kbit?: number }

/** A picture on show. `takenAt` is on the page's own clock, and the picture is live for `lastsMs` after that. */
interface Dated { takenAt: number; lastsMs: number }
interface Picture extends Dated { image: HTMLImageElement }

interface VideoFormat { mime_type: string; size: [number, number]; rotation: number; has_sound: boolean }
interface Fragment {
  format?: VideoFormat;
  due?: number;
  captured?: number;
  time_ms?: number;
  keyframe_ms?: number;
  unplayable?: string;
}

interface Absence { absence: string; next_footage: number | null; fetched: number | null; now?: number }
interface PieceChunk extends Period { format?: VideoFormat; is_smaller: boolean }
interface RecordedFrame extends Absence { picture: string | null }

interface Card extends Period {
  kind: string;
  camera: string;
  camera_id: string;
  title: string;
  detail: string;
  alerts: string;
  mark: string;
  is_seen: boolean;
  picture: { snapshot?: string; time?: number; part?: number[] };
  example?: object | null;
}
interface Found { groups: Card[][]; older_before: number | null }
interface Activity { cards: Card[]; total: number; labels: string[]; places: string[] }

interface Catalogue {
  cameras: [string, Record<"clips" | "motions" | "outages", { start: number; end: number }[]>][];
  protected_ranges: { camera: string; range: Period }[];
}

interface DeadlineBox {
  name: string;
  depth: number;
  tone: Tone;
  badge: string;
  state: string;
  wait: string;
  used: number | null;
}
interface PanelRow {
  key: string;
  name: string;
  tone: Tone;
  status: string;
  is_unfolded: boolean;
  sentence: string;
  last_cancellation: string;
  boxes: DeadlineBox[];
}
interface Panel {
  headline: string;
  findings: { sentence: string; has_failed: boolean; name: string; subject: string }[];
  rows: PanelRow[];
}
interface LogLine { time: number; repeats: number; sentence: string; outcome: string }

/** An iPhone has this in place of `MediaSource`. */
interface Window { ManagedMediaSource?: typeof MediaSource }
