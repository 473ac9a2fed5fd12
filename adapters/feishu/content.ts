import { z } from "zod";
import { type Attachment, fence, type MessagePart, parseJson } from "../../src/model/index.ts";
import { cardText } from "./card-text.ts";
import { linkText, undoAutolinks } from "./links.ts";

/** A message's body, as both events and the API give it. */
export interface Content {
  messageId: string;
  type: string;
  /** JSON, for most types. */
  content: string;
  /** `key` stands for the person in the text, such as `@_user_1`. */
  mentions: { key: string; id: string; name: string }[];
}

const word = z.string().catch("");
/** A node of a post, or the whole body of a simpler message. */
const node = z.object({
  tag: word,
  text: word,
  href: word,
  language: word,
  user_id: word,
  user_name: word,
  emoji_type: word,
  image_key: word,
  file_key: word,
  file_name: word,
});
const fields = node.catch(node.parse({}));
const lines = z.array(z.array(fields));
const post = z.union([
  z.object({ title: word, content: lines.min(1) }),
  z.object({ title: word, content_v2: lines }).transform(({ title, content_v2 }) => ({ title, content: content_v2 })),
  z.object({ title: word, content: lines }),
]);

type Piece = string | Attachment;

/** A message as its reader saw it, without the mentions of `botId`. It never throws, whatever the content. */
export function decodeContent(source: Content, botId?: string): MessagePart[] {
  return joined(new Decoder(source, botId).pieces());
}

class Decoder {
  private images = 0;

  constructor(
    private readonly source: Content,
    private readonly botId?: string,
  ) {}

  pieces(): Piece[] {
    const { type, content } = this.source;
    const body = parseJson(content);
    switch (type) {
      case "text":
        return [this.prose(fields.parse(body).text)];
      case "post":
        return this.post(body);
      case "image":
        return [this.image(fields.parse(body))];
      case "file":
      case "audio":
      case "media":
        return [this.file(fields.parse(body), type === "audio" ? "audio.opus" : type)];
      case "interactive":
        return [this.prose(cardText(body))];
      case "merge_forward":
        // What it holds is quoted material, which `history` reads.
        return [];
      default:
        return [`[${type}]`];
    }
  }

  private post(body: unknown): Piece[] {
    // It may be wrapped in a locale.
    const found = [body, ...Object.values(body ?? {})].find((candidate) => post.safeParse(candidate).success);
    const { title, content } = post.safeParse(found).data ?? { title: "", content: [] };
    return [`${title}\n`, ...content.flatMap((line) => [...line.map((item) => this.node(item)), "\n"])];
  }

  private node(item: z.infer<typeof node>): Piece {
    switch (item.tag) {
      case "a":
        return item.href ? linkText(item.text, item.href) : item.text;
      case "at":
        return this.mention(item.user_id, item.user_name);
      case "img":
        return this.image(item);
      case "media":
        return this.file(item, "video.mp4");
      case "code_block":
        return fence(item.text, item.language.toLowerCase().replace(/\W/g, ""));
      case "emotion":
        return `[${item.emoji_type}]`;
      case "hr":
        return "---";
      case "md":
        return this.prose(item.text).replace(/<at user_id="([^"<]*)">([^<]*)<\/at>/g, (_, id: string, name: string) =>
          this.mention(id, name),
        );
      default:
        return item.text;
    }
  }

  private prose(text: string): string {
    return undoAutolinks(text).replace(/(@_user_\d{1,9}|@_all)( ?)/g, (whole, token: string, space: string) => {
      if (token === "@_all") return `@all${space}`;
      const key = this.longestKey(token);
      if (!key) return whole;
      const words = this.mention(key, "") + token.slice(key.length);
      return words && words + space;
    });
  }

  /** `@_user_1` is a prefix of `@_user_10`, and may also be followed by a digit that was typed. */
  private longestKey(token: string): string {
    let key = token;
    while (key && !this.source.mentions.some((mention) => mention.key === key)) key = key.slice(0, -1);
    return key;
  }

  private mention(keyOrId: string, name: string): string {
    const person = this.source.mentions.find(({ key, id }) => key === keyOrId || id === keyOrId);
    if ((person?.id ?? keyOrId) === this.botId) return "";
    return `@${person?.name ?? (name || keyOrId.replace("@_", ""))}`;
  }

  private image({ image_key }: z.infer<typeof node>): Piece {
    return this.attachment(image_key, "image", `image-${++this.images}.png`);
  }

  private file({ file_key, file_name }: z.infer<typeof node>, unnamed: string): Piece {
    return this.attachment(file_key, "file", file_name || unnamed);
  }

  /** The `ref` is the file's path under `/im/v1/messages`. */
  private attachment(key: string, type: "image" | "file", name: string): Piece {
    return /^[\w-]+$/.test(key)
      ? { type: "file", ref: `${this.source.messageId}/resources/${key}?type=${type}`, name }
      : "";
  }
}

/** Joins neighbouring text, and trims the ends of the whole. */
function joined(pieces: Piece[]): MessagePart[] {
  const parts: MessagePart[] = [];
  for (const piece of pieces) {
    const last = parts.at(-1);
    if (typeof piece !== "string") parts.push(piece);
    else if (last?.type === "text") last.text += piece;
    else parts.push({ type: "text", text: piece });
  }
  const [first, last] = [parts[0], parts.at(-1)];
  if (first?.type === "text") first.text = first.text.trimStart();
  if (last?.type === "text") last.text = last.text.trimEnd();
  return parts.filter((part) => part.type !== "text" || part.text);
}
