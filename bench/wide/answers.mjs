export const lastWord = "Finis";

const blocks = [
  (n) => `## Part ${n}\n\n`,
  (n) =>
    `The **total** of cart ${n} is off by _one_ cent & see [the docs](https://example.com/${n}) or \`round()\`.\n\n`,
  (n) => `- first ${n}\n  - nested <b>${n}</b>\n- 第二项，含中文与 emoji 🚢\n\n`,
  (n) => `\`\`\`ts\nconst total${n} = items.reduce((sum, it) => sum + it.price, 0);\n\`\`\`\n\n`,
  (n) => `| item | price |\n| --- | --- |\n| tea ${n} | 3 |\n\n> Quoted ${n}\n\n`,
];

/** Each is what comes before, the nth piece, and what comes after. */
const shapes = {
  mixed: ["", (n) => blocks[n % blocks.length](n), ""],
  "one line": ["", (n) => `word${n} and *more*, `, ""],
  "one word": ["", (n) => `QUJD${n}`, ""],
  "one table": ["| id | name |\n| --- | --- |\n", (n) => `| ${n} | item **${n}** |\n`, ""],
  "one code block": ["```js\n", (n) => `console.log(${n} < 2 && "line");\n`, "```"],
};

/** Answers of about this many characters, by their shape, for the simulated model to send in pieces of 1,000. */
export function answersOf(characters) {
  const answers = Object.entries(shapes).map(([shape, [before, piece, after]]) => {
    let text = before;
    for (let n = 0; text.length < characters; n++) text += piece(n);
    return [shape, { text: `${text}${after}\n\n${lastWord}`, chunks: characters / 1000 }];
  });
  return Object.fromEntries(answers);
}
