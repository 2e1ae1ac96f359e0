/** The lines of the reward's chart. */
export const BUCKET_COLOURS = {
  reward: "var(--ink)",
  accuracy: "var(--gain)",
  composition: "var(--relevance)",
  safety: "var(--measured)",
  general: "var(--caution)",
};
