import { PDFDocument, StandardFonts } from "pdf-lib";

/** One line of type. Positions are in points from the top left of a page 612 wide and 792 high. */
export interface Drawn {
  text: string;
  top: number;
  left?: number;
  size?: number;
  bold?: boolean;
}

const LINE_LENGTH = 80;
const LEADING = 14;

/** Lines one under another. An empty one leaves a gap. */
export function column(lines: string[], top = 130, left = 72): Drawn[] {
  return lines.map((text, i) => ({ text, top: top + i * LEADING, left }));
}

export async function drawPdf(pages: Drawn[][]): Promise<PDFDocument> {
  const pdf = await PDFDocument.create();
  const regular = await pdf.embedFont(StandardFonts.Helvetica);
  const heavy = await pdf.embedFont(StandardFonts.HelveticaBold);
  for (const lines of pages) {
    const page = pdf.addPage([612, 792]);
    for (const { text, top, left = 72, size = 11, bold } of lines) {
      page.drawText(text, { x: left, y: 792 - top, size, font: bold ? heavy : regular });
    }
  }
  return pdf;
}

/**
 * A PDF with one page for each text, wrapped to at most 45 lines of windows-1252 characters. A blank line parts
 * paragraphs, a line that starts with "# " is a heading, and an empty text gives a page with no text layer.
 */
export async function makePdf(pages: string[]): Promise<Uint8Array> {
  const wrap = new RegExp(`\\S.{0,${LINE_LENGTH - 1}}(?= |$)|\\S+`, "g");
  const drawn = pages.map((page) =>
    column(page.split("\n").flatMap((line) => line.match(wrap) ?? [""])).map((line) =>
      line.text.startsWith("# ") ? { ...line, text: line.text.slice(2), size: 16, bold: true } : line,
    ),
  );
  if (drawn.some((lines) => lines.length > 45)) throw new RangeError("Too much text for one page");
  return (await drawPdf(drawn)).save();
}
