import type { NoteToBot } from "../../src/model/index.ts";
import { type Discussion, isPublic, type Note } from "./discussion.ts";
import { isPerson, messageFrom } from "./normalise.ts";
import { addressedTo, namesAnyone } from "./mention.ts";

/** In one discussion. It also ends an exchange with a bot whose name does not give it away. */
const mostUnaskedAnswers = 5;
const acknowledgement =
  /^(ok|okay|thanks|thankyou|thx|done|fixed|agreed|goodcatch|lgtm|1|好|好的|谢谢|收到|已修复|已改)?$/;
/** GitLab may touch a note just after it has stored it. */
const editedAfterMs = 2000;

/** The notes written since a time that mention the bot, or answer one of its findings. */
export function notesToBot(self: string, project: string, mr: number, discussion: Discussion, since: number) {
  const notes = discussion.notes.filter(isPublic);
  return notes.flatMap((note, index): NoteToBot[] => {
    const { id, author, body } = note;
    const writtenAt = Date.parse(note.created_at);
    // A maintainer can edit anyone's note, so an edited one may not be its author's words.
    const edited = Date.parse(note.updated_at ?? "") - writtenAt > editedAfterMs;
    if (!(writtenAt >= since) || edited || !isPerson(author.username, self)) return [];

    const mention = addressedTo(self, body);
    if (!mention && !answersFinding(self, note, notes.slice(0, index))) return [];
    // With these words before it, a reply such as "merge" is never taken for a command.
    const said = mention ?? { text: `In reply to your finding: ${body}`, others: [] };
    const message = messageFrom({ id, author, project, mr, discussion: discussion.id }, said);
    return [{ message, mentioned: mention !== undefined }];
  });
}

/** The bot spoke last but for this person, who has turned to nobody else, and has more to say than thanks. */
function answersFinding(self: string, reply: Note, earlier: Note[]): boolean {
  const own = ({ author }: Note) => author.username === self;
  const [finding] = earlier;
  if (!finding?.position || !own(finding) || finding.resolved) return false;
  if (earlier.filter(own).length > mostUnaskedAnswers) return false;
  if (acknowledgement.test(reply.body.toLowerCase().replace(/:[\w+-]{1,40}:|[^\p{L}\p{N}?？]/gu, ""))) return false;

  const sinceBot = [...earlier.slice(earlier.findLastIndex(own) + 1), reply];
  return sinceBot.every(({ author, body }) => author.username === reply.author.username && !namesAnyone(body, self));
}
