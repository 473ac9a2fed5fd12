import { parseJson } from "../../model/json.ts";

/** One JSON object a line, of any length, however the bytes were split. Other lines go to `onNoise`. */
export async function* jsonLines(
  source: AsyncIterable<Buffer>,
  onNoise: (line: string) => void,
): AsyncGenerator<Record<string, unknown>> {
  let pieces: Buffer[] = [];
  function* finishLine() {
    const line = Buffer.concat(pieces).toString().trim();
    pieces = [];
    const message = line.startsWith("{") && (parseJson(line) as Record<string, unknown> | undefined);
    if (message) yield message;
    else if (line) onNoise(line);
  }

  for await (let chunk of source) {
    for (let end; (end = chunk.indexOf("\n")) >= 0; chunk = chunk.subarray(end + 1)) {
      pieces.push(chunk.subarray(0, end));
      yield* finishLine();
    }
    pieces.push(chunk);
  }
  yield* finishLine();
}
