import { GainfulError } from "../core/errors.ts";

const SPLIT = "Split it into parts.";

/** What a file may not go past, in the words of its refusal. */
export const LIMITS = {
  bytes: { most: 200e6, words: "200 MB a file", remedy: SPLIT },
  characters: { most: 200e6, words: "200 million characters", remedy: SPLIT },
  pages: { most: 5000, words: "5,000 pages", remedy: SPLIT },
  pixels: { most: 150e6, words: "150 megapixels", remedy: "Save it at a lower resolution." },
  depth: { most: 500, words: "500 levels of nesting", remedy: "Save it in a simpler form." },
  documentUnpacked: { most: 500e6, words: "500 MB once unpacked", remedy: SPLIT },
  archiveUnpacked: { most: 2e9, words: "2 GB once unpacked", remedy: SPLIT },
  collectionUnpacked: { most: 50e9, words: "50 GB once unpacked", remedy: SPLIT },
  archiveFiles: { most: 20_000, words: "20,000 files in an archive", remedy: SPLIT },
  archiveDepth: { most: 3, words: "3 archives inside one another", remedy: "Unpack it first." },
};

export function checkLimit(limit: keyof typeof LIMITS, amount: number): void {
  const { most, words, remedy } = LIMITS[limit];
  if (amount > most) throw new GainfulError("limit", `It is over the limit of ${words}. ${remedy}`);
}
