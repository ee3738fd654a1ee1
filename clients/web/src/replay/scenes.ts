import { Problem, messageOf } from "../problem";

/** What the core is handed at one moment, in ticks from the match's beginning. */
export interface Cue {
  at: number;
  stream: Uint8Array;
  datagram: Uint8Array;
}

const HEAD_BYTES = 12;

/** What takes a new core to the beginning of a scene. */
export async function fetchOpening(scene: number): Promise<Uint8Array> {
  return new Uint8Array(await download(`replay/${scene}/opening`));
}

export async function fetchCues(scene: number): Promise<Cue[]> {
  const buffer = await download(`replay/${scene}/cues`);
  const cues: Cue[] = [];
  for (let offset = 0; offset < buffer.byteLength; ) {
    const head = new DataView(buffer, offset, HEAD_BYTES);
    const stream = new Uint8Array(buffer, offset + HEAD_BYTES, head.getUint32(4, true));
    const datagram = new Uint8Array(buffer, stream.byteOffset + stream.length, head.getUint32(8, true));
    cues.push({ at: head.getUint32(0, true), stream, datagram });
    offset = datagram.byteOffset + datagram.length;
  }
  return cues;
}

async function download(path: string): Promise<ArrayBuffer> {
  try {
    const response = await fetch(path);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    return await response.arrayBuffer();
  } catch (error) {
    throw new Problem("The replay could not be loaded", `Its server may have stopped (${messageOf(error)}).`);
  }
}
