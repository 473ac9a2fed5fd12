import { buffer } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Nodes } from "mdast";
import PdfDocument from "pdfkit";
import { blocksOf, parseBlock } from "./markdown/blocks.ts";

export interface Report {
  title: string;
  /** Plain text under the title. */
  details: string;
  body: string;
}

// The build puts it beside the chunks. PDF's own fonts have no Chinese, and a WOFF2 one gives blank pages.
const font = fileURLToPath(new URL("../report-font.woff", import.meta.url));
const margin = 56;
const indentStep = 16;
const size = { title: 20, headings: [16, 14, 12], text: 10.5, small: 9 };

/** A report as an A4 PDF. Nothing in it is live: links are written out, and images and HTML stay text. */
export async function renderPdf({ title, details, body }: Report): Promise<Buffer> {
  const pdf = new PdfDocument({ size: "A4", margin, font, info: { Title: title } });
  pdf.fontSize(size.title).text(printable(title));
  pdf.fontSize(size.small).fillColor("#666").text(printable(details)).moveDown();
  for (const source of blocksOf(body)) {
    for (const node of nodesOf(source)) {
      draw(pdf, node, 0);
      // A long report takes seconds, in which others must be served.
      await setImmediate();
    }
  }
  pdf.end();
  return buffer(pdf);
}

/** What cannot be parsed is shown as it was written, some lines at a time. */
function nodesOf(block: string): Nodes[] {
  const tree = parseBlock(block);
  if (tree) return [tree];
  return Array.from(block.matchAll(/([^]{1,8000})(?:\n|$)|[^]{8000}/gu), ([all, lines = all]) => ({
    type: "code",
    value: lines,
  }));
}

function draw(pdf: PDFKit.PDFDocument, node: Nodes, indent: number): void {
  const write = (text: string, points = size.text, colour = "#111", left = indent) =>
    pdf
      .fontSize(points)
      .fillColor(colour)
      .text(printable(text), margin + left, undefined, { paragraphGap: 1 })
      .moveDown(0.4);

  switch (node.type) {
    case "root":
    case "blockquote":
      for (const child of node.children) draw(pdf, child, node.type === "root" ? indent : indent + indentStep);
      return;
    case "heading":
      pdf.moveDown(0.4);
      return void write(textOf(node), size.headings[node.depth - 1] ?? size.text);
    case "code":
      return void write(node.value.replaceAll("\t", "    "), size.small, "#345", indent + indentStep / 2);
    case "list":
      for (const [index, item] of node.children.entries()) {
        const [first, ...rest] = item.children;
        const mark = node.ordered
          ? `${(node.start ?? 1) + index}.`
          : item.checked
            ? "[x]"
            : item.checked === false
              ? "[ ]"
              : "•";
        write(`${mark} ${first?.type === "paragraph" ? textOf(first) : ""}`);
        for (const child of first?.type === "paragraph" ? rest : item.children) draw(pdf, child, indent + indentStep);
      }
      return;
    case "table": {
      const rows = node.children.map((row) => row.children.map((cell) => printable(textOf(cell))));
      // A cell that is taller than a page would be cut off, so such a table goes row by row.
      if (rows.some((row) => row.some((cell) => cell.length * row.length > 1500)))
        return void write(rows.map((row) => row.join(" | ")).join("\n"));
      pdf.fontSize(size.small).fillColor("#111");
      for (const row of rows) drawRow(pdf, row, margin + indent, rows[0]?.length ?? 1);
      return void pdf.moveDown();
    }
    default:
      write(textOf(node));
  }
}

/** pdfkit's own tables measure Chinese a hair too narrow, and then end the cell with an ellipsis. */
function drawRow(pdf: PDFKit.PDFDocument, cells: string[], left: number, columns: number): void {
  const right = pdf.page.width - margin;
  const step = (right - left) / Math.max(columns, cells.length);
  const width = step - 8;
  const height = Math.max(...cells.map((cell) => pdf.heightOfString(cell || " ", { width }))) + 6;
  if (pdf.y + height > pdf.page.maxY()) pdf.addPage();

  const top = pdf.y;
  for (const [column, cell] of cells.entries()) pdf.text(cell, left + column * step, top + 3, { width });
  pdf.y = top + height;
  pdf.moveTo(left, pdf.y).lineTo(right, pdf.y).lineWidth(0.5).stroke("#ccc");
}

function textOf(node: Nodes): string {
  if (node.type === "break") return "\n";
  if (node.type === "image") return `${node.alt ?? ""} (${node.url})`;
  if ("value" in node) return node.value;
  const text = "children" in node ? node.children.map(textOf).join("") : "";
  return node.type === "link" && node.url !== text ? `${text} (${node.url})` : text;
}

/** The font has no emoji, and would draw a box for each. pdfkit takes minutes to wrap a very long word, such as base64. */
function printable(text: string): string {
  return text
    .replace(/\p{Emoji_Presentation}|[\uFE0F\u200D]|[^\P{Cc}\n]/gu, "")
    .replace(/[^\s\p{Script=Han}]{200}(?=\S)/gu, "$&\n");
}
