import type { Nodes, Parents } from "mdast";
import { createElement, Fragment, memo, type ReactNode } from "react";
import { blocksOf, parseBlock } from "../../../renderers/markdown/blocks.ts";
import "./text.css";

const tags = { paragraph: "p", blockquote: "blockquote", emphasis: "em", strong: "strong", delete: "del" } as const;
/** The rest is shown as it was written, since parsing a megabyte would hold the page up for seconds. */
const longestFormatted = 50_000;
const bareUrl = /(https?:\/\/[\w!#$%&*+,./:;=?@~-]*[\w/])/;

/** Untrusted Markdown. It becomes React elements and never HTML, so tags stay text; an image becomes a link. */
export const Markdown = memo(function Markdown({ children: source }: { children: string }) {
  const { formatted, rest } = divided(source);
  return (
    <div className="markdown">
      {formatted.map((block, index) => (
        <Block key={index} source={block} />
      ))}
      {rest && <p>{rest}</p>}
    </div>
  );
});

/** While an answer grows, only its last block is parsed again. */
const Block = memo(function Block({ source }: { source: string }) {
  const tree = parseBlock(source);
  return tree ? render(tree) : <p>{source}</p>;
});

function divided(source: string): { formatted: string[]; rest: string } {
  const blocks = blocksOf(source);
  let room = longestFormatted;
  const formatted = blocks.filter((block) => (room -= block.length) >= 0);
  return { formatted, rest: blocks.slice(formatted.length).join("\n") };
}

function render(node: Nodes, linked = false): ReactNode {
  const inside = ({ children }: Parents) =>
    children.map((child, index) => <Fragment key={index}>{render(child, linked || node.type === "link")}</Fragment>);

  switch (node.type) {
    case "paragraph":
    case "blockquote":
    case "emphasis":
    case "strong":
    case "delete":
      return createElement(tags[node.type], null, inside(node));
    case "heading":
      // The page has its own outline, which a message must not rearrange.
      return <p className={`heading depth-${node.depth}`}>{inside(node)}</p>;
    case "list":
      return node.ordered ? <ol start={node.start ?? 1}>{inside(node)}</ol> : <ul>{inside(node)}</ul>;
    case "listItem":
      return <li data-checked={node.checked ?? undefined}>{inside(node)}</li>;
    case "code":
      return <pre>{node.lang === "diff" ? diffLines(node.value) : node.value}</pre>;
    case "inlineCode":
      return <code>{node.value}</code>;
    case "break":
      return <br />;
    case "thematicBreak":
      return <hr />;
    case "link":
      return link(node.url, inside(node));
    case "image":
      return linked ? node.alt || node.url : link(node.url, node.alt || node.url);
    case "text":
      if (linked) return node.value;
      return node.value
        .split(bareUrl)
        .map((piece, index) => <Fragment key={index}>{index % 2 ? link(piece, piece) : piece}</Fragment>);
    case "table": {
      const rows = node.children.map((row, rowIndex) => (
        <tr key={rowIndex}>
          {row.children.map((cell, key) =>
            createElement(
              rowIndex ? "td" : "th",
              { key, style: { textAlign: node.align?.[key] ?? "start" } },
              inside(cell),
            ),
          )}
        </tr>
      ));
      return (
        <table tabIndex={0}>
          <tbody>{rows}</tbody>
        </table>
      );
    }
    default:
      return "children" in node ? inside(node) : "value" in node && node.value;
  }
}

function diffLines(diff: string): ReactNode {
  return diff.split(/(?<=\n)/).map((line, index) => (
    <span key={index} data-sign={line[0]}>
      {line}
    </span>
  ));
}

function link(url: string, label: ReactNode): ReactNode {
  if (!/^(https?:\/\/|mailto:)/i.test(url)) return label;
  return (
    <a href={url} title={url} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}
