import { type Adapter, type Attachment, clip, type InputPart, type OutgoingFile } from "../model/index.ts";
import { largestFile } from "../store/index.ts";

/** Providers take 5 MB of base64, which is this many bytes. */
const largestImage = 3_750_000;
const longestText = 100_000;
const notUtf8 =
  "[It is not UTF-8, so the text above has gaps. Convert the file first, as with `iconv -f GB18030` for Chinese from Windows.]\n";

const imageSignatures = [
  ["image/png", /^\x89PNG/],
  ["image/jpeg", /^\xFF\xD8\xFF/],
  ["image/gif", /^GIF8/],
  ["image/webp", /^RIFF.{4}WEBP/s],
] as const;

/** An image or a text goes to the model as it is. Anything else, or larger, is kept at a path in the workspace. */
export async function attached(
  adapter: Adapter,
  file: Attachment,
  keep: (file: OutgoingFile) => Promise<string>,
): Promise<InputPart> {
  if (!adapter.download) throw new Error("this platform has no attachments");
  const content = await adapter.download(file, largestFile);
  const image = imageSignatures.find(([, signature]) => signature.test(content.toString("latin1", 0, 12)));
  if (image && content.length <= largestImage) {
    return { type: "image", mediaType: image[0], base64: content.toString("base64") };
  }

  // Windows tools write UTF-16. The decoder drops either byte order mark.
  const words = new TextDecoder(content[0] === 0xff && content[1] === 0xfe ? "utf-16le" : "utf-8").decode(content);
  const binary = words.includes("\0");
  const shown = `\n<attachment name=${JSON.stringify(file.name)}>\n${clip(words, longestText)}\n</attachment>\n`;
  const garbled = !binary && words.includes("\uFFFD");
  if (!binary && !garbled && words.length <= longestText) return { type: "text", text: shown };

  const path = await keep({ name: file.name, content });
  const note = `\n[The whole attachment ${file.name}, of ${content.length} bytes, is in the workspace at ${path}]\n`;
  return { type: "text", text: binary ? note : shown + note + (garbled ? notUtf8 : "") };
}
