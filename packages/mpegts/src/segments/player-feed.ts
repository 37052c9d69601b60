import { NULL_PID, PACKET_BYTES, pidAt } from "../packet.ts";
import { Feed } from "../splice/feed.ts";
import { isIntact, isPackets, startsUnit } from "../splice/fields.ts";
import type { Obstacle, Program, Track } from "../splice/layout.ts";
import { withoutTrailers } from "../trailers/trailers.ts";
import { aacFormat, sequenceParameters } from "./formats.ts";
import { type Frame, Frames } from "./frames.ts";
import { type Selection, SelectionTables } from "./selection.ts";
import { Timeline } from "./timeline.ts";

/** A player would wait for ever for a track that is listed and never comes. */
const SILENT_TRACK_MS = 3000;

/** A place at which a player can start. */
export interface Keyframe {
  /** On a clock that never jumps. */
  atMs: number;
  /** Whether the times, the tracks or their formats do not follow on from what came before. */
  isBreak: boolean;
  /** A PAT and a PMT, to put before it. */
  tables: Buffer;
  video: string | undefined;
  audio: string | undefined;
  /** H.264's `profile_idc`. */
  profile: number | undefined;
}

export interface PlayerSink {
  keyframe(keyframe: Keyframe): void;
  /** The packets are the sink's to keep. */
  write(packets: Buffer): void;
}

const identity = (track: Track | undefined) => `${track?.pid} ${track?.codec}`;

/** Reduces a stream to what a player needs: one picture and one sound, in whole frames, from a keyframe on. */
export class PlayerFeed {
  readonly #sink: PlayerSink;
  readonly #feed = new Feed();
  readonly #tables = new SelectionTables();
  readonly #timeline = new Timeline();
  /** By PID, when each sound last came. */
  readonly #heardAt = new Map<number, number>();
  #current: (Selection & { program: Program; lead: Track; clock: number; frames: Frames }) | undefined;
  #isPlaying = false;
  #hasChanged = false;
  #parameters: Buffer | undefined;
  #aacFormat: number | undefined;
  #isInAudio = false;

  constructor(sink: PlayerSink) {
    this.#sink = sink;
  }

  /** When the latest frame ends, on the keyframes' clock. */
  get endMs(): number {
    return this.#timeline.ms + this.#timeline.frameMs;
  }

  /** Why there is nothing to play. */
  get obstacle(): Obstacle | "no_tracks" | undefined {
    const { layout } = this.#feed;
    if (typeof layout === "string") return layout;
    return this.#current ? undefined : "no_tracks";
  }

  /** Takes a chunk from a `Framer`. */
  push(framed: Buffer): void {
    const chunk = withoutTrailers(framed);
    this.#feed.learn(chunk);
    const { layout } = this.#feed;
    if (typeof layout === "string" || !isPackets(chunk)) return;
    if (layout !== this.#current?.program) this.#select(layout);
    for (let at = 0; at < chunk.length; at += PACKET_BYTES) if (isIntact(chunk, at)) this.#read(chunk, at);
  }

  /** Starts afresh at the next keyframe, after a pause or a loss. */
  restart(): void {
    this.#current = undefined;
    this.#isPlaying = false;
    this.#timeline.forget();
  }

  #read(chunk: Buffer, at: number): void {
    const current = this.#current;
    const pid = pidAt(chunk, at + 1);
    if (!current || pid === NULL_PID) return;
    if (startsUnit(chunk, at) && this.#heardAt.has(pid)) this.#heardAt.set(pid, this.#timeline.ms);
    const isKept = pid === current.audio?.pid ? this.#admitsAudio(chunk, at) : pid === current.lead.pid;
    if (!isKept && (pid !== current.clock || pid === current.audio?.pid)) return;
    const frame = current.frames.add(chunk, at, pid === current.lead.pid);
    if (frame) this.#take(frame);
  }

  /** Sound in a new format waits for the next keyframe, where the player is told of it. */
  #admitsAudio(chunk: Buffer, at: number): boolean {
    if (!startsUnit(chunk, at)) return this.#isInAudio;
    const format = this.#current?.audio?.codec === "aac" ? aacFormat(chunk, at) : undefined;
    this.#aacFormat ??= format;
    const isNew = format !== undefined && format !== this.#aacFormat;
    this.#hasChanged ||= isNew;
    this.#isInAudio = !isNew || !this.#current?.video;
    return this.#isInAudio;
  }

  #take({ packets, dts, isKeyframe }: Frame): void {
    const step = this.#timeline.advance(dts, isKeyframe);
    if (step === "jump") this.#isPlaying = false;
    if (isKeyframe) this.#announce(packets, step === "hole");
    if (this.#isPlaying) this.#sink.write(packets);
  }

  #announce(packets: Buffer, followsHole: boolean): void {
    if (this.#current) this.#select(this.#current.program);
    if (!this.#current) return;
    const { program, video, audio } = this.#current;
    const parameters = video?.codec === "h264" ? sequenceParameters(packets, video.pid) : undefined;
    const isNewPicture = Boolean(parameters && this.#parameters && !parameters.equals(this.#parameters));
    const isBreak = !this.#isPlaying || followsHole || isNewPicture || this.#hasChanged;
    if (isBreak) this.#aacFormat = undefined;
    this.#parameters = parameters;
    this.#isPlaying = true;
    this.#hasChanged = false;
    this.#sink.keyframe({
      atMs: this.#timeline.ms,
      isBreak,
      tables: this.#tables.packets(program, this.#current),
      video: video?.codec,
      audio: audio?.codec,
      profile: parameters?.[0],
    });
  }

  #select(program: Program): void {
    const [was, now] = [this.#current, this.#timeline.ms];
    const sounds = program.tracks.filter(({ kind }) => kind === "audio");
    if (program !== was?.program) this.#heardAt.clear();
    for (const { pid } of sounds) if (!this.#heardAt.has(pid)) this.#heardAt.set(pid, now);
    const video = program.tracks.find(({ kind }) => kind === "video");
    const audio = sounds.find(({ pid }) => !video || now - (this.#heardAt.get(pid) ?? now) < SILENT_TRACK_MS);
    const lead = video ?? audio;
    const keepsLead = was && identity(was.lead) === identity(lead);
    if (!keepsLead) this.restart();
    if (identity(was?.audio) !== identity(audio)) [this.#hasChanged, this.#isInAudio] = [true, false];
    if (!lead) return;
    const clock = SelectionTables.clockOf(program, { video, audio });
    this.#current = { program, video, audio, lead, clock, frames: keepsLead ? was.frames : new Frames(lead) };
  }
}
